// Runs the vectors through the generated package, whose name the test puts in place of acmecatalogue.
package acmecatalogue

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"reflect"
	"testing"
)

type response struct {
	Status    int
	MediaType string `json:"media_type"`
	Body      map[string]any
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestVectors(t *testing.T) {
	var vectors struct {
		Cases []struct {
			Input struct {
				Code    Code
				Status  int
				Detail  string
				TraceID string `json:"trace_id"`
				Members map[string]any
			}
			Expect response
		}
	}
	must(0, json.Unmarshal(must(os.ReadFile("../vectors/errors.json")), &vectors))
	covered := map[Code]bool{}
	for _, vector := range vectors.Cases {
		options := []Option{WithDetail(vector.Input.Detail), WithTraceID(vector.Input.TraceID)}
		if vector.Input.Status != 0 {
			options = append(options, WithStatus(vector.Input.Status))
		}
		for name, value := range vector.Input.Members {
			options = append(options, WithExtension(name, value))
		}
		built := must(NewProblem(vector.Input.Code, options...))
		recorder := httptest.NewRecorder()
		built.ServeHTTP(recorder, nil)
		sent := response{Status: recorder.Code, MediaType: recorder.Header().Get("Content-Type")}
		must(0, json.Unmarshal(recorder.Body.Bytes(), &sent.Body))
		parsed := must(ParseProblem(must(json.Marshal(vector.Expect.Body))))
		var again map[string]any
		must(0, json.Unmarshal(must(json.Marshal(parsed)), &again))
		if !reflect.DeepEqual(sent, vector.Expect) || !reflect.DeepEqual(again, sent.Body) || parsed.Code != built.Code {
			t.Errorf("sent %v and parsed %#v, for %v", sent, parsed, vector.Expect)
		}
		covered[vector.Input.Code] = true
	}
	if len(covered) != len(Codes()) {
		t.Errorf("the vectors cover %d of %d codes", len(covered), len(Codes()))
	}
}

func TestParsingVectors(t *testing.T) {
	var vectors struct {
		Cases []struct {
			Input  struct{ Body string }
			Expect struct {
				Code    Code
				Members map[string]any
			}
		}
	}
	if text, err := os.ReadFile("../vectors/parsing.json"); err == nil {
		must(0, json.Unmarshal(text, &vectors))
	}
	for _, vector := range vectors.Cases {
		parsed := must(ParseProblem([]byte(vector.Input.Body)))
		members := map[string]any{}
		must(0, json.Unmarshal(must(json.Marshal(parsed.Extensions)), &members))
		if parsed.Code != vector.Expect.Code || !reflect.DeepEqual(members, vector.Expect.Members) {
			t.Errorf("parsed %#v, for %v", parsed, vector.Expect)
		}
	}
}
