package strain_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

const (
	statementPage = 100
	regularEvery  = 100 // The regular customer places one order in so many.
	neighbourPath = "/v1/shops/neighbour"
)

// BenchmarkLongHistory gives a sync shop -size orders. It reads statements at a tenth of that and at
// the whole, erases a customer under traffic, and deletes the shop beside a busy one.
func BenchmarkLongHistory(b *testing.B) {
	for b.Loop() {
		m := startMarket(b, tilltest.NewPrivateStores(b), tilltest.Binary(b))
		m.openShop(marketPath, "sync")
		customers := []string{"regular", "lapsed"}
		for _, customer := range customers {
			m.send("POST", marketPath+"/customers/"+customer+"/points", `{"amount": 1000000000}`, nil)
		}
		for _, orders := range [][2]int{{0, *size / 10}, {*size / 10, *size}} {
			m.placeInBatches(orders[0], orders[1], historyOrder, nil)
			for _, customer := range customers {
				show(b, m.statementMillis(customer), fmt.Sprintf("ms/statement-%s-at-%d", customer, orders[1]))
			}
		}
		m.eraseUnderTraffic("regular")
		m.deleteBesideNeighbour()
	}
}

// historyOrder has two customers who pay in points: one throughout, and one only at the start.
func historyOrder(n int) string {
	inPoints := func(customer string) string {
		return `"customer": "` + customer + `", "reference": "` + freshName("cart") + `", "payment": "points", "lines": [` + lineOf(shortSKU(0)) + `]`
	}
	switch {
	case n%regularEvery == 0:
		return inPoints("regular")
	case n <= 2*statementPage:
		return inPoints("lapsed")
	default:
		return orderFields(shortSKU(0))
	}
}

// statementMillis returns the median time of a customer's first page.
func (m *market) statementMillis(customer string) float64 {
	path := fmt.Sprint(marketPath, "/customers/", customer, "/statement?limit=", statementPage)
	var page struct {
		Data []client.Movement `json:"data"`
	}
	if m.read(path, &page); len(page.Data) < min(statementPage, *size/10/regularEvery) {
		m.b.Errorf("the statement of %s has only %d rows", customer, len(page.Data))
	}
	millis := make([]float64, 500)
	for i := range millis {
		began := time.Now()
		m.expect(200, "GET", path, "")
		millis[i] = time.Since(began).Seconds() * 1000
	}
	return median(millis)
}

// longestPause returns the milliseconds for which 16 buyers got nothing during the work.
func (m *market) longestPause(work func()) float64 {
	var watch pauseWatch
	buyers := startThrong(16, func() bool { return watch.note(m.buy(lineOf(shortSKU(0)))) })
	awaitSale := func() {
		now := time.Now()
		tilltest.Eventually(m.b, "the shop sells", func() bool { return watch.soldSince(now) })
	}
	awaitSale()
	work()
	awaitSale()
	buyers.stop()
	return watch.longest.Seconds() * 1000
}

func (m *market) eraseUnderTraffic(customer string) {
	show(m.b, m.longestPause(func() { time.Sleep(3 * time.Second) }), "ms/longest-pause-before")
	show(m.b, m.longestPause(func() {
		began := time.Now()
		erased, err := m.shop().EraseCustomer(m.b.Context(), customer, client.Erasure{Forfeit: true})
		if err != nil || erased.Alias == "" {
			m.b.Errorf("the erasure gave %+v, %v", erased, err)
		}
		show(m.b, time.Since(began).Seconds(), fmt.Sprintf("s/erasing-%d-orders", *size/regularEvery))
	}), "ms/longest-pause-erasing")
}

// deleteBesideNeighbour holds the neighbour's rate until the id is free against its rate before and after.
func (m *market) deleteBesideNeighbour() {
	m.openShop(neighbourPath, "sync")
	buyers := startThrong(256, func() bool { return m.send("POST", neighbourPath+"/orders", cartOf(lineOf(shortSKU(0))), nil) })
	defer buyers.stop()
	var alone []float64
	sampleAlone := func() {
		for range 3 {
			alone = append(alone, rates(buyers)[0])
		}
	}
	sampleAlone()
	shop, began, servedBefore := m.shop(), time.Now(), buyers.served.Load()
	tilltest.Must(m.b, shop.Delete(m.b.Context()))
	awaitLong(m.b, "the shop's id is free", func() bool {
		time.Sleep(200 * time.Millisecond)
		_, err := shop.Create(m.b.Context(), client.ShopSettings{})
		if !errors.Is(err, client.ErrInUse) {
			tilltest.Must(m.b, err)
		}
		return err == nil
	})
	seconds := time.Since(began).Seconds()
	beside := float64(buyers.served.Load()-servedBefore) / seconds
	sampleAlone()
	show(m.b, seconds, "s/deleting")
	show(m.b, 100*beside/median(alone), "neighbour-%")
}
