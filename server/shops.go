package server

import (
	"cmp"
	"errors"
	"regexp"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/internal/engine/supervisor"
	"till/ledger"
	"till/shop"
)

const maxRetentionHours = 8760

type shopBody struct {
	ID string `json:"id"`
	shop.Settings
	ledger.Money
	Status statusBody `json:"status"`
}

type statusBody struct {
	Selling   bool         `json:"selling"`
	Reason    *string      `json:"reason"`
	DecidedBy shop.Decider `json:"decided_by"`
	Epoch     int64        `json:"epoch"`
	Seq       int64        `json:"seq"`
	OutboxLag int64        `json:"outbox_lag"`
	Orphans   int64        `json:"orphans"`
	Halted    bool         `json:"halted"`
}

func shopBodyOf(s engine.Status) shopBody {
	return shopBody{s.ID, s.Settings, s.Money, statusBody{s.Selling, s.Reason, s.DecidedBy, s.Epoch, s.Seq, s.OutboxLag, s.Orphans, s.Halted}}
}

// changeableSettings are those that PATCH takes.
type changeableSettings struct {
	Durability       *shop.Durability `json:"durability"`
	RankingDays      *int64           `json:"ranking_days"`
	EarnBasisPoints  *int64           `json:"earn_basis_points"`
	Currency         *string          `json:"currency"`
	CurrencyDecimals *int64           `json:"currency_decimals"`
}

var currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

func (b *changeableSettings) checkMoney(c *call) engine.MoneyGiven {
	c.require(b.Currency == nil || currencyCode.MatchString(*b.Currency), "currency", "must be an ISO 4217 code, such as EUR")
	given := engine.MoneyGiven{EarnRate: c.optionalNumber("earn_basis_points", b.EarnBasisPoints, 0, shop.MaxBasisPoints), Currency: b.Currency}
	if decimals := c.optionalNumber("currency_decimals", b.CurrencyDecimals, 0, shop.MaxCurrencyDecimals); decimals != nil {
		given.Decimals = new(int(*decimals))
	}
	return given
}

// requireCurrency refuses decimals for a shop that neither has a currency nor is given one.
func requireCurrency(c *call, given engine.MoneyGiven, current *string) {
	c.require(given.Decimals == nil || cmp.Or(given.Currency, current) != nil, "currency_decimals", "needs a currency")
}

func (b *changeableSettings) check(c *call) func(*shop.Settings) {
	durability := oneOf(c, "durability", b.Durability, shop.Async, shop.Sync)
	rankingDays := int(c.numberOr(0, "ranking_days", b.RankingDays, 1, shop.MaxRankingDays))
	return func(settings *shop.Settings) {
		settings.Durability, settings.RankingDays = cmp.Or(durability, settings.Durability), cmp.Or(rankingDays, settings.RankingDays)
	}
}

func (s *Server) createShop(c *call) error {
	var body struct {
		changeableSettings
		TimeZone          *string        `json:"time_zone"`
		DayStartsAt       shop.TimeOfDay `json:"day_starts_at"`
		KeyRetentionHours *int64         `json:"key_retention_hours"`
	}
	id, settings := c.shopID(), shop.DefaultSettings()
	settings.Durability = "" // It counts only if given.
	c.decode(&body)
	body.check(c)(&settings)
	money := body.checkMoney(c)
	if c.ok() && money.Decimals != nil && money.Currency == nil {
		current, err := s.currencyOf(c, id)
		if err != nil {
			return err
		}
		requireCurrency(c, money, current)
	}
	settings.TimeZone, settings.DayStartsAt = *cmp.Or(body.TimeZone, &settings.TimeZone), body.DayStartsAt
	settings.KeyRetentionHours = int(c.numberOr(int64(settings.KeyRetentionHours), "key_retention_hours", body.KeyRetentionHours, 1, maxRetentionHours))
	_, err := shop.NewCalendar(settings.TimeZone, settings.DayStartsAt)
	if c.require(err == nil, "time_zone", "must be the name of a time zone, such as UTC or Asia/Seoul"); !c.ok() {
		return c.invalid
	}
	made, created, err := s.Engine.CreateShop(c.ctx, id, settings, money)
	if err != nil {
		return err
	}
	return c.reply(createdOrOK(created), shopBodyOf(made.LastStatus()))
}

// currencyOf returns that of a shop which may not exist.
func (s *Server) currencyOf(c *call, id string) (*string, error) {
	found, err := s.Engine.Shop(c.ctx, id)
	if refusal, refused := errors.AsType[*shop.Refusal](err); refused && refusal.Code == shop.ShopNotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return found.Status(c.ctx).Money.Currency, nil
}

func (s *Server) changeShop(c *call) error {
	var body struct {
		changeableSettings
		TimeZone          any `json:"time_zone"`
		DayStartsAt       any `json:"day_starts_at"`
		KeyRetentionHours any `json:"key_retention_hours"`
	}
	c.decode(&body)
	const fixed = "is fixed when the shop is created, and cannot be changed"
	c.require(body.TimeZone == nil, "time_zone", fixed)
	c.require(body.DayStartsAt == nil, "day_starts_at", fixed)
	c.require(body.KeyRetentionHours == nil, "key_retention_hours", fixed)
	change, money := body.check(c), body.checkMoney(c)
	if !c.ok() {
		return c.invalid
	}
	status := c.shop.Status(c.ctx)
	if requireCurrency(c, money, status.Money.Currency); !c.ok() {
		return c.invalid
	}
	changed := status.Settings
	if change(&changed); changed != status.Settings {
		if err := c.shop.Rebuild(c.ctx, supervisor.Rebuild{Change: change}); err != nil {
			return err
		}
	}
	if err := c.shop.ChangeMoney(c.ctx, money); err != nil {
		return err
	}
	return s.getShop(c)
}

func (s *Server) deleteShop(c *call) error {
	id, confirm := c.shopID(), c.query("confirm")
	if c.require(confirm != nil && *confirm == id, "confirm", "must be the shop's id"); !c.ok() {
		return c.invalid
	}
	if err := c.shop.Delete(c.ctx); err != nil {
		return err
	}
	s.Log.Info("shop deleted", "shop", id, "request_id", c.requestID())
	_ = s.Keys.CatchUp(c.ctx) // Otherwise its keys are refused within a second, and meanwhile find no shop.
	c.http.SetStatusCode(fasthttp.StatusNoContent)
	return nil
}

func (*Server) getShop(c *call) error {
	status := c.shop.Status(c.ctx)
	if status.Gone {
		return &shop.Refusal{Code: shop.ShopNotFound}
	}
	return c.replyRead(status.DecidedBy == shop.ByNone, shopBodyOf(status))
}

func (s *Server) listShops(c *call) error {
	after, limit := c.cursor(), c.limit(defaultLimit)
	if !c.ok() {
		return c.invalid
	}
	shops, err := s.visibleShops(c, after, limit+1)
	if err != nil {
		return err
	}
	bodies := make([]shopBody, len(shops))
	for i, each := range shops {
		bodies[i] = shopBodyOf(each.LastStatus())
	}
	return c.reply(fasthttp.StatusOK, pageOf(bodies, limit, func(b shopBody) string { return b.ID }))
}

func (s *Server) visibleShops(c *call, after string, limit int) ([]*engine.Shop, error) {
	if c.onlyShop() == "" {
		return s.Engine.Shops(c.ctx, after, limit)
	}
	own, err := s.Engine.Shop(c.ctx, c.onlyShop())
	if err != nil || c.onlyShop() <= after {
		return nil, err
	}
	return []*engine.Shop{own}, nil
}
