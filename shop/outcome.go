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
	Points int64 // Below zero if they are owed.
}

// A Question is what to ask the ledger.
type Question string

// The questions.
const (
	ForKey   Question = "key"
	ForOrder Question = "order"
	// ForCustomer: Redis has barred the customer, so that what the ledger says of them will stay true.
	ForCustomer Question = "customer"
	// Later is no question: the request is about a customer who is barred or a hold that is paused, and must come again.
	Later Question = "later"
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
	MustWait           Code = "must_wait"
	CouponNotFound     Code = "coupon_not_found"
	CouponNotValid     Code = "coupon_not_valid"
	CouponUsedUp       Code = "coupon_used_up"
	AlreadyPaid        Code = "already_paid"
	InUse              Code = "in_use"
	AlreadyExists      Code = "already_exists"
	PointsChanged      Code = "points_changed"
	// InvalidRequest is for what is malformed only in view of the shop's state.
	InvalidRequest Code = "invalid_request"
	// OutboxFull is Redis's alone: the ledger has fallen too far behind for it to take more.
	OutboxFull Code = "outbox_full"
)

// A Cause tells apart refusals that share a code, for the words of the answer.
type Cause string

// The causes.
const (
	CouponInactive       Cause = "coupon_inactive"
	CouponEarly          Cause = "coupon_early"
	CouponLate           Cause = "coupon_late"
	CouponCoversNothing  Cause = "coupon_covers_nothing"
	CouponUnderMinimum   Cause = "coupon_under_minimum"
	CouponShared         Cause = "coupon_shared"
	CouponUsedByCustomer Cause = "coupon_used_by_customer"
	AlreadyWaiting       Cause = "already_waiting"
	AboveMaxHeld         Cause = "above_max_held"
	BelowHeld            Cause = "below_held"
	OtherCustomer        Cause = "other_customer"
	CustomerIsErased     Cause = "customer_erased"
	HasOpenOrders        Cause = "has_open_orders"
	HasPoints            Cause = "has_points"
	OwesPoints           Cause = "owes_points"
	DropsATerm           Cause = "drops_a_term"
	NotOneKindOff        Cause = "not_one_kind_off"
	ShopBeingDeleted     Cause = "shop_being_deleted"
	// These two are named as Definition.Flaw names them.
	EndsTooEarly     Cause = "ends_at"
	LineOpensTooLate Cause = "line_opens_at"
)

// A Refusal is a definite no: nothing changed, and the request's key is still unused.
type Refusal struct { //nolint:errname // It is an outcome first, and an error only on the way out.
	Code   Code   `msgpack:"code"`
	SKU    string `msgpack:"sku"`    // The item that is the cause, if one is.
	Status Status `msgpack:"status"` // The order's status, if that is the cause.
	Cause  Cause  `msgpack:"cause"`
	Held   int64  `msgpack:"held"` // With BelowHeld.
}

func (r *Refusal) Error() string { return string(r.Code) }
