package server_test

import (
	"fmt"
	"testing"

	"till/internal/service/tilltest"
)

func decimals(value any) string { return fmt.Sprintf(`{"currency_decimals": %v}`, value) }

func TestCurrencyDecimalsDefaultToTheMinorUnit(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.get("").Want(200, decimals("null"))
	for currency, want := range map[string]string{"EUR": "2", "HUF": "2", "IDR": "2", "KRW": "0", "IQD": "3", "CLF": "4", "XAU": "null", "ZZZ": "null"} {
		settings := fmt.Sprintf(`{"currency": %q}`, currency)
		s.unopened(freshName("abroad")).send("PUT", "", settings).Want(201, decimals(want))
		s.send("PATCH", "", settings).Want(200, decimals(want))
	}
}

func TestCurrencyDecimalsStayUntilTheCurrencyChanges(t *testing.T) {
	t.Parallel()
	s := anyStore(t).unopened(freshName("budapest"))
	s.send("PUT", "", `{"currency": "HUF", "currency_decimals": 0}`).Want(201, decimals(0))
	for _, same := range []string{`{}`, `{"currency": "HUF"}`, decimals(0), decimals("null")} {
		s.send("PUT", "", same).Want(200, decimals(0))
		s.send("PATCH", "", same).Want(200, decimals(0))
	}
	s.send("PUT", "", `{"currency": "HUF", "currency_decimals": 2}`).Want(409, refusal("settings_differ"))
	s.send("PATCH", "", decimals(4)).Want(200, decimals(4), `{"currency": "HUF"}`)
	s.post("/rebuild", "").Want(200)
	s.get("").Want(200, decimals(4))
	s.send("PATCH", "", `{"currency": "KWD"}`).Want(200, decimals(3))
	s.send("PATCH", "", `{"currency": "EUR", "currency_decimals": 1}`).Want(200, decimals(1))
	for _, bad := range []string{`-1`, `5`, `1.5`, `"2"`} {
		s.send("PATCH", "", decimals(bad)).Want(400, invalidField("currency_decimals"))
	}
}

func TestCurrencyDecimalsNeedACurrency(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.send("PATCH", "", `{"currency_decimals": 2, "ranking_days": 3}`).Want(400, invalidField("currency_decimals"))
	s.get("").Want(200, decimals("null"), `{"ranking_days": 7}`)
	fresh := s.unopened(freshName("bare"))
	fresh.send("PUT", "", decimals(2)).Want(400, invalidField("currency_decimals"))
	fresh.get("").Want(404)
}

// Such a release may also store one after the migration, while it sells beside this one.
func TestACurrencyThatWasStoredWithoutDecimalsHasThemOnlyIfBrowsersAgree(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	s := stores.Serve(t).OpenStall(t, `{}`)
	store := func(currency string) {
		stores.SQL(t, `UPDATE till.shops SET currency = $1, revision = revision + 1`, currency)
	}
	for currency, want := range map[string]string{"EUR": "2", "JPY": "0", "KWD": "3", "HUF": "null", "IQD": "null", "RSD": "null"} {
		store(currency)
		s.Get("").Want(200, decimals(want))
	}
	store("IDR")
	s.Call("PUT", "", "", `{"currency": "IDR"}`).Want(200, decimals("null"))
	s.Call("PATCH", "", "", `{"currency": "IDR"}`).Want(200, decimals("null"))
	s.Call("PATCH", "", "", decimals(0)).Want(200, decimals(0))
	store("USD")
	s.Get("").Want(200, decimals(2))
}
