package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"

	acme "example.com/acme"
)

func routes(refuse http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /ok", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok") })
	mux.Handle("GET /refused", refuse)
	return mux
}

func serve(handler http.Handler) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	go func() { log.Fatal(http.Serve(listener, handler)) }()
}

func main() {
	serve(routes(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "The balance is 30.", http.StatusGone)
	})))
	serve(acme.Middleware(routes(acme.HandlerFunc(func(http.ResponseWriter, *http.Request) error {
		return acme.Aaaa410Problem(30)
	}))))
	_, _ = io.ReadAll(os.Stdin)
}
