package client

import (
	"container/list"
	"context"
	"sync"
)

// maxFlights is how many requests with orders may be under way for one shop. Fewer would make
// larger batches, and a longer wait for a turn.
const maxFlights = 4

// A batcher lets concurrent orders share requests. An order that finds a flight free takes it at
// once. The others wait, and go together when the next one lands.
type batcher struct {
	mu    sync.Mutex
	lanes map[string]*lane // By shop, for those that have a flight under way.
}

// A lane is the orders of one shop.
type lane struct {
	flights int
	size    batchSize
	waiting list.List // Of *passenger: one at most for each goroutine in PlaceOrder.
}

// A passenger is an order that waits for a flight.
type passenger struct {
	order  encodedOrder
	place  *list.Element // Nil once it has boarded.
	landed chan struct{} // Closed once result is set.
	result OrderResult
}

// send makes one attempt at an order.
func (b *batcher) send(ctx context.Context, shop *ShopClient, order encodedOrder) OrderResult {
	l, p := b.join(shop.id, order)
	if p == nil {
		defer b.handOver(shop, l)
		return shop.sendAlone(ctx, order)
	}
	select {
	case <-p.landed:
		return p.result
	case <-ctx.Done():
		return OrderResult{Err: b.withdraw(ctx, l, p)}
	}
}

// join gives the caller a flight of its own, or else a place among those who wait.
func (b *batcher) join(shop string, order encodedOrder) (*lane, *passenger) {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.lanes[shop]
	if l == nil {
		l = &lane{size: maxBatchOrders}
		b.lanes[shop] = l
	}
	if l.flights < maxFlights {
		l.flights++
		return l, nil
	}
	p := &passenger{order: order, landed: make(chan struct{})}
	p.place = l.waiting.PushBack(p)
	return l, p
}

// withdraw returns errWithdrawn if the order will never be sent.
func (b *batcher) withdraw(ctx context.Context, l *lane, p *passenger) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if p.place == nil {
		return ctx.Err()
	}
	l.waiting.Remove(p.place)
	return errWithdrawn
}

// handOver passes a caller's flight on to those who wait, without keeping the caller.
func (b *batcher) handOver(shop *ShopClient, l *lane) {
	if orders, passengers := b.board(shop.id, l); len(orders) > 0 {
		go b.fly(shop, l, orders, passengers)
	}
}

// board takes the next batch from those who wait. If there are none, it ends the flight.
func (b *batcher) board(shop string, l *lane) ([]encodedOrder, []*passenger) {
	b.mu.Lock()
	defer b.mu.Unlock()
	count := min(l.waiting.Len(), int(l.size))
	group, passengers := batch{limit: count, orders: make([]encodedOrder, 0, count)}, make([]*passenger, 0, count)
	for l.waiting.Len() > 0 {
		p := l.waiting.Front().Value.(*passenger)
		if !group.add(p.order) {
			break
		}
		l.waiting.Remove(p.place)
		p.place, passengers = nil, append(passengers, p)
	}
	if count == 0 {
		if l.flights--; l.flights == 0 {
			delete(b.lanes, shop)
		}
	}
	return group.orders, passengers
}

// fly sends batch after batch until nobody waits. No caller's context can end a request, since it
// is the others' too.
func (b *batcher) fly(shop *ShopClient, l *lane, orders []encodedOrder, passengers []*passenger) {
	for ; len(orders) > 0; orders, passengers = b.board(shop.id, l) {
		results, err := shop.sendBatch(context.Background(), orders)
		b.mu.Lock()
		l.size.adapt(len(orders), err)
		b.mu.Unlock()
		for i, p := range passengers {
			p.result = results[i]
			close(p.landed)
		}
	}
}
