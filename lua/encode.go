package lua

import (
	"fmt"
	"time"

	"github.com/tinylib/msgp/msgp"

	"till/shop"
)

// A writer builds the MessagePack that the scripts take. lib/wire.lua gives the conventions.
type writer struct{ b []byte }

func (w *writer) array(length int) *writer {
	w.b = msgp.AppendArrayHeader(w.b, uint32(length))
	return w
}

func (w *writer) number(n int64) *writer {
	w.b = msgp.AppendInt64(w.b, n)
	return w
}

func (w *writer) text(s string) *writer {
	w.b = msgp.AppendString(w.b, s)
	return w
}

// bytes writes a string too: Redis's MessagePack has no binary type.
func (w *writer) bytes(b []byte) *writer {
	w.b = msgp.AppendStringFromBytes(w.b, b)
	return w
}

func (w *writer) flag(set bool) *writer {
	w.b = msgp.AppendBool(w.b, set)
	return w
}

func (w *writer) optional(n *int64) *writer {
	if n == nil {
		return w.flag(false)
	}
	return w.number(*n)
}

func packCall(call Call) []byte {
	w := &writer{make([]byte, 0, 128+160*len(call.Requests))}
	w.number(time.Now().UnixMilli()).number(int64(call.Now)).number(int64(call.Today)).text(call.Token)
	w.number(call.Known.Entry).text(call.Known.Token).number(call.Committed).number(call.OutboxCap)
	w.number(int64(call.Settings.PeriodLength()))

	// The script reads these in bulk before it starts.
	digests, payers := 0, &writer{make([]byte, 0, 24*len(call.Requests))}
	for _, request := range call.Requests {
		if !request.Key.IsZero() {
			digests++
		}
		if order, ok := request.Command.(*shop.PlaceOrder); ok && order.Payment == shop.Points {
			payers.text(order.Customer)
		}
	}
	w.array(digests)
	for i := range call.Requests {
		if key := &call.Requests[i].Key; !key.IsZero() {
			w.bytes(key.Digest[:])
		}
	}
	w.bytes(payers.b)

	// Each command is a string of values, which Lua unpacks onto its stack. An array would be a
	// table that grows five times.
	w.array(len(call.Requests))
	var command writer
	for i := range call.Requests {
		command.b = command.b[:0]
		command.request(&call.Requests[i])
		w.bytes(command.b)
	}
	return w.b
}

// request writes a command's name and key, then the arguments of its rule.
func (w *writer) request(request *shop.Request) {
	start := func(name string) *writer {
		w.text(name)
		if request.Key.IsZero() {
			return w.text("").number(0)
		}
		return w.bytes(request.Key.Digest[:]).number(request.Key.Fingerprint)
	}
	switch c := request.Command.(type) {
	case *shop.PlaceOrder:
		start("place").bytes(c.ID[:]).text(c.Customer).quantities(c.Lines).text(string(c.Payment)).
			number(c.HoldSeconds).optional(c.ExpectedTotal).text(c.Reference)
	case *shop.ConfirmOrder:
		start("confirm").target(c.Target()).text(c.PaymentReference).flag(c.Late)
	case *shop.ExtendOrder:
		start("extend").target(c.Target()).number(c.HoldSeconds)
	case *shop.CancelOrder:
		start("cancel").target(c.Target()).text(string(c.IfStatus))
	case *shop.RefundOrder:
		start("refund").target(c.Target()).quantities(c.Lines).flag(c.Restock).text(c.Reason)
	case *shop.SaveItem:
		start("save_item").text(c.SKU).definition(&c.Definition)
	case *shop.AdjustStock:
		start("adjust_stock").text(c.SKU).number(c.Add).optional(c.Set).optional(c.Expect).text(c.Reason)
	case *shop.AdjustPoints:
		start("adjust_points").text(c.Customer).number(c.Amount).text(c.Reason)
	case *shop.ReadOrder:
		start("order").target(c.Target())
	case *shop.ReadItem:
		start("item").text(c.SKU)
	case *shop.ReadPoints:
		start("points").text(c.Customer)
	case *shop.ReadRanking:
		start("ranking").flag(c.Rolling).number(int64(c.Limit))
	case shop.Tick:
		start("tick")
	default:
		panic(fmt.Sprintf("lua: no rule for %T", c))
	}
}

