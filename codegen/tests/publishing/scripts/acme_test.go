package acmecatalogue

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
)

func expect(t *testing.T, actual, expected any) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Fatalf("%#v is not %#v", actual, expected)
	}
}

func TestMembersSurviveTheWire(t *testing.T) {
	rate := 0.25
	sent := Pay402Members{Balance: 1<<53 - 1, Accounts: []string{}, OverdraftRate: &rate}
	built, err := NewProblem(CodePay402, WithMembers(sent), WithExtension("BALANCE", 1))
	expect(t, err, nil)
	response := httptest.NewRecorder()
	built.ServeHTTP(response, nil)
	expect(t, []any{response.Code, response.Header().Get("Content-Type")}, []any{402, "application/problem+json"})

	var parsed Problem
	expect(t, json.Unmarshal(response.Body.Bytes(), &parsed), nil)
	received, ok := parsed.Pay402Members()
	expect(t, []any{received, ok}, []any{sent, true})

	var unwrapped *Problem
	expect(t, errors.As(fmt.Errorf("paying: %w", built), &unwrapped), true)
}

func TestWhatBreaksTheStandardIsNotBuilt(t *testing.T) {
	for code, option := range map[Code]Option{
		"ACME-NEW-400": WithDetail("unregistered"),
		CodePay402:     WithExtension("balance", "30"),
		CodeCard402:    WithMembers(Pay402Members{}),
		CodeAuth401:    WithExtension("status", 200),
		CodeText503:    WithTraceID(strings.Repeat("A", 32)),
	} {
		if _, err := NewProblem(code, option); err == nil {
			t.Errorf("%s was built", code)
		}
	}
	untraced, _ := NewProblem(CodeCard402, WithTraceID(strings.Repeat("0", 32)))
	expect(t, untraced.TraceID, "")
}

func TestUnknownCodesAreKeptAndMistypedMembersIgnored(t *testing.T) {
	newer, _ := ParseProblem([]byte(`{"code":"ACME-NEW-400","status":"400","more":[1]}`))
	again, _ := json.Marshal(newer)
	expect(t, string(again), `{"type":"about:blank","code":"ACME-NEW-400","more":[1]}`)

	for members, typed := range map[string]bool{`"balance":"30"`: false, `"balance":30,"accounts":[null]`: true} {
		problem, _ := ParseProblem([]byte(`{"code":"ACME-PAY-402",` + members + `}`))
		received, ok := problem.Pay402Members()
		expect(t, []any{ok, len(received.Accounts)}, []any{typed, 0})
	}
	for _, body := range []string{"<html>", "[]", "null", ""} {
		if _, err := ParseProblem([]byte(body)); err == nil {
			t.Errorf("%q was parsed", body)
		}
	}
}

func TestEveryRegistryIsThere(t *testing.T) {
	expect(t, []Code{CodeAuth401, CodeHephAuth401}, []Code{"ACME-AUTH-401", "HEPH-AUTH-401"})
	included, _ := CodeHephIdemp409.Entry()
	expect(t, included.Type, "https://hephkit.dev/errors/HEPH-IDEMP-409")
	retired, _ := CodePay410.Entry()
	expect(t, retired.ReplacedBy, CodePay402)
	dinar, _ := CurrencyKWD.Entry()
	_, gold := Currency("XAU").Entry()
	expect(t, []any{dinar.Exponent, gold}, []any{3, false})
	holder, _ := AcmeCardholderKey.Entry()
	account, _ := AcmeAccountIDKey.Entry()
	expect(t, []bool{holder.PII, account.PII}, []bool{true, false})
}
