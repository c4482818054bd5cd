package baseline

import (
	"context"
	_ "embed"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/bench/internal/scenario"
)

//go:embed hold.sql
var holdCart string

const (
	errLimitReached refusal = "limit_reached"
	errWrongStatus  refusal = "wrong_status"
)

// hold fills in the order's total, or turns it into the earlier order under its key.
func (s *Seller) hold(ctx context.Context, key string, o *orderBody) error {
	skus, quantities := make([]string, len(o.Lines)), make([]int64, len(o.Lines))
	for i, line := range o.Lines {
		skus[i], quantities[i] = line.SKU, line.Quantity
	}
	err := s.postgres.QueryRow(ctx, holdCart, o.ID, key, o.Customer, skus, quantities, o.Reference, o.HoldSeconds).Scan(&o.Total)
	failure, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case !refused:
		return err
	case s.postgres.QueryRow(ctx, `SELECT id, total FROM checkouts WHERE idempotency_key = $1`, key).Scan(&o.ID, &o.Total) == nil:
		return nil
	case failure.ConstraintName == "within_the_limit":
		return errLimitReached
	case failure.Code == checkViolation, failure.Code == notNullViolation:
		return errSoldOut
	default:
		return err
	}
}

// confirm touches no item, since the hold has taken the stock.
func (s *Seller) confirm(ctx context.Context, id uuid.UUID, o *orderBody) error {
	o.ID = id
	err := s.postgres.QueryRow(ctx, `
		UPDATE checkouts SET expires_at = NULL, payment_reference = $2 WHERE id = $1 AND (expires_at > now() OR payment_reference = $2)
		RETURNING customer, total`, id, o.PaymentReference).Scan(&o.Customer, &o.Total)
	if errors.Is(err, pgx.ErrNoRows) {
		return errWrongStatus
	}
	return err
}

func (s *Seller) countCheckouts(ctx context.Context, books *scenario.Books) error {
	var (
		sku        string
		held, sold int64
	)
	rows, _ := s.postgres.Query(ctx, `
		SELECT sku, coalesce(sum(quantity) FILTER (WHERE expires_at IS NOT NULL), 0), coalesce(sum(quantity) FILTER (WHERE expires_at IS NULL), 0)
		FROM checkouts, unnest(skus, quantities) AS line (sku, quantity) GROUP BY sku`)
	if _, err := pgx.ForEachRow(rows, []any{&sku, &held, &sold}, func() error {
		books.Items[sku].Held, books.Items[sku].Sold, books.Items[sku].LedgerUnits = held, sold, sold
		return nil
	}); err != nil {
		return err
	}
	return s.postgres.QueryRow(ctx, `SELECT count(*), coalesce(sum(total), 0) FROM checkouts WHERE expires_at IS NULL`).
		Scan(&books.LedgerOrders, &books.LedgerTotal)
}
