package shop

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
	CannotWait         Code = "cannot_wait"
	LocationNotFound   Code = "location_not_found"
	LocationNeeded     Code = "location_needed"
	// Forbidden is for what a key of one location may not touch.
	Forbidden Code = "forbidden"
	// InvalidRequest is for what is malformed only in view of the shop's state.
	InvalidRequest Code = "invalid_request"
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
	AboveLimitPerOrder   Cause = "above_limit_per_order"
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
	EndsTooEarly         Cause = "ends_at"
	LineOpensTooLate     Cause = "line_opens_at"
	NestedParts          Cause = "nested_parts"
	IsAPart              Cause = "is_a_part"
	ClaimUsedUp          Cause = "claim_used_up"
	WaitsForTooMany      Cause = "waits_for_too_many"
	WaitsInTwoLists      Cause = "waits_in_two_lists"
	WaitsForUnlike       Cause = "waits_for_unlike"
	TooManyWants         Cause = "too_many_wants"
	DrawIsOpen           Cause = "draw_is_open"
	DrawNeedsEmptyList   Cause = "draw_needs_empty_list"
	CouponElsewhere      Cause = "coupon_elsewhere"
	TooManyLocations     Cause = "too_many_locations"
	ChangesByLocation    Cause = "changes_by_location"
	StockedFromTheStart  Cause = "stocked_from_the_start"
	HasOneStock          Cause = "has_one_stock"
	ChangesWaitlist      Cause = "changes_waitlist"
	WaitsWithSharedClaim Cause = "waits_with_shared_claim"
)

// A Refusal is a definite no: nothing changed, and the request's key is still unused.
type Refusal struct { //nolint:errname // It is an outcome first, and an error only on the way out.
	Code   Code
	SKU    string // The item that is the cause, if one is.
	Part   string // That item's part, if that is the cause.
	Claim  string // The key of the claim that is.
	Status Status // The order's status, if that is the cause.
	Cause  Cause
	Held   int64 // With BelowHeld.
}

func (r *Refusal) Error() string { return string(r.Code) }