func (w *writer) target(t *shop.OrderTarget) *writer {
	if t.Read == nil {
		return w.array(1).bytes(t.ID[:])
	}
	return w.array(4).bytes(t.ID[:]).order(t.Read.Order).number(t.Read.Epoch).number(t.Read.Period)
}

func (w *writer) quantities(lines []shop.Quantity) *writer {
	w.array(len(lines))
	for _, line := range lines {
		w.array(2).text(line.SKU).number(line.Quantity)
	}
	return w
}

func (w *writer) order(o *shop.Order) *writer {
	w.array(14).bytes(o.ID[:]).number(o.Version).text(o.Customer).text(string(o.Status)).text(string(o.Payment)).
		number(o.Total).text(o.Reference).text(o.PaymentReference).number(int64(o.CreatedAt)).
		number(int64(o.ExpiresAt)).number(int64(o.ConfirmedAt)).number(int64(o.BusinessDate))
	w.array(len(o.Lines))
	for _, l := range o.Lines {
		w.array(6).text(l.SKU).number(l.Quantity).number(l.UnitPrice).number(l.Refunded).flag(l.Taken.Stock).text(l.Taken.Group)
	}
	w.array(len(o.Refunds))
	for _, r := range o.Refunds {
		w.array(5).quantities(r.Lines).number(r.Amount).flag(r.Restock).text(r.Reason).number(int64(r.At))
	}
	return w
}

func (w *writer) definition(d *shop.Definition) {
	w.array(11).text(d.Name).number(d.Price).text(productOf(d)).number(d.InitialStock).flag(d.Unlimited).
		flag(d.Active).optional(d.LimitPerCustomer).text(d.LimitGroup).optional((*int64)(d.StartsAt)).
		optional((*int64)(d.EndsAt)).optional(d.RestockTo)
}

func productOf(d *shop.Definition) string {
	if d.Product == nil {
		return ""
	}
	return *d.Product
}

// packChunk writes a tally for load.lua. Keys older than the last period are left out.
func packChunk(t *shop.Tally, period int64) []byte {
	w := new(writer).array(len(t.Definitions))
	for sku, definition := range t.Definitions {
		w.array(2).text(sku).definition(&definition)
	}
	w.array(len(t.Stock))
	for sku, s := range t.Stock {
		w.array(2).text(sku).array(4).number(s.Available).number(s.Held).number(s.HeldUnlimited).number(s.Sold)
	}
	points := new(writer).array(len(t.Points))
	w.array(len(t.Points))
	for customer, amount := range t.Points {
		w.text(customer)
		points.number(amount)
	}
	w.b = append(w.b, points.b...)
	w.array(len(t.Counts))
	for allowance, units := range t.Counts {
		w.array(3).text(allowance.Customer).text(allowance.Group).number(units)
	}
	w.array(len(t.Units))
	for sale, units := range t.Units {
		w.array(3).number(int64(sale.Day)).text(sale.SKU).number(units)
	}
	w.array(len(t.Holds))
	for id, order := range t.Holds {
		if w.array(2).bytes(id[:]); order == nil {
			w.flag(false)
		} else {
			w.order(order)
		}
	}
	for _, live := range []int64{period, period - 1} {
		var digests writer
		count := 0
		for digest, usedIn := range t.Keys {
			if usedIn == live {
				digests.bytes(digest[:])
				count++
			}
		}
		w.array(count)
		w.b = append(w.b, digests.b...)
	}
	return w.b
}
