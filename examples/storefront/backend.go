package main

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"net/http"
	"time"

	"till/client"
)

const (
	holdSeconds = 60
	waitSeconds = 24 * 60 * 60 // The end of the sale cuts it short.
)

//go:embed page
var files embed.FS

// A store is the backend. It has the sell key, and no state: till knows the line.
type store struct {
	till *client.Client
	shop *client.ShopClient
	page pageSettings
}

// pageSettings are public. A browse key can read the shop's active items and ranking, and no more.
type pageSettings struct {
	TillURL   string    `json:"tillUrl"`
	Shop      string    `json:"shop"`
	SKU       string    `json:"sku"`
	BrowseKey string    `json:"browseKey"`
	Currency  string    `json:"currency"`
	Decimals  int       `json:"decimals"` // The shop's, since a browser's differ for some currencies.
	Now       time.Time `json:"now"`      // For the countdown, since a visitor's clock may be wrong.
}

func (s *store) routes() http.Handler {
	page, _ := fs.Sub(files, "page") // It fails only on a malformed name.
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /settings", s.greet)
	mux.Handle("POST /join/{attempt}", forVisitor("attempt", s.join))
	mux.Handle("POST /pay/{order}", forVisitor("order", s.pay))
	mux.Handle("POST /leave/{order}", forVisitor("order", s.leave))
	return http.NewCrossOriginProtection().Handler(mux)
}

// join may be repeated: the same attempt gets the same order.
func (s *store) join(ctx context.Context, customer, attempt string) (*client.Order, error) {
	return s.shop.PlaceOrder(ctx, client.NewOrder{
		IdempotencyKey: customer + "/" + attempt,
		Customer:       customer,
		Lines:          []client.Quantity{{SKU: sku, Quantity: 1}},
		Payment:        client.PaymentExternal,
		HoldSeconds:    holdSeconds,
		WaitSeconds:    waitSeconds,
	})
}

func (s *store) pay(ctx context.Context, customer, id string) (*client.Order, error) {
	if _, err := s.orderOf(ctx, customer, id); err != nil {
		return nil, err
	}
	// A real shop charges the order's Due here if it is held, and gives that back if till refuses.
	return s.shop.ConfirmOrder(ctx, id, client.Confirmation{PaymentReference: "pretend-" + id, Exclusive: true})
}

func (s *store) leave(ctx context.Context, customer, id string) (*client.Order, error) {
	order, err := s.orderOf(ctx, customer, id)
	if err != nil || order.Status != client.OrderWaiting && order.Status != client.OrderHeld {
		return order, err
	}
	// Without IfStatus, a payment from another tab could be refunded.
	return s.shop.CancelOrder(ctx, id, client.Cancellation{IfStatus: order.Status})
}

// orderOf keeps visitors to their own orders, which the sell key does not.
func (s *store) orderOf(ctx context.Context, customer, id string) (*client.Order, error) {
	order, err := s.shop.Order(ctx, id)
	if err == nil && order.Customer != customer {
		return nil, &client.Problem{Status: http.StatusNotFound, Code: client.ErrOrderNotFound}
	}
	return order, err
}

// greet gives a new visitor a cookie, which stands in for signing in.
func (s *store) greet(w http.ResponseWriter, r *http.Request) {
	if _, err := r.Cookie("visitor"); err != nil {
		http.SetCookie(w, &http.Cookie{Name: "visitor", Value: rand.Text(), MaxAge: waitSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	}
	settings := s.page
	settings.Now = time.Now()
	answer(w, http.StatusOK, settings)
}

// forVisitor calls act with the visitor's id and one value from the path.
func forVisitor(name string, act func(ctx context.Context, customer, value string) (*client.Order, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		visitor, err := r.Cookie("visitor")
		if err != nil {
			answer(w, http.StatusUnauthorized, map[string]any{"code": "no_cookie"})
			return
		}
		order, err := act(r.Context(), visitor.Value, r.PathValue(name))
		problem, isProblem := errors.AsType[*client.Problem](err)
		switch {
		case err == nil:
			answer(w, http.StatusOK, map[string]any{"order": order.ID, "ticket": order.Ticket})
		case isProblem && problem.Status < http.StatusInternalServerError:
			answer(w, problem.Status, map[string]any{"code": problem.Code})
		default:
			log.Printf("%s: %v", r.Pattern, err)
			answer(w, http.StatusServiceUnavailable, map[string]any{"code": client.ErrUnavailable})
		}
	}
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The visitor has gone.
}
