package traffic

import (
	"math/rand/v2"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

func TestASideShopThatOutlivesItsDeletionIsCaught(t *testing.T) {
	service := Service{URLs: []string{tilltest.NewStores(t).Serve(t).URL()}, Key: tilltest.AdminKey}
	side, err := OpenSideShop(t.Context(), service, []string{"sync"}, true, rand.New(rand.NewPCG(1, 1)))
	tilltest.Must(t, err)

	side.deleted = true // As if a server had said so, and done nothing.
	tilltest.Must(t, side.Finish(t.Context(), true))

	problems := strings.Join(side.Problems(), "\n")
	for _, want := range []string{"confirmed an order after", `"events"`, `"customers"`, `"orders"`, "want error unauthorized", "replays an order"} {
		if !strings.Contains(problems, want) {
			t.Errorf("no problem has %q:\n%s", want, problems)
		}
	}
}
