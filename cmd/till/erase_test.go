package main

import (
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

// typed runs till with some text as its input, and returns all that it printed.
func typed(t *testing.T, input string, args ...string) string {
	var out strings.Builder
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(input))
	root.SetOut(&out)
	root.SetErr(&out)
	if err := root.ExecuteContext(t.Context()); err != nil {
		out.WriteString("failed: " + err.Error())
	}
	return out.String()
}

func TestErasingAndDeletingAskFirst(t *testing.T) {
	srv := tilltest.NewStores(t).Serve(t)
	for _, shop := range []string{"cafe", "stall"} {
		srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/" + shop}).Want(201)
	}
	srv.Call(t, tilltest.Request{Method: "POST", Path: "/v1/shops/cafe/customers/ana/points", Key: "top-up", Body: `{"amount": 30}`}).Want(200)
	t.Setenv("TILL_URL", srv.URL())
	t.Setenv("TILL_SHOP", "cafe")
	t.Setenv("TILL_ADMIN_KEY", tilltest.AdminKey)

	for _, step := range []struct{ command, input, want string }{
		{"erase ana --yes", "", "failed: the customer has 30 points; pass --forfeit"},
		{"erase ana --forfeit", "", "failed: no answer, so nothing was changed; a script can pass --yes"},
		{"erase ana --forfeit", "\n", "forfeit their 30 points? This cannot be undone. [y/N] failed: not confirmed"},
		{"erase ana --forfeit", "Y\n", "now show the alias erased-"},
		{"erase ana --yes", "", "knows no such customer"},
		{"delete shop --yes", "", "failed: name one shop"},
		{"delete shop cafe --shop stall --yes", "", "failed: name one shop"},
		{"delete shop cafe", "yes\n", "failed: not confirmed"},
		{"delete shop cafe", "cafe\n", "Deleted cafe."},
		{"delete shop cafe --yes", "", "shop_not_found"},
		{"delete shop --shop stall --yes", "", "Deleted stall."},
	} {
		if got := typed(t, step.input, strings.Fields(step.command)...); !strings.Contains(got, step.want) {
			t.Errorf("till %s, given %q, printed %q; want %q", step.command, step.input, got, step.want)
		}
	}
}
