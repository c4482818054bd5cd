package main

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/rueidis"

	"till/internal/service/tilltest"
)

func connectPostgres(ctx context.Context, address string) error {
	connection, err := pgx.Connect(ctx, address)
	if err != nil {
		return err
	}
	return connection.Close(ctx)
}

func connectRedis(ctx context.Context, address string) error {
	client, err := rueidis.NewClient(rueidis.MustParseURL(address))
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Do(ctx, client.B().Ping().Build()).Error()
}

// wantProtectedStores requires that the printed URLs work, but not without their passwords.
func wantProtectedStores(t *testing.T, banner, dir string) {
	t.Helper()
	for scheme, connect := range map[string]func(context.Context, string) error{"redis": connectRedis, "postgres": connectPostgres} {
		address, err := url.Parse(find(t, `(`+scheme+`://[^\s;]+)`, banner))
		tilltest.Must(t, err)
		tilltest.Must(t, connect(t.Context(), address.String()))
		for _, address.User = range []*url.Userinfo{url.User(address.User.Username()), url.UserPassword(address.User.Username(), "till")} {
			if connect(t.Context(), address.String()) == nil {
				t.Errorf("%s lets anybody in", address)
			}
		}
		if info, err := os.Stat(filepath.Join(dir, scheme)); err != nil || info.Mode()&fs.ModePerm != 0o700 {
			t.Errorf("the folder of %s: %v, %v", scheme, info.Mode(), err)
		}
	}
	if key := find(t, `TILL_ADMIN_KEY=(\S+)`, banner); len(key) < 24 {
		t.Errorf("the admin key has %d bytes", len(key))
	}
}

func TestDevOpensAndProtectsTheFolderOfTheRelease(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "data")
	old, stop := startDev(t, tilltest.ReleasedBinary(t), dir)
	order := find(t, `"id":"([^"]+)"`, shell(t, find(t, `(curl .*)`, old)))
	stop()

	banner, stop := startDev(t, tilltest.Binary(t), dir)
	defer stop()
	wantProtectedStores(t, banner, dir)
	read := fmt.Sprintf(`curl %s/v1/shops/cafe/orders/%s -H "Authorization: Bearer %s"`,
		find(t, `TILL_URL=(\S+)`, banner), order, find(t, `TILL_ADMIN_KEY=(\S+)`, old))
	if got := shell(t, read); !strings.Contains(got, `"status":"confirmed"`) {
		t.Errorf("the release's order is now %s", got)
	}
}

func TestDevProtectsANewFolder(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "data")
	banner, stop := startDev(t, tilltest.Binary(t), dir)
	defer stop()
	wantProtectedStores(t, banner, dir)
}
