package cell

import (
	"strings"
	"testing"
	"time"

	"till/shop"
)

func TestNumbers(t *testing.T) {
	for cell, want := range map[string]int64{
		"0": 0, "012": 12, "1,234": 1234, "1.234": 1234, "1.234.567": 1234567, "1\u202f234": 1234, "1'234": 1234, "1’234": 1234,
		"12,34,567": 1234567, "12.0": 12, "1.234,00": 1234, "1,234.00": 1234, "４５００": 4500, "4.5E+03": 4500, "1,000,000,000,000": 1e12,
	} {
		if got, err := (&Locale{}).Count(cell, 0, shop.MaxStock); got != want || err != nil {
			t.Errorf("%q is %d, %v; want %d", cell, got, err, want)
		}
	}
	for _, cell := range []string{
		"-1", "4.5", "4,50", "0.500", "1,234.567", "1.234.00", "1,2345", "$4", "4 kg", "NaN", "Inf", "0x10", "1_000",
		"1.5e0", "1.23457E+11", "1000000000001", "99999999999999999999999",
	} {
		if got, err := (&Locale{}).Count(cell, 0, shop.MaxStock); err == nil {
			t.Errorf("%q was read as %d", cell, got)
		}
	}
	if got, err := (&Locale{Doubted: "."}).Count("1.500", 0, shop.MaxStock); err == nil {
		t.Errorf("1.500 in a file with decimal points was read as %d", got)
	}
	for cell, want := range map[string]int64{"-3": -3, "'-3": -3, "−1,200": -1200, "+4": 4, "-2.0": -2} {
		if got, err := (&Locale{}).Count(cell, -shop.MaxStock, shop.MaxStock); got != want || err != nil {
			t.Errorf("%q is %d, %v; want %d", cell, got, err, want)
		}
	}
}

func TestMoney(t *testing.T) {
	for _, each := range []struct {
		locale  Locale
		read    map[string]int64
		refused map[string]string
	}{
		{
			Locale{},
			map[string]int64{"1200": 1200, "1200.0": 1200, "1,200": 1200, "1.200": 1200, "1 200,0": 1200},
			map[string]string{"4.00": "--decimals", "14.000000": "--decimals", "1234.000": "--decimals", "8.5": "--decimals", "1,234.00": "--decimals"},
		},
		{Locale{DecimalMark: "."}, map[string]int64{"1,200": 1200}, map[string]string{"1.200": "--decimals"}},
		{Locale{DecimalMark: ",", Doubted: "."}, map[string]int64{"1.200": 1200}, nil},
		{
			Locale{Decimals: new(2)},
			map[string]int64{
				"14": 1400, "14.0": 1400, "14.000000": 1400, "8,5": 850, ".99": 99, "0.500": 50, "19.99": 1999, "1,234.00": 123400,
				"1.234,50": 123450, "1 234,5": 123450, "1.234.567": 123456700, "€4.50": 450, "4,50\u00a0€": 450, "1.25E+01": 1250, "10000000000": 1e12,
			},
			map[string]string{
				"14.000": "--decimal-mark", "1,234": "--decimal-mark", "4.5051": "finer than the 2 places", "0.505": "finer", "-1": "0 or more",
				"$1": "an earlier amount is in €", "50¢": "not an amount", "1.2.3": "not an amount", ".": "not an amount",
				"10000000000.01": "must be from", "99999999999999999999": "must be from",
			},
		},
		{Locale{Decimals: new(2), DecimalMark: "."}, map[string]int64{"14.000": 1400, "14,000": 1400000}, map[string]string{"8,5": "decimal mark", "1.234.567": "decimal mark"}},
		{Locale{Decimals: new(3), DecimalMark: ","}, map[string]int64{"14,250": 14250, "14.250": 14250000}, nil},
		{Locale{Decimals: new(0)}, map[string]int64{"4500.00": 4500}, map[string]string{"4.5": "finer"}},
	} {
		for cell, want := range each.read {
			if got, err := each.locale.Money(cell, 0, shop.MaxAmount); got != want || err != nil {
				t.Errorf("%q is %d, %v; want %d", cell, got, err, want)
			}
		}
		for cell, want := range each.refused {
			if got, err := each.locale.Money(cell, 0, shop.MaxAmount); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q is %d, %v; want %q", cell, got, err, want)
			}
		}
	}
}

func localeIn(t *testing.T, name string) *Locale {
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return &Locale{Zone: zone}
}

func TestADateAloneIsItsFirstMoment(t *testing.T) {
	for _, each := range []struct{ zone, date, want string }{
		{"Europe/Berlin", "2024-03-31", "2024-03-31T00:00:00+01:00"},
		{"America/Santiago", "2024-09-08", "2024-09-08T01:00:00-03:00"}, // Midnight is skipped.
		{"Asia/Beirut", "2024-03-31", "2024-03-31T01:00:00+03:00"},
		{"America/Havana", "2024-11-03", "2024-11-03T00:00:00-04:00"}, // Midnight comes twice.
	} {
		l := localeIn(t, each.zone)
		if got, err := l.Time(each.date); l.OfTime(got) != each.want || err != nil {
			t.Errorf("%s in %s is %s, %v; want %s", each.date, each.zone, l.OfTime(got), err, each.want)
		}
	}
}

func TestTimes(t *testing.T) {
	l := localeIn(t, "Europe/Berlin")
	want := asStored(time.Date(2027, 7, 1, 13, 5, 0, 0, time.UTC))
	for _, cell := range []string{
		"2027-07-01T13:05:00Z", "2027-07-01t13:05:00.000z", "2027-07-01 18:35:00+05:30", "2027-07-01T14:05:00+0100", "2027-07-01 22:05+09",
		"2027-07-01 13:05:00 UTC", "2027-07-01 15:05", "2027/7/1 3:05 pm", "2027. 7. 1. 15:05",
	} {
		if got, err := l.Time(cell); !got.Equal(want) || err != nil {
			t.Errorf("%q is %v, %v", cell, got, err)
		}
	}
	for cell, want := range map[string]string{
		"01/02/2027": "year first", "2027-02-30": "not a time", "46204": "not a time",
		"2027-03-28 02:30": "clocks change", "2027-10-31 02:30": "clocks change",
	} {
		if _, err := l.Time(cell); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", cell, err, want)
		}
	}
}

func TestTextThatASpreadsheetWouldConvertIsMarked(t *testing.T) {
	for _, text := range []string{"=1+1", "+82", "-x", "@SUM(A1)", "＝1", " =1", "#N/A", "007", "1E5", "MAR1", "1-2", "9 pm", "$5", "50%", "TRUE", "3월 1일", "'007"} {
		if got := OfText(text); got != "'"+text {
			t.Errorf("%q is written as %q", text, got)
		}
	}
	for _, text := range []string{"", "latte", "tea", "May", "12 oz latte", "'70s jacket", "녹차", "sku-1"} {
		if got := OfText(text); got != text {
			t.Errorf("%q is written as %q", text, got)
		}
	}
}
