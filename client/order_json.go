package client

import (
	"strconv"
	"time"
)

// Orders are written and read by hand: through encoding/json, that is most of what one costs the client.

// appendJSON reports false if the order has text that is not UTF-8.
func (o *NewOrder) appendJSON(b []byte) ([]byte, bool) {
	w := writer{text: b}
	w.string(`{"customer":`, o.Customer)
	w.lines(`,"lines":[`, o.Lines)
	w.string(`,"payment":`, string(o.Payment))
	if o.HoldSeconds != 0 {
		w.number(`,"hold_seconds":`, o.HoldSeconds)
	}
	if o.ExpectedTotal != nil {
		w.number(`,"expected_total":`, *o.ExpectedTotal)
	}
	if o.Reference != "" {
		w.string(`,"reference":`, o.Reference)
	}
	if o.WaitSeconds != 0 {
		w.number(`,"wait_seconds":`, o.WaitSeconds)
	}
	if o.Coupon != "" {
		w.string(`,"coupon":`, o.Coupon)
	}
	if o.Points != 0 {
		w.number(`,"points":`, o.Points)
	}
	if o.PaymentReference != "" {
		w.string(`,"payment_reference":`, o.PaymentReference)
	}
	if o.Replaces != nil {
		w.replacement(o.Replaces)
	}
	if len(o.Otherwise) > 0 {
		w.choices(o.Otherwise)
	}
	if len(o.Claims) > 0 {
		w.claims(o.Claims)
	}
	if o.Location != "" {
		w.string(`,"location":`, o.Location)
	}
	w.raw("}")
	return w.text, !w.notUTF8
}

func (w *writer) choices(choices []Choice) {
	lead := `,"otherwise":[`
	for _, choice := range choices {
		w.raw(lead + "{")
		between := ""
		if choice.Lines != nil {
			w.lines(`"lines":[`, choice.Lines)
			between = ","
		}
		if choice.Location != "" {
			w.string(between+`"location":`, choice.Location)
		}
		w.raw("}")
		lead = ","
	}
	w.raw("]")
}

func (w *writer) claims(claims []Claim) {
	lead := `,"claims":[`
	for _, claim := range claims {
		if w.string(lead+`{"key":`, claim.Key); claim.Max != 0 {
			w.number(`,"max":`, claim.Max)
		}
		w.raw("}")
		lead = ","
	}
	w.raw("]")
}

func (w *writer) lines(lead string, lines []Quantity) {
	w.raw(lead)
	for i, line := range lines {
		if i > 0 {
			w.raw(",")
		}
		w.string(`{"sku":`, line.SKU)
		w.number(`,"quantity":`, line.Quantity)
		w.raw("}")
	}
	w.raw("]")
}

func (w *writer) replacement(r *Replacement) {
	w.string(`,"replaces":{"order_id":`, r.OrderID)
	w.lines(`,"lines":[`, r.Lines)
	if r.Restock != nil {
		w.raw(`,"restock":` + strconv.FormatBool(*r.Restock))
	}
	if r.Reason != "" {
		w.string(`,"reason":`, r.Reason)
	}
	if r.ExpectedTotal != nil {
		w.number(`,"expected_total":`, *r.ExpectedTotal)
	}
	w.raw("}")
}

// scan reads a batch's answer as till spells it, and reports false for any other spelling.
func (a *batchAnswer) scan(text []byte) bool {
	s := orderScanner{scanner: scanner{rest: text}}
	for name := range s.members {
		if string(name) != "data" {
			s.other(name, a)
			continue
		}
		for range s.elements {
			a.Data = append(a.Data, batchResult{})
			s.result(&a.Data[len(a.Data)-1])
		}
	}
	return !s.failed && len(s.rest) == 0
}

// An orderScanner remembers the values that the orders of a batch tend to share.
type orderScanner struct {
	scanner
	status, payment, date, sku, waitlist, commitment, location memo[string]
	instant                                                    memo[time.Time]
	problem                                                    memo[Problem]
}

func (s *orderScanner) result(r *batchResult) {
	for name := range s.members {
		switch string(name) {
		case "status": // A problem has its own.
			s.number()
		case "replayed":
			r.Replayed = s.boolean()
		case "order":
			r.Order = &Order{}
			s.order(r.Order)
		case "problem":
			r.Problem = new(s.problem.read(&s.scanner))
		default:
			s.other(name, r)
		}
	}
}

func (s *orderScanner) order(o *Order) {
	for name := range s.members {
		switch string(name) {
		case "id":
			o.ID = s.string()
		case "customer":
			o.Customer = s.string()
		case "status":
			o.Status = OrderStatus(s.status.read(&s.scanner))
		case "payment":
			o.Payment = Payment(s.payment.read(&s.scanner))
		case "lines":
			o.Lines = []Line{}
			for range s.elements {
				o.Lines = append(o.Lines, Line{})
				s.line(&o.Lines[len(o.Lines)-1])
			}
		case "refunds":
			if o.Refunds = []Refund{}; !s.take("[]") {
				s.other(name, o)
			}
		case "reference":
			o.Reference = s.string()
		case "payment_reference":
			o.PaymentReference = s.string()
		case "created_at":
			o.CreatedAt = s.instant.read(&s.scanner)
		case "expires_at":
			o.ExpiresAt = s.instant.read(&s.scanner)
		case "confirmed_at":
			o.ConfirmedAt = s.instant.read(&s.scanner)
		case "business_date":
			o.BusinessDate = Date(s.date.read(&s.scanner))
		case "ticket":
			o.Ticket = s.string()
		case "waitlist":
			o.Waitlist = s.waitlist.read(&s.scanner)
		case "location":
			o.Location = s.location.read(&s.scanner)
		case "entry":
			o.Entry = s.string()
		case "commitment":
			o.Commitment = s.commitment.read(&s.scanner)
		case "coupon":
			o.Coupon = s.string()
		default:
			s.figure(name, o)
		}
	}
}

func (s *orderScanner) figure(name []byte, o *Order) {
	switch string(name) {
	case "total":
		o.Total = s.number()
	case "subtotal":
		o.Subtotal = s.number()
	case "discount":
		o.Discount = s.number()
	case "points":
		o.Points = s.number()
	case "due":
		o.Due = s.number()
	case "earned":
		o.Earned = s.number()
	case "choice":
		if !s.take("null") {
			o.Choice = s.number()
		}
	case "place":
		if !s.take("null") {
			o.Place = s.number()
		}
	default:
		s.other(name, o)
	}
}

func (s *orderScanner) line(l *Line) {
	for name := range s.members {
		switch string(name) {
		case "sku":
			l.SKU = s.sku.read(&s.scanner)
		case "quantity":
			l.Quantity = s.number()
		case "unit_price":
			l.UnitPrice = s.number()
		case "refunded":
			l.Refunded = s.number()
		case "discount":
			l.Discount = s.number()
		default:
			s.other(name, l)
		}
	}
}
