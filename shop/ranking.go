package shop

// A BestSeller is one row of a ranking.
type BestSeller struct {
	Rank  int    `json:"rank"`
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Units int64  `json:"units"`
	// Product is set in a ranking of those. The SKU and name are then those of its best seller.
	Product string `json:"product,omitzero" msgpack:"product,omitempty"`
}

// A RankingPage asks for the best sellers of some business days.
type RankingPage struct {
	From, To Day
	Location string
	// ByProduct puts a product in place of each SKU that has one.
	ByProduct bool
	// Skip is how many come before the page.
	Skip, Limit int
}
