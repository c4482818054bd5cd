package ledger

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// A Waitlist is one as it stands. Its Draw is nil if it has had none.
type Waitlist struct {
	Name           string
	Waiting, Turns int64
	Draw           *shop.Draw
	Entries        int64
	clock          shop.Instant // The shop's.
}

// DrawIsOpen reports whether it has a draw whose entries may still change.
func (w Waitlist) DrawIsOpen() bool { return w.Draw != nil && w.clock < w.Draw.ClosesAt }

// Waitlists returns those after a name that have waiting orders or a draw, without the draws.
func (l *Ledger) Waitlists(ctx context.Context, number int32, after string, limit int) ([]Waitlist, error) {
	return pg.Collect(ctx, l.pools.Reads, func(row pgx.Row) (list Waitlist, err error) {
		err = row.Scan(&list.Name, &list.Waiting, &list.Turns)
		return list, err
	}, sqlFile("waitlists"), number, after, limit)
}

// Waitlist returns one, with its latest draw or the one that has a commitment. It is not found if it has no
// such draw, or if no item or order has ever named it.
func (l *Ledger) Waitlist(ctx context.Context, number int32, name string, commitment shop.Bytes) (Waitlist, error) {
	// The clock comes first, since all that is read after it has every event up to it.
	row, err := l.ShopByNumber(ctx, number)
	if err != nil {
		return Waitlist{}, err
	}
	list, topics := Waitlist{Name: name, clock: row.Head.Clock}, []shop.Topic{shop.DrawTopic.Of(name), shop.PastDraw(name, commitment)}
	defined, counts, err := l.Reading(number)(ctx, topics, []account.Name{account.Length.Of(name), account.ListTurns.Of(name)})
	if err != nil {
		return list, err
	}
	for _, each := range defined {
		if draw, _ := each.Value.(*shop.Draw); draw != nil && (commitment == "" || draw.Commitment() == commitment) {
			list.Draw = draw
		}
	}
	switch list.Waiting, list.Turns = counts[0], counts[1]; {
	case list.Draw != nil:
		if _, counts, err = l.Reading(number)(ctx, nil, []account.Name{account.Entries.Of(list.Draw.Commitment().String())}); err == nil {
			list.Entries = counts[0]
		}
		return list, err
	case commitment != "":
		return list, ErrNotFound
	case list.Waiting+list.Turns > 0:
		return list, nil
	}
	named, err := pg.Collect(ctx, l.pools.Reads, pg.Scalar[bool], sqlFile("waitlist_is_named"), number, name)
	if err == nil && !slices.Contains(named, true) {
		err = ErrNotFound
	}
	return list, err
}

// Standings finds how some orders with tickets are doing. That of one which the ledger lacks is zero.
func (l *Ledger) Standings(ctx context.Context, number int32, tickets []shop.Ticket) ([]shop.Standing, error) {
	orders, places, err := l.Places(ctx, number, tickets)
	if err != nil {
		return nil, err
	}
	return post.Standings(ctx, l.Reading(number), orders, places)
}

// DrawnEntries returns those of a draw that has closed which come after one, or from the first.
func (l *Ledger) DrawnEntries(ctx context.Context, number int32, draw *shop.Draw, after shop.Bytes, limit int) ([]shop.Bytes, error) {
	var lot int64
	if after != "" {
		lot = shop.DrawnRank(draw.Seed(), after)
	}
	return pg.Collect(ctx, l.pools.Reads, func(row pgx.Row) (shop.Bytes, error) {
		entry, err := pg.Scalar[uuid.UUID](row)
		return shop.Bytes(entry[:]), err
	}, sqlFile("drawn_entries"), number, drawNumber(draw.Commitment()), lot, []byte(draw.Seed()), []byte(after), limit)
}

// Crowds sums a shop's waitlists.
type Crowds struct{ Waiting, Turns int64 }

// Crowds returns those of each shop that has had any, by its id.
func (l *Ledger) Crowds(ctx context.Context) (map[string]Crowds, error) {
	all := map[string]Crowds{}
	err := l.pools.Reads.Query(ctx, pg.EachRow(func(row pgx.Row) error {
		var (
			id     string
			crowds Crowds
		)
		err := row.Scan(&id, &crowds.Waiting, &crowds.Turns)
		all[id] = crowds
		return err
	}), `
		SELECT (SELECT id FROM till.shops WHERE number = shop), sum(orders)::bigint, coalesce(sum(turns), 0)::bigint
		FROM till.waitlists LEFT JOIN till.waitlist_turns USING (shop, name) GROUP BY shop`)
	return all, err
}
