package history

import (
	"reflect"
	"slices"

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

// checkPlacing judges a new order's parts and choice, before it takes any stock. Nothing but stock can refuse
// the first choice of an order that has others.
func (r *replay) checkPlacing(event *Event) {
	order := &event.Data
	for _, line := range order.Lines {
		if !reflect.DeepEqual(line.Uses, r.item(line.SKU, event).saved.Uses.Parts) {
			r.problem("event %d takes other parts than %q uses", event.Seq, line.SKU)
		}
	}
	request, isKnown := r.requests[order.Reference]
	if !isKnown || order.Choice == 0 && request.Otherwise == nil {
		return
	}
	choices := append([]Line{request.Lines[0]}, request.Otherwise...)
	if order.Choice >= len(choices) || !areSameUnits(order.Lines[0], choices[order.Choice]) {
		r.problem("wrong choice: event %d does not have the lines of choice %d", event.Seq, order.Choice)
	} else if order.Choice > 0 && r.item(choices[0].SKU, event).available() >= choices[0].Quantity {
		r.problem("wrong choice: event %d takes choice %d, and the first could be had", event.Seq, order.Choice)
	}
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
