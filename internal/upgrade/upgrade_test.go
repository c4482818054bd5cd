package upgrade

import (
	"fmt"
	"os"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
)

// A recordedEntry is an outbox entry of 16926ce, with the events that that release made of it.
type recordedEntry struct {
	Packed   []byte           `json:"packed"`
	EarnRate int64            `json:"earn_rate"`
	Events   []map[string]any `json:"events"`
}

func recordedEntries(t *testing.T) (entries []recordedEntry) {
	text, err := os.ReadFile("testdata/format-2-entries.json")
	if err == nil {
		err = json.Unmarshal(text, &entries)
	}
	if err != nil || len(entries) == 0 {
		t.Fatal("there are no entries:", err)
	}
	return entries
}

func TestAnEntryOfFormat2HasTheEventsThatItsReleaseSaw(t *testing.T) {
	for _, recorded := range recordedEntries(t) {
		entry, err := readEntry(string(recorded.Packed))
		if err != nil || len(entry.Events) != len(recorded.Events) || *entry.EarnRate != recorded.EarnRate {
			t.Fatalf("got %+v and error %v", entry, err)
		}
		for i, want := range recorded.Events {
			e := &entry.Events[i]
			data, _ := e.AppendData(nil)
			detail, _ := e.Detail()
			if detail == nil {
				detail = []byte("null")
			}
			var got map[string]any
			text := fmt.Sprintf(`{"seq": %d, "type": %q, "key": "%x %d", "actor": %s, "data": %s, "detail": %s}`,
				e.Seq, e.Type, e.Key.Digest, e.Key.Fingerprint, e.Actor.AppendJSON(nil), data, detail)
			if err := json.Unmarshal([]byte(text), &got); err != nil {
				t.Fatal(err)
			}
			spellOutLimits(got)
			if difference := cmp.Diff(want, sharedWith(want, got)); difference != "" {
				t.Fatalf("an event differs (-then +now):\n%s", difference)
			}
		}
	}
}

// spellOutLimits lists what each line took, as format 2 did, where a detail now has one word for it.
func spellOutLimits(event map[string]any) {
	detail, _ := event["detail"].(map[string]any)
	if detail["limited"] != true {
		return
	}
	var taken []any
	for _, line := range event["data"].(map[string]any)["lines"].([]any) {
		taken = append(taken, map[string]any{"stock": true, "group": line.(map[string]any)["sku"]})
	}
	detail["taken"] = taken
}

// sharedWith leaves out the members of a value that are newer than a recorded one.
func sharedWith(recorded, value any) any {
	switch value := value.(type) {
	case map[string]any:
		then, _ := recorded.(map[string]any)
		for name := range value {
			if _, had := then[name]; had {
				value[name] = sharedWith(then[name], value[name])
			} else {
				delete(value, name)
			}
		}
	case []any:
		then, _ := recorded.([]any)
		for i := range min(len(value), len(then)) {
			value[i] = sharedWith(then[i], value[i])
		}
	}
	return value
}

func TestAnEntryThatIsCutShortIsRefused(t *testing.T) {
	for _, recorded := range recordedEntries(t)[:3] {
		for length := range recorded.Packed {
			if _, err := readEntry(string(recorded.Packed[:length])); err == nil {
				t.Fatalf("%d of %d bytes were taken for an entry", length, len(recorded.Packed))
			}
		}
	}
}
