package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestAnImportAsksBeforeHarm(t *testing.T) {
	srv := tilltest.NewStores(t).Serve(t)
	srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/drop", Body: `{"currency": "USD"}`}).Want(201)
	t.Setenv("TILL_URL", srv.URL())
	t.Setenv("TILL_SHOP", "drop")
	t.Setenv("TILL_ADMIN_KEY", tilltest.AdminKey)
	const (
		header   = "sku,name,price,stock,active,limit_per_customer\n"
		blanked  = header + "boot,Boot,90.00,,,"
		delivery = "sku,add\nboot,6"
	)
	for _, step := range []struct{ command, file, input, want, item string }{
		{"items --decimals 2", header + "boot,Boot,95.00,4,no,1", "", "1 created", `{"price": 9500}`},
		{"items --decimals 2 --dry-run", blanked, "", "Change boot: price from 95.00 to 90.00, active from false to true, limit_per_customer from 1 to none\n", `{"price": 9500}`},
		{"items --decimals 2", blanked, "", "These would go on sale (1 row)", `{"price": 9500, "active": false}`},
		{"items --decimals 2", blanked, "y\n", "1 updated", `{"price": 9000, "active": true}`},
		{"stock", delivery, "", "1 adjusted", `{"available": 10}`},
		{"stock", delivery, "n\n", "The file was applied before", `{"available": 10}`},
		{"stock --yes", delivery, "", "1 adjusted", `{"available": 16}`},
	} {
		file := filepath.Join(t.TempDir(), "file.csv")
		tilltest.Must(t, os.WriteFile(file, []byte(step.file), 0o600))
		if got := typed(t, step.input, append(strings.Fields("import "+step.command), file)...); !strings.Contains(got, step.want) {
			t.Errorf("till import %s printed %q, want %q", step.command, got, step.want)
		}
		srv.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/drop/items/boot"}).Want(200, step.item)
	}
}
