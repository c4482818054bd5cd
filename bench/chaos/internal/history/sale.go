package history

import (
	"reflect"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// ClaimMax is the max of every claim in a run.
const ClaimMax = 2

// Uses is a coupon's count or an item's parts, which the API gives one name.
type Uses struct {
	Count int64
	Parts []Line
}

// UnmarshalJSON reads either.
func (u *Uses) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, &u.Parts)
	}
	return json.Unmarshal(text, &u.Count)
}

// MarshalJSON undoes UnmarshalJSON.
func (u *Uses) MarshalJSON() ([]byte, error) {
	if u.Parts != nil {
		return json.Marshal(u.Parts)
	}
	return json.Marshal(u.Count)
}

// withParts returns some lines of the order, and after each a line for what it took of each of its parts.
func (d *Data) withParts(lines []Line) (all []Line) {
	for _, line := range lines {
		all = append(all, line)
		if i := slices.IndexFunc(d.Lines, func(own Line) bool { return own.SKU == line.SKU }); i >= 0 {
			for _, part := range d.Lines[i].Uses {
				all = append(all, Line{SKU: part.SKU, Quantity: part.Quantity * line.Quantity, Refunded: part.Quantity * line.Refunded})
			}
		}
	}
	return all
}

// choicesOf returns all that an order was placed with. Its events show only one.
func (r *replay) choicesOf(order *Data) []Choice {
	if request := r.requests[order.Reference]; request.Otherwise != nil {
		return append([]Choice{{request.Lines, request.Location}}, request.Otherwise...)
	}
	return []Choice{order.taken()}
}

// checkPlacing judges the parts, the prices and the choice of an order that is new or has its turn, before it takes any stock.
func (r *replay) checkPlacing(event *Event, isNew bool) {
	order := &event.Data
	for _, line := range order.Lines {
		item := r.item(line.SKU, event)
		if !reflect.DeepEqual(line.Uses, item.saved.Uses.Parts) {
			r.problem("event %d takes other parts than %q uses", event.Seq, line.SKU)
		}
		if price, _ := item.termsAt(order.Location); price > 0 && line.UnitPrice != price {
			r.problem("wrong price: event %d has %q at %d, not %d", event.Seq, line.SKU, line.UnitPrice, price)
		}
	}
	choices := r.choicesOf(order)
	if order.Choice >= len(choices) || !choices[order.Choice].equals(order.taken()) {
		r.problem("wrong choice: event %d does not have the lines of choice %d", event.Seq, order.Choice)
		return
	}
	for i, choice := range choices[:order.Choice] {
		if isNew && r.cart(choice, event).isThereForAnyone(event.At) {
			r.problem("wrong choice: event %d takes choice %d, and choice %d could be had", event.Seq, order.Choice, i)
		}
	}
}

func (c Choice) equals(other Choice) bool {
	return c.Location == other.Location && slices.EqualFunc(c.Lines, other.Lines, areSameUnits)
}

// isThereForAnyone reports whether nothing can refuse the cart to an order with choices, which has no coupon or points.
// Those who have just left a waitlist still may.
func (c cart) isThereForAnyone(now time.Time) bool {
	return c.isOnSale(now) && !slices.ContainsFunc(c.needs, func(n need) bool {
		item := n.item
		return !item.saved.Unlimited && n.units > n.available() || n.isPastMaxHeld() || item.saved.Limit > 0 ||
			item.awaited > 0 || now.Sub(item.lastAwaited) < turnDelay
	})
}

func (r *replay) moveClaim(before *Data, event *Event) {
	after := &event.Data
	key := r.requests[after.Reference].Claim
	wasExchanged := slices.ContainsFunc(after.Refunds, func(refund Returned) bool { return refund.ReplacedBy != "" })
	switch {
	case key == "" || before.isLive() == after.isLive() || wasExchanged:
	case before.isLive():
		r.claims[key]--
	default:
		if r.claims[key]++; r.claims[key] > ClaimMax {
			r.problem("overclaimed: event %d is order %d with the claim %q", event.Seq, r.claims[key], key)
		}
	}
}

func areSameUnits(a, b Line) bool { return a.SKU == b.SKU && a.Quantity == b.Quantity }
