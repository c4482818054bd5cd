package dev

import (
	"context"
	"net/http"
	"os"
	"path/filepath"

	"till/internal/client"
)

// Cafe is the id of the shop that a new data folder starts with.
const Cafe = "cafe"

// OpenCafe creates a small shop, unless it has been created in this folder before. Each request
// is safe to repeat, so a first run that was cut short is finished by the next.
func (s *Stores) OpenCafe(ctx context.Context, till *client.Client) error {
	done := filepath.Join(s.dir, "cafe-opened")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	type body = map[string]any
	put := func(fields body, parts ...string) client.Request {
		return client.Request{Method: http.MethodPut, Path: client.ShopPath(Cafe, parts...), Body: fields}
	}
	for _, request := range []client.Request{
		put(body{"durability": "sync"}),
		put(body{"name": "Americano", "price": 300, "unlimited": true}, "items", "americano"),
		put(body{"name": "Latte, small", "price": 400, "product": "latte", "unlimited": true}, "items", "latte-small"),
		put(body{"name": "Latte, large", "price": 500, "product": "latte", "unlimited": true}, "items", "latte-large"),
		put(body{"name": "Croissant", "price": 350, "initial_stock": 40, "restock_to": 40}, "items", "croissant"),
		put(body{"name": "Anniversary mug", "price": 1800, "initial_stock": 100, "limit_per_customer": 1}, "items", "mug"),
		{
			Method: http.MethodPost, Path: client.ShopPath(Cafe, "customers", "ana", "points"),
			Key: "welcome-ana", Body: body{"amount": 100_000, "reason": "welcome"},
		},
	} {
		if err := till.Retry(ctx, request, nil); err != nil {
			return err
		}
	}
	return os.WriteFile(done, nil, 0o644)
}
