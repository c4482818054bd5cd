package shop

import (
	"slices"
	"strings"
)

// MaxCurrencyDecimals is the largest minor unit in ISO 4217.
const MaxCurrencyDecimals = 4

// codesByMinorUnit is ISO 4217, with the codes that it has withdrawn of late. Metals and units of
// account have no minor unit.
var codesByMinorUnit = map[int]string{
	0: `BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF`,
	2: `AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BOV BRL BSD BTN BWP BYN BZD
		CAD CDF CHE CHF CHW CNY COP COU CRC CUC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP
		GBP GEL GHS GIP GMD GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT
		LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN
		NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB
		SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS
		UAH USD USN UYU UZS VED VES WST XAD XCD XCG YER ZAR ZMW ZWG ZWL`,
	3: `BHD IQD JOD KWD LYD OMR TND`,
	4: `CLF UYW`,
}

var minorUnits = func() map[string]int {
	units := map[string]int{}
	for decimals, codes := range codesByMinorUnit {
		for code := range strings.FieldsSeq(codes) {
			units[code] = decimals
		}
	}
	return units
}()

// shownOtherwise are the currencies that browsers show with other digits than ISO 4217's.
var shownOtherwise = strings.Fields(`AFN ALL COP HUF IDR IQD IRR KPW LAK LBP MGA MMK PKR RSD SLL SOS SYP YER`)

// MinorUnit returns the decimals that ISO 4217 gives a currency, or nil if it gives none.
func MinorUnit(currency string) *int {
	if decimals, listed := minorUnits[currency]; listed {
		return &decimals
	}
	return nil
}

// PresumedDecimals is for a currency that was stored without its decimals. The console then took
// them from the browser, so where that differs from ISO 4217, amounts may follow either.
func PresumedDecimals(currency string) *int {
	if slices.Contains(shownOtherwise, currency) {
		return nil
	}
	return MinorUnit(currency)
}
