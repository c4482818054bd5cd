package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestImportExportAndStatus(t *testing.T) {
	stores := tilltest.NewStores(t)
	srv := stores.Serve(t)
	srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/cafe", Body: `{"durability": "async"}`}).Want(201)
	t.Setenv("TILL_URL", srv.URL())
	t.Setenv("TILL_SHOP", "cafe")
	t.Setenv("TILL_ADMIN_KEY", srv.Call(t, tilltest.Request{Method: "POST", Path: "/v1/shops/cafe/keys", Body: `{"scope": "manage"}`}).Text("secret"))
	file := filepath.Join(t.TempDir(), "menu.csv")
	tilltest.Must(t, os.WriteFile(file, []byte("SKU;Name;Price;Note\ntea;\xb3\xec\xc2\xf7;4.500;\n"), 0o600))
	other := filepath.Join(t.TempDir(), "other.csv")
	tilltest.Must(t, os.WriteFile(other, []byte("Ref,Count,Amount off\ntea,12,1.5\n"), 0o600))
	run := func(args ...string) string { return typed(t, "", args...) }
	for _, step := range []struct {
		args []string
		want string
	}{
		{[]string{"import", "items", file, "--encoding", "euc-kr", "--dry-run"}, "Ignoring the columns [\"Note\"].\nCreate tea: name 녹차, price 4500, active true, limit_group tea\nDry run: 1 to create, 0 to update, 0 unchanged.\n"},
		{[]string{"import", "items", file, "--encoding", "euc-kr"}, "Saved 1 of 1 items.\n1 created, 0 updated, 0 unchanged.\n"},
		{[]string{"export", "items", "--separator", "tab"}, "\r\ntea\t녹차\t4500\t"},
		{[]string{"import", "stock", other, "--absent", "add", "--column", "sku=Ref", "--dry-run"}, "Dry run: 1 to set to a count, 0 to add to.\n"},
		{[]string{"import", "stock", other, "--absent", "add", "--column", "sku=Ref"}, "1 adjusted, 0 already done.\n"},
		{[]string{"import", "stock", other, "--resume", ""}, "must not be empty"},
		{[]string{"import", "coupons", other, "--absent", "all", "--column", "code=Ref", "--decimals", "2"}, "Saved 1 of 1 coupons.\n1 created"},
		{[]string{"export", "refunds"}, "seq,date,at,order_id,"},
		{[]string{"export", "sales", "--from", "March"}, "failed: from must be a date"},
		{[]string{"export", "customers"}, "failed: unknown command"},
		{[]string{"trail"}, `"actor":"admin","action":"key.created","shop":"cafe"`},
		{[]string{"status"}, "Redis is up. Postgres is up."},
	} {
		if got := run(step.args...); !strings.Contains(got, step.want) {
			t.Errorf("till %s printed %q, want %q", step.args, got, step.want)
		}
	}
	stores.Redis.Kill()
	tilltest.Eventually(t, "till status fails", func() bool { return strings.Contains(run("status"), "failed: Redis is down; not selling: cafe") })
}
