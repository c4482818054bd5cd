// Package backend is what a running shop needs of its two stores. Packages store and ledger are the real
// ones, and say what each call does. The simulation has its own.
package backend

import (
	"context"
	"time"

	"github.com/google/uuid"

	"till/ledger"
	"till/ledger/record"
	"till/lua/store"
	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// Redis is a *store.Store.
type Redis interface {
	// Deciding, and the outbox.
	Decide(ctx context.Context, space store.Keyspace, call store.Call) (post.Step, store.PackedEntry, error)
	Look(space store.Keyspace, patience time.Duration) store.Reader
	Probe(ctx context.Context, spaces ...store.Keyspace) []store.Probe
	Standings(ctx context.Context, space store.Keyspace, tickets []shop.Ticket) ([]shop.Standing, store.Head, error)
	Outbox(ctx context.Context, space store.Keyspace, after int64) ([]store.PackedEntry, error)
	Trim(ctx context.Context, space store.Keyspace, committed shop.Position) (empty bool, err error)

	// Recovering.
	SetLedger(identity string)
	Anchor(ctx context.Context, shopID string) (store.Anchor, error)
	CheckOwner(ctx context.Context, anchor store.Anchor, current store.Keyspace) error
	Claim(ctx context.Context, shopID string, force bool) error
	Seal(ctx context.Context, space store.Keyspace) (shop.Position, error)
	Discard(ctx context.Context, space store.Keyspace) error
	Begin(ctx context.Context, space store.Keyspace, head shop.Head) (store.Load, error)

	// Watching.
	Ping(ctx context.Context) error
	Vitals(ctx context.Context) (vitals store.Vitals, known bool)
	TryWrites(ctx context.Context, spaces []store.Keyspace) []string
	FsyncGap(ctx context.Context) string
	Board

	RedisExtras
}

// A Ledger is a *ledger.Ledger.
type Ledger interface {
	// The shops' rows.
	CreateShop(
		ctx context.Context, id string, settings shop.Settings, money ledger.Money, now shop.Instant, today shop.Day, lease time.Duration,
	) (row ledger.ShopRow, created bool, err error)
	Shop(ctx context.Context, ref shop.Ref) (ledger.ShopRow, error)
	ShopForReader(ctx context.Context, ref shop.Ref) (ledger.ShopRow, error)
	ShopByNumber(ctx context.Context, number int32) (ledger.ShopRow, error)
	ShopsByID(ctx context.Context, ids []string) ([]ledger.ShopRow, error)

	// The chain.
	Append(ctx context.Context, ref shop.Ref, offer ledger.Offer) (ledger.ShopRow, []*event.Entry, error)
	Decide(
		ctx context.Context, ref shop.Ref, committed shop.Position, requests int, plan func(ledger.View) (*post.Batch, error),
	) (ledger.ShopRow, post.Step, error)
	Committed(ctx context.Context, number int32, positions ...shop.Position) (map[string]bool, error)
	KeepOrphans(ctx context.Context, ref shop.Ref, entries []*event.Entry) (ledger.ShopRow, error)

	// Recovering.
	Fence(ctx context.Context, from ledger.ShopRow, epoch int64, settings shop.Settings, lease time.Duration, asked *ledger.Rebuild) (ledger.ShopRow, error)
	Lease(ctx context.Context, fenced ledger.ShopRow, lease time.Duration) error
	View(ctx context.Context, ref shop.Ref, work func(ledger.View) error) error
	HandBack(ctx context.Context, fenced ledger.ShopRow, open func(ledger.View) error) (ledger.ShopRow, error)
	Halt(ctx context.Context, ref shop.Ref, lostEpoch int64) (ledger.ShopRow, error)

	// What Redis does not keep, or cannot be asked.
	EventsByKey(ctx context.Context, number int32, digests ...shop.Digest) ([]*event.Event, error)
	FeedEvents(ctx context.Context, number int32, history string, after int64, limit int) ([]record.FeedEvent, error)
	Order(ctx context.Context, number int32, id uuid.UUID) (*post.OrderRead, error)
	Item(ctx context.Context, number int32, sku string) (*shop.Item, error)
	Points(ctx context.Context, number int32, customer string) (int64, error)
	Standings(ctx context.Context, number int32, tickets []shop.Ticket) ([]shop.Standing, error)
	HoldsEndingBy(ctx context.Context, number int32, at shop.Instant, visit func([]*shop.Order) error) error

	// Refilling the locations.
	Refill(ctx context.Context, number int32) (*shop.Refill, error)
	LowStocks(ctx context.Context, number int32, after string, limit int) (low []string, last string, err error)

	// Erasing.
	Customer(ctx context.Context, number int32, customer string) (*post.CustomerRead, error)
	HasErasure(ctx context.Context, number int32, alias string) (bool, error)
	UnfinishedErasure(ctx context.Context, number int32, customer string) (string, error)
	FoundStranger(ctx context.Context, number int32, customer string, key shop.Key) (bool, error)
	EraseStranger(ctx context.Context, ref shop.Ref, customer, alias string, key shop.Key, now shop.Instant) error
	FinishErasures(ctx context.Context, number int32, redisDecides bool, rest func()) error

	// Watching.
	Survey(ctx context.Context) (ledger.Survey, error)
	Upkeep(ctx context.Context, numbers []int32, now shop.Instant) ([]ledger.Upkeep, error)
	TakePulses(ctx context.Context, awake map[int32]time.Time) (map[int32]ledger.Pulse, error)
	Locks(ctx context.Context) ([]ledger.Lock, error)
	Board

	LedgerExtras
}

// A Board is a store in which servers leave notes for each other.
type Board interface {
	Note(ctx context.Context, name string) (string, error)
	LeaveNote(ctx context.Context, name, note string) error
}

// RedisExtras are for lists and for deleting, which are not simulated.
type RedisExtras interface {
	Items(ctx context.Context, space store.Keyspace, page shop.ItemPage) ([]shop.Item, store.Head, error)
	Ranking(ctx context.Context, space store.Keyspace, rolling bool, limit int) ([]shop.BestSeller, store.Head, error)
	Forget(ctx context.Context, shopID string) error
	RewriteAOF(ctx context.Context) error
}

// LedgerExtras are for the same, for the currency, and for folding.
type LedgerExtras interface {
	Shops(ctx context.Context, after string, limit int) ([]ledger.ShopRow, error)
	Items(ctx context.Context, number int32, page shop.ItemPage) ([]shop.Item, error)
	Ranking(ctx context.Context, number int32, asked shop.RankingPage) ([]shop.BestSeller, error)
	Reading(number int32) post.Read
	MarkDeleted(ctx context.Context, from ledger.ShopRow) error
	WasDeleted(ctx context.Context, ref shop.Ref) (bool, error)
	ClaimPurge(ctx context.Context) (shop.Ref, error)
	Purge(ctx context.Context, ref shop.Ref, rest func()) error
	NoteAOFRewrite(ctx context.Context) error
	Fold(ctx context.Context, ref shop.Ref) error
	SetCurrency(ctx context.Context, ref shop.Ref, currency *string, decimals *int) (ledger.ShopRow, error)
}
