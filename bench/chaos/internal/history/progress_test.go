package history

import (
	"strings"
	"testing"
	"time"
)

func TestAStalledServerMayHoldUpTheOthersForTenSeconds(t *testing.T) {
	second := func(n int) time.Time { return time.Unix(int64(n), 0) }
	for _, c := range []struct {
		confirmed, committed int // When each went on, after a stall from second 5 to second 17.
		want                 string
	}{
		{14, 14, ""},
		{16, 14, "nothing was confirmed for 11.0 s"},
		{8, 18, "nothing was committed for 12.0 s"},
	} {
		h := History{Looks: []Look{{Span: Span{To: second(0)}, Seq: 1}, {Span: Span{To: second(7)}, Seq: 1}, {Span: Span{To: second(c.committed)}, Seq: 2}}}
		for _, at := range []int{0, c.confirmed} {
			h.Calls = append(h.Calls, Call{Request: Request{Kind: Order}, Status: 201, Answered: second(at)})
		}
		got := strings.Join(h.CheckTakeover(Span{second(5), second(17)}), "\n")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: found %q", c, got)
		}
	}
}
