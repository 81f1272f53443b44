// What the adapter does beyond the exchanges of adapters.rs.
package typedcatalogue

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// exchange returns the response to a POST, its body or why that could not be read, and what was logged.
func exchange(body string, outer func(http.Handler) http.Handler, handler http.Handler) (*http.Response, string, string) {
	var logged string
	adapter := Adapter{
		TraceID: func(*http.Request) string { return strings.Repeat("a", 32) },
		Log:     func(_ *http.Request, sent *Problem, cause error) { logged += fmt.Sprint(sent.Code, " ", cause) },
	}
	server := httptest.NewServer(outer(adapter.Middleware(handler)))
	response := must(http.Post(server.URL, "application/json", strings.NewReader(body)))
	text, err := io.ReadAll(response.Body)
	server.Close()
	return response, fmt.Sprint(string(text), err), logged
}

func alone(next http.Handler) http.Handler { return next }

func failing(err error) HandlerFunc {
	return func(http.ResponseWriter, *http.Request) error { return err }
}

func expectIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in %s", part, text)
		}
	}
}

func TestOnlyOurOwnProblemsAreSent(t *testing.T) {
	received := must(ParseProblem([]byte(`{"code":"TYPED-NF-404","status":404,"detail":"secret"}`)))
	malformed := InsufficientFundsProblem("a", 1, true, "2027-02-29", "lost_card", Money{"1", "EUR"}, nil, "1")
	for cause, err := range map[string]error{
		"secret":         fmt.Errorf("calling: %w", received),
		"the member day": malformed,
		"disk full":      HephGen500Problem(WithCause(errors.New("disk full"))),
	} {
		_, body, logged := exchange("", alone, failing(err))
		expectIn(t, body, "HEPH-GEN-500", strings.Repeat("a", 32))
		expectIn(t, logged, cause)
		if strings.Contains(body, cause) {
			t.Error(body)
		}
	}
}

func TestAConstructorsParametersWinOverItsOptions(t *testing.T) {
	optional := WithMembers(InsufficientFundsMembers{Grid: [][]int64{nil}})
	err := InsufficientFundsProblem("a", 1, true, "2027-02-28", "lost_card", Money{"1", "EUR"}, nil, "7", optional)
	response, body, _ := exchange("", alone, failing(fmt.Errorf("paying: %w", err)))
	expectIn(t, body+response.Header.Get("Retry-After"), `"grid":[[]]`, `"lines":[]`, `"shortfall":1`, "<nil>7")
}

func TestAReplacedBodyIsLoggedAndAFailureAfterTheStartAborts(t *testing.T) {
	_, _, logged := exchange("", alone, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no database"+strings.Repeat(".", 5000), 503)
	}))
	expectIn(t, logged, "HEPH-HTTP-503", "no database")
	if len(logged) > 1100 {
		t.Error(len(logged))
	}

	_, body, logged := exchange("", alone, HandlerFunc(func(w http.ResponseWriter, _ *http.Request) error {
		fmt.Fprint(w, "half")
		w.(http.Flusher).Flush()
		return errors.New("late")
	}))
	expectIn(t, body+logged, "halfunexpected EOF", "late")
}

type compressing struct {
	http.ResponseWriter
	to io.Writer
}

func (c compressing) Write(body []byte) (int, error) { return c.to.Write(body) }

// compress hides the writer within it, as much middleware does.
func compress(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		to := gzip.NewWriter(w)
		next.ServeHTTP(compressing{w, to}, r)
		to.Close()
	})
}

func TestProblemsSurviveCompressionOnEitherSide(t *testing.T) {
	for detail, handler := range map[string]http.Handler{
		"Check the address.": http.NotFoundHandler(),
		"Our own.":           failing(Nf404Problem(WithDetail("Our own."))),
	} {
		_, outside, _ := exchange("", compress, handler)
		_, inside, _ := exchange("", alone, compress(handler))
		expectIn(t, outside, detail, "}<nil>")
		expectIn(t, inside, detail, "}<nil>")
	}
}

func TestAFaultInABodyIsPointedAt(t *testing.T) {
	decode := HandlerFunc(func(_ http.ResponseWriter, r *http.Request) error {
		return DecodeJSON(r, &struct {
			Lines []struct{ Tags map[string]int }
		}{})
	})
	for request, expected := range map[string]string{
		`{"lines": [{}, {"tags": {"ok": 1, "a/b é": "x"}}]}`: `"#/lines/1/tags/a~1b%20%C3%A9"`,
		`{"lines": [{"tags": {}}, {"tags": [1]}]}`:           `"#/lines/1/tags"`,
		`[]`:                         `"has the wrong type","pointer":"#"`,
		`null`:                       "must not be null",
		`{} {}`:                      "is not valid JSON",
		strings.Repeat(" ", 2<<20+1): "HEPH-HTTP-413",
	} {
		_, body, _ := exchange(request, alone, decode)
		expectIn(t, body, expected)
	}
}
