package store

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/redis/rueidis"

	"till/shop"
	"till/shop/event"
)

// An Anchor is what Redis knows of a shop beyond any one epoch.
type Anchor struct {
	// Epochs lists those that have keys, in ascending order.
	Epochs []int64
	// Mark is the newest position that Redis was told is committed, or zero.
	Mark shop.Position
	// Shops has the number of the shop that each epoch is of, and MarkShop the mark's. Zero is unknown.
	Shops    map[int64]int32
	MarkShop int32

	ledger string // Empty until one has claimed the shop.
}

// Keyspaces names every key that the anchor's epochs may have.
func (a Anchor) Keyspaces(shopID string) (spaces []Keyspace) {
	for _, epoch := range a.Epochs {
		spaces = append(spaces, WholeKeyspace(shopID, epoch))
	}
	return spaces
}

// Anchor reads a shop's anchor.
func (s *Store) Anchor(ctx context.Context, shopID string) (anchor Anchor, err error) {
	if err := s.gather(ctx, shopID); err != nil {
		return anchor, err
	}
	message, err := s.do(ctx, s.client.B().Hgetall().Key(shopPrefix(shopID)+anchorName).Build())
	if err != nil {
		return anchor, err
	}
	anchor.Shops = map[int64]int32{}
	fields, err := message.AsStrMap()
	for field, value := range fields {
		if field == "mark" {
			var mark struct {
				shop.Position
				Shop int32 `json:"shop"`
			}
			err = json.Unmarshal([]byte(value), &mark)
			anchor.Mark, anchor.MarkShop = mark.Position, mark.Shop
		} else if field == ledgerField {
			anchor.ledger = value
		} else if epoch, err := strconv.ParseInt(field, 10, 64); err == nil {
			number, _ := strconv.ParseInt(value, 10, 32)
			anchor.Epochs, anchor.Shops[epoch] = append(anchor.Epochs, epoch), int32(number)
		}
	}
	slices.Sort(anchor.Epochs)
	return anchor, err
}

// Seal makes an epoch refuse all further commands, and returns where it ended: zero if its
// head is lost. It works when Redis is out of memory.
func (s *Store) Seal(ctx context.Context, space Keyspace) (shop.Position, error) {
	message, err := s.run(ctx, sealScript, space.chainKeys(), strconv.FormatInt(space.Epoch, 10))
	if err != nil {
		return shop.Position{}, err
	}
	text, err := message.ToString()
	if err != nil {
		return shop.Position{}, err
	}
	head, _ := decodeHead(text)
	return head.Position, nil
}

// Discard removes the keys of a keyspace. Whatever is left in its outbox must be saved first.
func (s *Store) Discard(ctx context.Context, space Keyspace) error {
	// One key at a time, since a slot move refuses a command that names both present and absent keys.
	var commands rueidis.Commands
	for place, key := range space.keys {
		if place != anchorKey {
			commands = append(commands, s.client.B().Unlink().Key(key).Build())
		}
	}
	for _, name := range s.predecessors.KeyNames {
		commands = append(commands, s.client.B().Unlink().Key(space.prefix+name).Build())
	}
	for _, result := range s.client.DoMulti(ctx, commands...) {
		if err := result.Error(); err != nil {
			return classify(err)
		}
	}
	_, err := s.do(ctx, s.client.B().Hdel().Key(space.keys[anchorKey]).Field(strconv.FormatInt(space.Epoch, 10)).Build())
	return err
}

// Forget removes every key of a shop that has been deleted, unless they are another ledger's.
func (s *Store) Forget(ctx context.Context, shopID string) error {
	anchor, err := s.Anchor(ctx, shopID)
	if err != nil || anchor.ledger != "" && anchor.ledger != s.ledger() {
		return err
	}
	for _, space := range anchor.Keyspaces(shopID) {
		if err := s.Discard(ctx, space); err != nil {
			return err
		}
	}
	_, err = s.do(ctx, s.client.B().Unlink().Key(shopPrefix(shopID)+anchorName).Build())
	return err
}

// ErrLoadRefused means that Redis has lost part of a load, or that a later one has begun.
var ErrLoadRefused = errors.New("the load was interrupted in Redis")

// LoadChunk is the Size of effects at which to pack it. Twice that is still safe.
const LoadChunk = 2000

// A Load fills a new epoch. After any error it must be given up, along with its epoch.
type Load interface {
	// PackState readies a part of a snapshot, but for its queues. Packing may run while a chunk is added.
	PackState(part *event.Effects) Chunk
	// PackMembers readies some members of a snapshot's queues. Redis takes a long queue fastest in its
	// own order, since each member then goes beside the last.
	PackMembers(members []shop.Member) Chunk
	// PackChanges readies the effects of some events, which follow what has been loaded.
	PackChanges(changes *event.Effects) Chunk
	// Open lets the epoch decide. What was loaded must be the shop's state at the given head.
	Open(ctx context.Context, head shop.Head) error
}

// A Chunk is some state that is ready to be added to its load.
type Chunk struct {
	Records int
	Add     func(context.Context) error
}

type load struct {
	store  *Store
	space  Keyspace
	period int64
	chunks int
}

// Begin creates an epoch's keys, for the day and period of the given head.
func (s *Store) Begin(ctx context.Context, space Keyspace, head shop.Head) (Load, error) {
	l := &load{store: s, space: space, period: head.Period}
	encoded, err := s.encodeHead(space, head, "loading")
	if err != nil {
		return nil, err
	}
	return l, l.run(ctx, beginScript, encoded)
}

func (l *load) add(ctx context.Context, packed string) error {
	err := l.run(ctx, loadScript, strconv.Itoa(l.chunks), packed)
	l.chunks++
	return err
}

// Open is part of Load.
func (l *load) Open(ctx context.Context, head shop.Head) error {
	rate := event.NewEffects() // No event has it.
	rate.Definitions[shop.Earning] = shop.EarningAt(head.EarnRate)
	if err := l.PackChanges(rate).Add(ctx); err != nil {
		return err
	}
	encoded, err := l.store.encodeHead(l.space, head, "open")
	if err != nil {
		return err
	}
	return l.run(ctx, openScript, strconv.Itoa(l.chunks), encoded)
}

func (l *load) run(ctx context.Context, script *rueidis.Lua, args ...string) error {
	message, err := l.store.run(ctx, script, l.space.keys, args...)
	if verdict, _ := message.ToString(); err == nil && verdict != "done" {
		return ErrLoadRefused
	}
	return err
}
