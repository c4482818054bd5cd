package ledger_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/internal/service/tilltest"
	"till/ledger"
	"till/ledger/keys"
	"till/shop"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/shoptest"
)

// asRole returns the stores as a new role sees them, which owns the database and is no superuser.
func asRole(t *testing.T, stores *tilltest.Stores, defaults ...string) *tilltest.Stores {
	role := stores.Database
	stores.SQL(t, "CREATE ROLE "+role+" LOGIN")
	stores.SQL(t, "ALTER DATABASE "+stores.Database+" OWNER TO "+role)
	for _, setting := range defaults {
		stores.SQL(t, "ALTER ROLE "+role+" SET "+setting)
	}
	limited := *stores
	limited.PostgresURL += "&user=" + role
	return &limited
}

// Each server stops after another byte of the same append, with its connection left open.
func TestAServerThatStopsAnywhereDoesNotKeepTheLock(t *testing.T) {
	t.Parallel()
	const servers = 24
	stores := asRole(t, tilltest.NewStores(t))
	healthy := open(t, &tilltest.Stores{PostgresURL: stores.PostgresURL + "&pool_max_conns=30"})
	var all sync.WaitGroup
	for i := range int64(servers) {
		link := tilltest.Forward(t, stores.Postgres.Addr())
		far := open(t, &tilltest.Stores{PostgresURL: strings.Replace(stores.PostgresURL, stores.Postgres.Addr(), link.Addr(), 1)})
		b := openShop(t, far, fmt.Sprintf("shop%02d", i))
		sales := func() *event.Entry {
			return b.entry(buy("ana", shop.External), buy("ben", shop.External), buy("cy", shop.External), buy("di", shop.External))
		}
		b.wantAppend(nil, 2, b.entry(shoe(100)), sales())
		before := link.Sent()
		b.wantAppend(nil, 3, sales())
		link.FreezeAfter((link.Sent() - before) * (i + 1) / (servers + 1))

		offer := ledger.OfferOf(sales())
		go func() { _, _, _ = far.Append(t.Context(), b.row.Ref, offer) }() // It ends with the test.
		tilltest.Eventually(t, "the server has stopped", link.Frozen)
		all.Go(func() {
			// An append gives up on a lock after 8 s.
			if row, _, err := healthy.Append(t.Context(), b.row.Ref, offer); err != nil || row.Head.Entry != 4 {
				t.Errorf("%s is at entry %d: %v", b.row.ID, row.Head.Entry, err)
			}
		})
	}
	all.Wait()
}

// A deployment that rotates its logins has each of them switch to the role that owns the tables.
func TestAStoppedServerLosesItsLockUnderASwitchedRole(t *testing.T) {
	t.Parallel()
	var all sync.WaitGroup
	defer all.Wait()
	for healthyLogin, rights := range map[string]string{"app": "", "next": ", pg_read_all_stats, pg_signal_backend"} {
		stores := tilltest.NewStores(t)
		owner := stores.Database
		asRole(t, stores)
		for _, login := range []string{"app", "next"} {
			stores.SQL(t, "CREATE ROLE "+owner+login+" LOGIN IN ROLE "+owner+rights)
			stores.SQL(t, "ALTER ROLE "+owner+login+" SET role "+owner)
		}
		b := openShop(t, open(t, &tilltest.Stores{PostgresURL: stores.PostgresURL + "&user=" + owner + healthyLogin}), "shop")

		stopped, err := pgx.Connect(t.Context(), stores.PostgresURL+"&application_name=till&user="+owner+"app")
		must(t, err)
		t.Cleanup(func() { stopped.Close(context.Background()) })
		_, err = stopped.Exec(t.Context(), `BEGIN; SELECT FROM till.shops FOR UPDATE`)
		must(t, err)

		offer := ledger.OfferOf(b.entry(shoe(1)))
		all.Go(func() {
			if _, appended, err := b.Append(t.Context(), b.row.Ref, offer); len(appended) != 1 {
				t.Errorf("as %s: %v", healthyLogin, err)
			}
		})
	}
}

func TestTheConnectionsThatWorkAreKeptWhenPostgresGivesNoMore(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	l := open(t, asRole(t, stores))
	books := make([]*book, 20)
	for i := range books {
		books[i] = openShop(t, l, fmt.Sprint("shop", i))
	}
	stores.SQL(t, "ALTER ROLE "+stores.Database+" CONNECTION LIMIT 0")

	var all sync.WaitGroup
	for _, b := range books {
		all.Go(func() {
			for range 5 {
				commands := []plan.Command{shoe(1000)}
				for range 70 { // Too many to share a transaction with other shops.
					commands = append(commands, buy("ana", shop.External))
				}
				if _, appended, err := l.Append(t.Context(), b.row.Ref, ledger.OfferOf(b.entry(commands...))); len(appended) != 1 {
					t.Errorf("%s: %v", b.row.ID, err)
					return
				}
			}
		})
	}
	all.Wait()
}

