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
	"till/ledger/trail"
	"till/shop"
	"till/shop/plan"
)

// MoneyGiven has those of a shop's ledger.Money that a request names.
type MoneyGiven struct {
	EarnRate *int64
	Currency *string
	Decimals *int
}

// orDefaults returns the settings of a new shop.
func (m MoneyGiven) orDefaults() ledger.Money {
	money := ledger.Money{EarnRate: *cmp.Or(m.EarnRate, new(int64)), Currency: m.Currency}
	if m.Currency != nil {
		money.Decimals = cmp.Or(m.Decimals, shop.MinorUnit(*m.Currency))
	}
	return money
}

func (m MoneyGiven) differsFrom(money ledger.Money) bool {
	return differs(m.EarnRate, &money.EarnRate) || differs(m.Currency, money.Currency) || differs(m.Decimals, money.Decimals)
}

func differs[T comparable](given, stored *T) bool {
	return given != nil && (stored == nil || *stored != *given)
}

// CreateShop creates a shop, or returns the one that exists with the same settings. With no
// durability, a new shop gets the default, and one that exists may have either.
func (e *Engine) CreateShop(ctx context.Context, id string, settings shop.Settings, given MoneyGiven) (s *Shop, created bool, err error) {
	calendar, err := shop.NewCalendar(settings.TimeZone, settings.DayStartsAt)
	if err != nil {
		return nil, false, err
	}
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	asked, now := time.Now(), e.config.Now()
	ifNew := settings
	ifNew.Durability = cmp.Or(settings.Durability, shop.DefaultSettings().Durability)
	row, created, err := e.ledger.CreateShop(ctx, id, ifNew, given.orDefaults(), shop.InstantOf(now), calendar.Day(now), recovery.Lease)
	if errors.Is(err, ledger.ErrBeingDeleted) {
		return nil, false, &shop.Refusal{Code: shop.InUse, Cause: shop.ShopBeingDeleted}
	}
	if err != nil {
		return nil, false, err
	}
	settings.Durability = cmp.Or(settings.Durability, row.Settings.Durability)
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
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	if given.EarnRate != nil {
		if _, err := s.Do(ctx, plan.Request{Command: &plan.SetEarnRate{BasisPoints: *given.EarnRate}, Actor: trail.OriginOf(ctx).Actor}); err != nil {
			return err
		}
		if err := s.catchUp(ctx); err != nil {
			return err
		}
	}
	if given.Currency == nil && given.Decimals == nil {
		return nil
	}
	asked := time.Now()
	row, err := s.engine.ledger.SetCurrency(ctx, s.Row().Ref, given.Currency, given.Decimals)
	s.tracker.SawRow(row, asked)
	return err
}
