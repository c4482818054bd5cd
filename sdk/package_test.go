package sdk_test

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"till/client"
	"till/internal/service/tilltest"
	"till/internal/stack"
	"till/sdk/nodetest"
)

func TestThePackedClient(t *testing.T) {
	t.Parallel()
	project, stores := installPackedClient(t), tilltest.NewStores(t)
	servers := []*stack.Till{startProcess(t, stores), startProcess(t, stores)}
	admin := tilltest.NewClient(t, tilltest.AdminKey, servers[0].URL(), servers[1].URL())

	t.Run("places the README's first order", func(t *testing.T) {
		shop := openShop(t, admin, "cafe", "americano", 1)
		nodetest.Run(t, project, []string{"TILL_URL=" + servers[0].URL(), "TILL_ADMIN_KEY=" + tilltest.AdminKey}, "node", "readme-0.js")
		wantSold(t, shop, "americano", 1)
	})
	t.Run("sells each unit once through the death of a server", func(t *testing.T) {
		const units = 20_000
		shop := openShop(t, admin, "sale", "shoe", 2*units) // With more in stock, a doubled order would show.
		told := sellThroughKills(t, project, servers, units)

		booked := map[string]string{}
		for order, err := range shop.Orders(t.Context(), client.OrderQuery{}) {
			tilltest.Must(t, err)
			booked[order.Customer] += order.ID
		}
		if len(told) != units || !maps.Equal(booked, told) {
			t.Errorf("the ledger's %d customers and their orders are not the %d that the program was told of", len(booked), len(told))
		}
		wantSold(t, shop, "shoe", units)
	})
}

// installPackedClient packs a copy of the sources, and compiles a project against the package, outside the checkout.
func installPackedClient(t *testing.T) (project string) {
	nodetest.Build(t, "sdk") // It fills npm's cache, and has the compiler.
	sources, project := t.TempDir(), t.TempDir()
	entries, err := os.ReadDir(clientDir)
	tilltest.Must(t, err)
	for _, entry := range entries {
		if name := entry.Name(); name != "node_modules" && name != "dist" {
			nodetest.Run(t, clientDir, nil, "cp", "-R", name, sources)
		}
	}
	npm := []string{"npm_config_prefer_offline=true", "npm_config_audit=false", "npm_config_fund=false"}
	nodetest.Run(t, sources, npm, "npm", "ci")
	tarball := nodetest.Run(t, sources, npm, "npm", "pack", "--silent")

	tilltest.Must(t, os.CopyFS(project, os.DirFS(filepath.Join(clientDir, "test", "consumer"))))
	tilltest.Must(t, os.WriteFile(filepath.Join(project, "package.json"), []byte(`{"type": "module"}`), 0o600))
	copyExamples(t, "sdk/typescript/README.md", filepath.Join(project, "readme"), "")
	copyExamples(t, "README.md", filepath.Join(project, "root"), "declare const key: string;")
	nodetest.Run(t, project, npm, "npm", "install", filepath.Join(sources, tarball))
	nodetest.Run(t, project, nil, filepath.Join(sources, "node_modules/.bin/tsc"), "--typeRoots", filepath.Join(sources, "node_modules/@types"))
	return project
}

// copyExamples makes a numbered file of each of a page's examples, with what they take for granted.
func copyExamples(t *testing.T, page, prefix, granted string) {
	text, err := os.ReadFile(nodetest.Path(page))
	tilltest.Must(t, err)
	for i, example := range regexp.MustCompile("(?s)```ts\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		tilltest.Must(t, os.WriteFile(fmt.Sprintf("%s-%d.ts", prefix, i), []byte(example[1]+granted), 0o600))
	}
}

// sellThroughKills kills each server in turn, since the client may be on either. It returns each customer's order.
func sellThroughKills(t *testing.T, project string, servers []*stack.Till, units int) map[string]string {
	program := nodetest.Command(t, project, nil, "node", "sell.js", servers[0].URL()+","+servers[1].URL(), tilltest.AdminKey, fmt.Sprint(units))
	program.Stderr = t.Output()
	printed, err := program.StdoutPipe()
	tilltest.Must(t, err)
	tilltest.Must(t, program.Start())

	told, retries := map[string]string{}, 0
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		customer, id, isOrder := strings.Cut(lines.Text(), " ")
		if !isOrder {
			retries++
			continue
		}
		switch told[customer] = id; len(told) {
		case units / 4:
			servers[0].Kill()
		case units / 2:
			servers[1].Kill()
			tilltest.Must(t, servers[0].Restart(t.Context()))
		}
	}
	tilltest.Must(t, program.Wait())
	if retries == 0 {
		t.Error("the kills met no order")
	}
	return told
}

func openShop(t *testing.T, till *client.Client, id, sku string, stock int64) *client.ShopClient {
	shop := till.Shop(id)
	_, err := shop.Create(t.Context(), client.ShopSettings{})
	tilltest.Must(t, err)
	_, err = shop.SaveItem(t.Context(), sku, client.ItemDefinition{Name: sku, Price: 450, InitialStock: stock})
	tilltest.Must(t, err)
	return shop
}

func wantSold(t *testing.T, shop *client.ShopClient, sku string, units int64) {
	t.Helper()
	item, err := shop.Item(t.Context(), sku)
	tilltest.Must(t, err)
	if item.Sold != units {
		t.Errorf("sold %d, want %d", item.Sold, units)
	}
}
