package ticket_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"till/internal/ticket"
	"till/shop"
)

// A draw is all that a lot depends on, but for the customer.
type draw struct {
	secret   string
	shop     int32
	sku      string
	startsAt int64
}

var someDraw = draw{"seed", 1, "shoe", 1_894_021_200_000}

// places returns the place, from 0, of each of n customers. They are numbered as they arrive.
func (d draw) places(t *testing.T, n int) []int {
	t.Helper()
	office, err := ticket.NewOffice([]byte(d.secret))
	if err != nil {
		t.Fatal(err)
	}
	lots, line, places := make([]int64, n), make([]int, n), make([]int, n)
	for i := range n {
		lots[i], line[i] = office.Chance(d.shop, shop.WaiterOf(d.sku, fmt.Sprint("customer-", i))).RankIn(d.startsAt), i
	}
	slices.SortStableFunc(line, func(a, b int) int { return cmp.Compare(lots[a], lots[b]) }) // A tie would favour the earlier.
	for place, customer := range line {
		places[customer] = place
	}
	return places
}

// otherDraws has a way to vary each part of a draw.
var otherDraws = map[string]func(d *draw, by int){
	"secret": func(d *draw, by int) { d.secret += fmt.Sprint(by) },
	"shop":   func(d *draw, by int) { d.shop += int32(by) },
	"item":   func(d *draw, by int) { d.sku += fmt.Sprint(by) },
	"start":  func(d *draw, by int) { d.startsAt += int64(by) },
}

func TestEveryOrderOfALineIsEquallyLikely(t *testing.T) {
	const (
		customers, orders, each = 4, 24, 100
		chiSquaredLimit         = 49.7 // With 23 degrees of freedom, a fair draw passes it once in 1,000 seeds.
	)
	for part, vary := range otherDraws {
		counts := map[[customers]int]float64{}
		for i := range orders * each {
			d := someDraw
			vary(&d, i)
			counts[[customers]int(d.places(t, customers))]++
		}
		chiSquared := 0.0
		for _, count := range counts {
			chiSquared += (count - each) * (count - each) / each
		}
		if len(counts) != orders || chiSquared > chiSquaredLimit {
			t.Errorf("over each %s, %d orders came up, with a chi-squared of %.1f", part, len(counts), chiSquared)
		}
	}
}

func TestPlaceIsUnrelatedToArrivalAndToOtherDraws(t *testing.T) {
	const n = 10_000
	places, arrivals := someDraw.places(t, n), make([]int, n)
	for i := range arrivals {
		arrivals[i] = i
	}
	others := map[string][]int{"arrival": arrivals}
	for part, vary := range otherDraws {
		d := someDraw
		vary(&d, 1)
		others["the place with another "+part] = d.places(t, n)
	}
	for what, other := range others {
		// Unrelated ranks give a standard deviation of 1/√n.
		if r := rankCorrelation(places, other); math.Abs(r) > 3.3/math.Sqrt(n) {
			t.Errorf("a place correlates with %s by %.3f", what, r)
		}
	}
}

// rankCorrelation is Spearman's.
func rankCorrelation(a, b []int) float64 {
	squares, n := 0.0, float64(len(a))
	for i := range a {
		squares += float64((a[i] - b[i]) * (a[i] - b[i]))
	}
	return 1 - 6*squares/(n*(n*n-1))
}