// A restart can be over before any connection has been idle for long.
func TestNoConnectionIsLentOncePostgresHasEndedIt(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	b := openShop(t, open(t, stores), "shop")
	for entry := range int64(3) {
		b.wantAppend(nil, entry+1, b.entry(shoe(entry+1)))
		_, err := b.Customer(t.Context(), b.row.Number, "ana")
		must(t, err)
		ended := stores.SQL(t, `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
			WHERE datname = current_database() AND application_name = 'till'`)
		if len(ended) < 2 {
			t.Fatalf("ended %v, want a connection of each pool", ended)
		}
	}
}

func TestARolesDefaultsChangeNothing(t *testing.T) {
	stores := tilltest.NewStores(t)
	l := open(t, asRole(t, stores,
		"default_transaction_isolation = serializable", "statement_timeout = '100ms'", "synchronous_commit = off"))
	stores.SQL(t, `CREATE TABLE public.seen (settings text)`)
	stores.SQL(t, `CREATE FUNCTION public.note() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
		INSERT INTO public.seen VALUES (concat_ws(', ',
			current_setting('transaction_isolation'), current_setting('statement_timeout'), current_setting('synchronous_commit')));
		RETURN NULL;
	END $$`)
	for _, table := range []string{"shops", "records", "keys"} {
		stores.SQL(t, `CREATE TRIGGER note AFTER INSERT OR UPDATE ON till.`+table+` EXECUTE FUNCTION public.note()`)
	}

	b := openShop(t, l, "shop")
	b.wantAppend(nil, 1, b.entry(shoe(1)))
	must(t, l.AddKey(t.Context(), newKey(b.row.Ref)))
	if got, want := fmt.Sprint(stores.SQL(t, `SELECT DISTINCT settings FROM public.seen`)), "[[read committed, 0, on]]"; got != want {
		t.Errorf("till wrote with %s, want %s", got, want)
	}
}

func newKey(owner shop.Ref) keys.Key {
	return keys.Key{ID: uuid.New(), Shop: owner, Scope: "read", Hash: make([]byte, sha256.Size)}
}

func TestAReadOnlyDatabaseIsNotTakenForTheLedger(t *testing.T) {
	stores := tilltest.NewStores(t)
	l := open(t, stores)
	admin, err := pgx.Connect(t.Context(), stores.Postgres.URL())
	must(t, err)
	defer admin.Close(t.Context())
	setReadOnly := func(value string) {
		_, err := admin.Exec(t.Context(), "ALTER DATABASE "+stores.Database+" SET default_transaction_read_only = "+value)
		must(t, err)
	}

	setReadOnly("on")
	if _, err := l.Survey(t.Context()); err == nil || !strings.Contains(err.Error(), "read") {
		t.Fatalf("a survey of a read-only database gave %v", err)
	}
	if _, err := ledger.Open(t.Context(), stores.PostgresURL); err == nil || errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("opening a read-only database gave %v", err)
	}
	setReadOnly("off")
	_, err = l.Survey(t.Context())
	must(t, err)
}

// Postgres refuses to change a published table that has no primary key.
func TestEveryTableCanBePublished(t *testing.T) {
	stores := tilltest.NewStores(t)
	l := open(t, stores)
	stores.SQL(t, `CREATE PUBLICATION everything FOR ALL TABLES`)
	key := newKey(openShop(t, l, "shop").row.Ref)
	must(t, l.AddKey(t.Context(), key))
	_, revokeErr := l.RevokeKey(t.Context(), keys.Revocation{Owner: key.Shop.Number, ID: key.ID})
	must(t, revokeErr)

	keyless := stores.SQL(t, `SELECT relname::text FROM pg_class WHERE relnamespace = 'till'::regnamespace AND relkind = 'r'
		AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)`)
	if len(keyless) > 0 {
		t.Errorf("%v have no primary key", keyless)
	}
}

func TestPurgingLeavesNoRowOfAShopAndAllOfItsNeighbours(t *testing.T) {
	stores := tilltest.NewStores(t)
	l := open(t, stores)
	tables := stores.SQL(t, `SELECT c.relname::text FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
		WHERE c.relnamespace = 'till'::regnamespace AND c.relkind = 'r' AND a.attname = 'shop'`)
	rowsOf := func(b *book) (counts []any) {
		for _, table := range tables {
			counts = append(counts, stores.SQL(t, fmt.Sprint(`SELECT count(*) FROM till.`, table[0], ` WHERE shop = `, b.row.Number))[0][0])
		}
		return counts
	}
	doomed, neighbour, empty := fencedShop(t, l, "doomed"), fencedShop(t, l, "neighbour"), openShop(t, l, "empty")
	for _, b := range []*book{doomed, neighbour} {
		crowd := shoptest.NewCrowd(uint64(b.row.Number), b.model)
		for range 40 {
			b.offer(crowd.Round(), map[string]int{})
		}
	}
	before := rowsOf(neighbour)
	must(t, l.MarkDeleted(t.Context(), doomed.row))
	for _, b := range []*book{doomed, neighbour} { // It must do nothing to a shop that is not marked.
		must(t, l.Purge(t.Context(), b.row.Ref, func() {}))
	}
	if left := rowsOf(doomed); !slices.Equal(left, rowsOf(empty)) {
		t.Errorf("%v have %v rows left", tables, left)
	}
	if after := rowsOf(neighbour); !slices.Equal(before, after) {
		t.Errorf("the neighbour's rows in %v went from %v to %v", tables, before, after)
	}
}
