package traffic

import (
	"fmt"
	"testing"

	vegeta "github.com/tsenart/vegeta/v12/lib"

	"till/bench/chaos/internal/history"
)

func TestEachOrderOfABatchGetsItsOwnAnswer(t *testing.T) {
	const placed, soldOut = `{"status": 201, "replayed": true, "order": {"id": "o"}}`, `{"status": 409, "problem": {"code": "sold_out"}}`
	for _, c := range []struct {
		status     uint16
		body, want string
	}{
		{200, `{"data": [` + placed + `,` + soldOut + `]}`, "[201 true o] [409 false ]"},
		{200, `{"data": [` + placed + `, {}]}`, "[201 true o] [502 false ]"},
		{200, `{"data": [` + placed + `]}`, "[502 false ] [502 false ]"},
		{503, `{"code": "unavailable"}`, "[503 false ] [503 false ]"},
		{0, ``, "[0 false ] [0 false ]"},
	} {
		calls := []history.Call{{Batch: 1}, {Batch: 1}}
		readAnswers(calls, &vegeta.Result{Code: c.status, Body: []byte(c.body)})
		seen := func(call history.Call) []any { return []any{call.Status, call.Replayed, call.Reply.ID} }
		if got := fmt.Sprint(seen(calls[0]), seen(calls[1])); got != c.want {
			t.Errorf("%d %s was read as %s, want %s", c.status, c.body, got, c.want)
		}
	}
}
