package typedcatalogue

import (
	"encoding/json"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func members(change func(*InsufficientFundsMembers)) Option {
	members := InsufficientFundsMembers{
		Account: "a", Shortfall: 3, IsFinal: true, Day: "2028-02-29", Reason: InsufficientFundsReason_LostCard,
		Balance: Money{Amount: "5", Currency: "EUR"}, Lines: []Line{{Sku: "a"}},
	}
	change(&members)
	return WithMembers(members)
}

func TestNestedMembersAreCheckedAndRead(t *testing.T) {
	built := must(NewProblem("TYPED-PAY-400", members(func(*InsufficientFundsMembers) {})))
	if built.Code != CodeInsufficientFunds || built.Detail != "a is 3 short on 2028-02-29 (lost_card, final: true) {100%}" {
		t.Errorf("built %v", built)
	}
	for i, change := range []func(*InsufficientFundsMembers){
		func(m *InsufficientFundsMembers) { m.Reason = "stolen" },
		func(m *InsufficientFundsMembers) { m.Day = "2027-02-29" },
		func(m *InsufficientFundsMembers) { m.Balance.Amount = "0.5" },
	} {
		if _, err := NewProblem(CodeInsufficientFunds, members(change)); err == nil {
			t.Errorf("change %d was built", i)
		}
	}

	changes := strings.NewReplacer(`"lost_card"`, `"stolen","at":"noon"`, `:3`, `:3.0`, `"sku":"a"`, `"sku":"a","SKU":"b"`)
	newer := must(ParseProblem([]byte(changes.Replace(string(must(json.Marshal(built)))))))
	read, ok := newer.InsufficientFundsMembers()
	if !ok || read.Reason != "stolen" || read.At != nil || read.Shortfall != 3 || read.Lines[0].Sku != "a" {
		t.Errorf("read %v, %v", read, ok)
	}
}
