// The routes that adapters.rs asks for, on net/http.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"

	shop "example.com/shop"
)

func order(w http.ResponseWriter, r *http.Request) error {
	var order struct {
		Quantity *int `json:"quantity"`
	}
	if err := shop.DecodeJSON(r, &order); err != nil {
		return err
	}
	if order.Quantity == nil {
		return shop.InvalidRequest(shop.Violation{Pointer: shop.PointerTo("quantity"), Detail: "is missing"})
	}
	w.WriteHeader(http.StatusCreated)
	return nil
}

func funds(http.ResponseWriter, *http.Request) error {
	return shop.InsufficientFundsProblem(30, "60", shop.WithInstance("/accounts/7"))
}

func plain(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "5")
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		w.(http.Flusher).Flush()
	}
}

func main() {
	mux := http.NewServeMux()
	mux.Handle("POST /orders", shop.HandlerFunc(order))
	mux.Handle("GET /funds", shop.HandlerFunc(funds))
	mux.HandleFunc("GET /crash", func(http.ResponseWriter, *http.Request) { panic("hunter2") })
	mux.HandleFunc("GET /private", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "hunter2", http.StatusUnauthorized)
	})
	mux.Handle("GET /ok", plain(200, "ok"))
	mux.Handle("GET /bare", plain(429, "hunter2"))
	mux.Handle("GET /teapot", plain(418, "hunter2"))
	mux.Handle("GET /verbatim", plain(503, "down"))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	adapter := shop.Adapter{PassThrough: func(r *http.Request) bool { return r.URL.Path == "/verbatim" }}
	log.Fatal(http.Serve(listener, adapter.Middleware(mux)))
}
