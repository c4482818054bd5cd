package dev

import (
	"context"
	"os"
	"path/filepath"

	"till/client"
)

// Cafe is the id of the shop that a new data folder starts with.
const Cafe = "cafe"

var menu = []struct {
	sku        string
	definition client.ItemDefinition
}{
	{"americano", client.ItemDefinition{Name: "Americano", Price: 300, Unlimited: true}},
	{"latte-small", client.ItemDefinition{Name: "Latte, small", Price: 400, Product: "latte", Unlimited: true}},
	{"latte-large", client.ItemDefinition{Name: "Latte, large", Price: 500, Product: "latte", Unlimited: true}},
	{"croissant", client.ItemDefinition{Name: "Croissant", Price: 350, InitialStock: 40, RestockTo: new(int64(40))}},
	{"mug", client.ItemDefinition{Name: "Anniversary mug", Price: 1800, InitialStock: 100, LimitPerCustomer: new(int64(1))}},
}

// OpenCafe creates a small shop, unless it has been created in this folder before. Each request
// is safe to repeat, so a first run that was cut short is finished by the next.
func (s *Stores) OpenCafe(ctx context.Context, till *client.Client) error {
	done := filepath.Join(s.dir, "cafe-opened")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	cafe := till.Shop(Cafe)
	if _, err := cafe.Create(ctx, client.ShopSettings{Durability: client.Sync}); err != nil {
		return err
	}
	for _, item := range menu {
		if _, err := cafe.SaveItem(ctx, item.sku, item.definition); err != nil {
			return err
		}
	}
	welcome := client.PointsAdjustment{IdempotencyKey: "welcome-ana", Amount: 100_000, Reason: "welcome"}
	if _, err := cafe.AdjustPoints(ctx, "ana", welcome); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o644)
}
