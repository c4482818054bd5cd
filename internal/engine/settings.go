package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/supervisor"
	"till/internal/recovery"
	"till/ledger"
	"till/shop"
)

// MoneyGiven has those of a shop's ledger.Money that a request names.
type MoneyGiven struct {
	EarnRate *int64
	Currency *string
}

func (m MoneyGiven) differsFrom(money ledger.Money) bool {
	otherCurrency := m.Currency != nil && (money.Currency == nil || *money.Currency != *m.Currency)
	return otherCurrency || m.EarnRate != nil && *m.EarnRate != money.EarnRate
}

// CreateShop creates a shop, or returns the one that exists with the same settings.
func (e *Engine) CreateShop(ctx context.Context, id string, settings shop.Settings, given MoneyGiven) (s *Shop, created bool, err error) {
	calendar, err := shop.NewCalendar(settings.TimeZone, settings.DayStartsAt)
	if err != nil {
		return nil, false, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	asked, now := time.Now(), e.config.Now()
	money := ledger.Money{EarnRate: *cmp.Or(given.EarnRate, new(int64)), Currency: given.Currency}
	row, created, err := e.ledger.CreateShop(ctx, id, settings, money, shop.InstantOf(now), calendar.Day(now), recovery.Lease)
	if errors.Is(err, ledger.ErrBeingDeleted) {
		return nil, false, &shop.Refusal{Code: shop.InUse, Cause: shop.ShopBeingDeleted}
	}
	if err != nil {
		return nil, false, err
	}
	if row.Settings != settings || given.differsFrom(row.Money()) {
		return nil, false, &shop.Refusal{Code: shop.SettingsDiffer}
	}
	if s, err = e.adopt(row, asked); err != nil {
		return nil, false, err
	}
	if created { // If Redis cannot take the shop now, a sweep loads it later.
		s.tracker.Report(s.Rebuild(ctx, supervisor.Rebuild{}))
	}
	if s.tracker.State().Mode == mode.Foreign {
		return nil, false, outage.ErrForeign
	}
	return s, created, nil
}

// ChangeMoney returns once the shop's row has the settings.
func (s *Shop) ChangeMoney(ctx context.Context, given MoneyGiven) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if given.EarnRate != nil {
		if _, err := s.Do(ctx, shop.Request{Command: &shop.SetEarnRate{BasisPoints: *given.EarnRate}}); err != nil {
			return err
		}
		if err := s.catchUp(ctx); err != nil {
			return err
		}
	}
	if given.Currency == nil {
		return nil
	}
	asked := time.Now()
	row, err := s.engine.ledger.SetCurrency(ctx, s.Row().Ref, *given.Currency)
	s.tracker.SawRow(row, asked)
	return err
}
