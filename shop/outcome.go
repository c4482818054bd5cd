package shop

// An Outcome is a decider's answer to one request.
type Outcome struct {
	// Event is the change that the request made, if it made one.
	Event *Event
	// Refusal is set if a rule forbade it.
	Refusal *Refusal
	// AskLedger means that the answer is in the ledger, once that has reached the head of this
	// step: the key has been used, or the order is finished.
	AskLedger Question

	// What a read found, or the order that a command left as it was.
	Order  *Order
	Item   *Item
	Points int64
}

// A Question is what to ask the ledger.
type Question string

// The questions.
const (
	ForKey   Question = "key"
	ForOrder Question = "order"
)

// Code says why a request was refused.
type Code string

// The codes of refusals.
const (
	ShopNotFound       Code = "shop_not_found"
	ItemNotFound       Code = "item_not_found"
	OrderNotFound      Code = "order_not_found"
	SoldOut            Code = "sold_out"
	NotOnSale          Code = "not_on_sale"
	LimitReached       Code = "limit_reached"
	InsufficientPoints Code = "insufficient_points"
	PriceChanged       Code = "price_changed"
	StockChanged       Code = "stock_changed"
	SettingsDiffer     Code = "settings_differ"
	OutOfRange         Code = "out_of_range"
	WrongStatus        Code = "wrong_status"
	RefundExceedsOrder Code = "refund_exceeds_order"
	KeyReused          Code = "key_reused"
	// OutboxFull is Redis's alone: the ledger has fallen too far behind for it to take more.
	OutboxFull Code = "outbox_full"
)

// A Refusal is a definite no: nothing changed, and the request's key is still unused.
type Refusal struct { //nolint:errname // It is an outcome first, and an error only on the way out.
	Code   Code   `msgpack:"code"`
	SKU    string `msgpack:"sku"`    // The item that is the cause, if one is.
	Status Status `msgpack:"status"` // The order's status, if that is the cause.
}

func (r *Refusal) Error() string { return string(r.Code) }
