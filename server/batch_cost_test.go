package server

import (
	"fmt"
	"strings"
	"testing"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/shop"
	"till/shop/event"
)

// BenchmarkBatchedOrder is what the route spends on an order, apart from having it decided.
func BenchmarkBatchedOrder(b *testing.B) {
	const size = 100
	orders, answers := make([]string, size), make([]engine.Answer, size)
	for i := range size {
		orders[i] = fmt.Sprintf(`{"idempotency_key":"%026d","customer":"buyer-%d","lines":[{"sku":"shoe","quantity":1}],"payment":"external"}`, i, i)
		answers[i].Event = &event.Event{Order: &shop.Order{
			Customer: "buyer-1", Status: shop.Confirmed, Payment: shop.External, Total: 10,
			Lines: []shop.Line{{SKU: "shoe", Quantity: 1, UnitPrice: 10}}, CreatedAt: 1893456000125, ConfirmedAt: 1893456000125,
		}}
	}
	c, server := newCall(&fasthttp.RequestCtx{}), &Server{}
	c.key = adminKey
	c.http.Request.SetBodyString(`{"orders":[` + strings.Join(orders, ",") + `]}`)
	var reply []byte
	for b.Loop() {
		requests, problems := server.checkBatch(c, c.decodeBatch())
		if len(requests) != size {
			b.Fatalf("took %d orders: %v", len(requests), c.invalid)
		}
		reply = server.appendResults(c, reply[:0], problems, answers)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/order")
}
