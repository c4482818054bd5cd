package catalogue

import (
	"time"

	"till/client"
	"till/shop"
)

// itemColumns is in the order of an export, where a new column goes last.
var itemColumns = columns[client.Item]{
	required("sku", idCells, func(i *client.Item) *string { return &i.SKU }),
	required("name", nameCells, func(i *client.Item) *string { return &i.Name }),
	required("price", moneyCells(0), func(i *client.Item) *int64 { return &i.Price }),
	optional("product", idCells, "", func(i *client.Item) *string { return &i.Product }),
	optional("initial_stock", countCells(0), 0, func(i *client.Item) *int64 { return &i.InitialStock }),
	optional("unlimited", flagCells, false, func(i *client.Item) *bool { return &i.Unlimited }),
	optional("active", nullable(flagCells), new(true), func(i *client.Item) **bool { return &i.Active }),
	optional("limit_per_customer", nullable(countCells(1)), nil, func(i *client.Item) **int64 { return &i.LimitPerCustomer }),
	optional("limit_group", idCells, "", func(i *client.Item) *string { return &i.LimitGroup }),
	optional("starts_at", nullable(timeCells), nil, func(i *client.Item) **time.Time { return &i.StartsAt }),
	optional("ends_at", nullable(endCells), nil, func(i *client.Item) **time.Time { return &i.EndsAt }),
	optional("restock_to", nullable(countCells(0)), nil, func(i *client.Item) **int64 { return &i.RestockTo }),
	readOnly("available", nullable(countCells(0)), func(i *client.Item) **int64 { return &i.Available }),
	readOnly("held", countCells(0), func(i *client.Item) *int64 { return &i.Held }),
	readOnly("sold", countCells(0), func(i *client.Item) *int64 { return &i.Sold }),
	optional("line_opens_at", nullable(timeCells), nil, func(i *client.Item) **time.Time { return &i.LineOpensAt }),
	optional("max_held", nullable(countCells(1)), nil, func(i *client.Item) **int64 { return &i.MaxHeld }),
	readOnly("waiting", countCells(0), func(i *client.Item) *int64 { return &i.Waiting }),
	readOnly("turns", countCells(0), func(i *client.Item) *int64 { return &i.Turns }),
	optional("limit_per_order", nullable(countCells(1)), nil, func(i *client.Item) **int64 { return &i.LimitPerOrder }),
	optional("uses", partCells, nil, func(i *client.Item) *[]client.Quantity { return &i.Uses }),
	readOnly("sellable", nullable(countCells(0)), func(i *client.Item) **int64 { return &i.Sellable }),
	optional("waitlist", idCells, "", func(i *client.Item) *string { return &i.Waitlist }),
	optional("keep_seconds", nullable(keepCells), nil, func(i *client.Item) **int64 { return &i.KeepSeconds }),
	readOnly("kept", countCells(0), func(i *client.Item) *int64 { return &i.Kept }),
	optional("by_location", flagCells, false, func(i *client.Item) *bool { return &i.ByLocation }),
}

var couponColumns = columns[client.Coupon]{
	required("code", codeCells, func(c *client.Coupon) *string { return &c.Code }),
	optional("percent_off", percentCells, 0, func(c *client.Coupon) *int64 { return &c.PercentOff }),
	optional("amount_off", moneyCells(1), 0, func(c *client.Coupon) *int64 { return &c.AmountOff }),
	optional("skus", listCells, nil, func(c *client.Coupon) *[]string { return &c.SKUs }),
	optional("min_total", nullable(moneyCells(0)), nil, func(c *client.Coupon) **int64 { return &c.MinTotal }),
	optional("max_uses", nullable(countCells(1)), nil, func(c *client.Coupon) **int64 { return &c.MaxUses }),
	optional("max_uses_per_customer", nullable(countCells(1)), nil, func(c *client.Coupon) **int64 { return &c.MaxUsesPerCustomer }),
	optional("starts_at", nullable(timeCells), nil, func(c *client.Coupon) **time.Time { return &c.StartsAt }),
	optional("ends_at", nullable(endCells), nil, func(c *client.Coupon) **time.Time { return &c.EndsAt }),
	optional("active", nullable(flagCells), new(true), func(c *client.Coupon) **bool { return &c.Active }),
	optional("basis_points_off", cellsWithin(1, shop.MaxBasisPoints), 0, func(c *client.Coupon) *int64 { return &c.BasisPointsOff }),
	optional("products", listCells, nil, func(c *client.Coupon) *[]string { return &c.Products }),
	optional("locations", listCells, nil, func(c *client.Coupon) *[]string { return &c.Locations }),
}

// otherHeadings has what else a file may call a column.
var otherHeadings = map[string][]string{"initial_stock": {"stock"}}

var moneyFields = []string{"price", "amount_off", "min_total"}

// describingFields decide nothing about selling, and neither do the columns that have harmlessHeadings.
var describingFields = []string{"sku", "code", "name", "product"}

const harmlessHeadings = "id, description, category, tags, brand, vendor, supplier, image, barcode, weight, uses"
