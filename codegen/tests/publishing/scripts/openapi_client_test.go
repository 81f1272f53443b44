package openapi

import (
	"encoding/json"
	"testing"
)

func decode(t *testing.T, code string) (problem Problem402) {
	body := `{"type": "https://acme.example/errors/` + code + `", "title": "T", "status": 402, "detail": "D",
		"code": "` + code + `", "balance": 5000000000, "added_later": true}`
	if err := json.Unmarshal([]byte(body), &problem); err != nil {
		t.Fatal(code, err)
	}
	return problem
}

func TestAKnownCodeAndANewerOne(t *testing.T) {
	if known := decode(t, "ACME-PAY-402").Pay402Problem; known == nil || known.Balance != 5000000000 {
		t.Error(known)
	}
	if newer := decode(t, "ACME-NEW-402").Problem402Other; newer == nil || newer.Code != "ACME-NEW-402" {
		t.Error(newer)
	}
}
