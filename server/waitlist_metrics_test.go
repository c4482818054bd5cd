package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestMetricsAndStatusSumUpAShopsLines(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{}`)
		s.item("boot", `{}`)
		series := func(server *tilltest.Server) []string {
			metrics := server.Call(t, tilltest.Request{Method: "GET", Path: "/metrics"}).Want(200)
			return slices.DeleteFunc(strings.Split(string(metrics.Body), "\n"), func(each string) bool { return !strings.Contains(each, `"`+s.id+`"`) })
		}
		wantSame(t, "series of a shop with no line", series(s.servers[0]), nil)

		s.joinAll(fans(3), line("shoe", 2))
		s.joinAll(fans(2), line("boot", 1))
		s.addStock("shoe", 2)
		s.addStock("boot", 1)
		want := []string{fmt.Sprintf(`till_turns_total{shop=%q} 2`, s.id), fmt.Sprintf(`till_waiting_orders{shop=%q} 3`, s.id)}
		_, read := s.issueKey("read")
		for _, server := range s.servers {
			tilltest.Eventually(t, fmt.Sprint("the metrics show ", want), func() bool { return slices.Equal(series(server), want) })
			server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/status", Bearer: read}).Want(200, `{"shops": [{"waiting": 3, "turns": 2}]}`)
		}
	})
}
