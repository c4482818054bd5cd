package service_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"till/internal/service/tilltest"
)

// dumpLedger returns what pg_dump, of the server's own version, makes of the database.
func dumpLedger(t *testing.T, stores *tilltest.Stores) []byte {
	t.Helper()
	programs := stores.SQL(t, `SELECT setting FROM pg_config WHERE name = 'BINDIR'`)[0][0].(string)
	dump, err := exec.CommandContext(t.Context(), filepath.Join(programs, "pg_dump"), "--data-only", stores.PostgresURL).Output()
	must(t, err)
	return dump
}

// dumpRedis returns an RDB file in which no string is compressed.
func dumpRedis(t *testing.T, stores *tilltest.Stores) []byte {
	t.Helper()
	redisDo(t, stores.Redis, "CONFIG", "SET", "rdbcompression", "no")
	redisDo(t, stores.Redis, "SAVE")
	reply, err := stores.Redis.Do(t.Context(), "CONFIG", "GET", "dir", "dbfilename")
	must(t, err)
	settings, err := reply.AsStrMap()
	must(t, err)
	dump, err := os.ReadFile(filepath.Join(settings["dir"], settings["dbfilename"]))
	must(t, err)
	return dump
}

// spellings returns a text as it is, in hex, and in base64 at each of its three offsets.
func spellings(text string) [][]byte {
	inHex := []byte(hex.EncodeToString([]byte(text)))
	all := [][]byte{[]byte(text), inHex, bytes.ToUpper(inHex)}
	for skipped := range 3 {
		rest := text[skipped:]
		all = append(all, base64.StdEncoding.AppendEncode(nil, []byte(rest[:len(rest)/3*3])))
	}
	return slices.DeleteFunc(all, func(spelling []byte) bool { return len(spelling) == 0 })
}

// traces returns the first place in each store that spells the text, by the store's name.
func traces(t *testing.T, stores *tilltest.Stores, text string) map[string]string {
	t.Helper()
	found := map[string]string{}
	for store, dump := range map[string][]byte{"ledger": dumpLedger(t, stores), "redis": dumpRedis(t, stores)} {
		for _, spelling := range spellings(text) {
			if at := bytes.Index(dump, spelling); at >= 0 {
				found[store] = fmt.Sprintf("%q", dump[max(0, at-300):min(len(dump), at+200)])
			}
		}
	}
	return found
}

// wantTraces requires that just the named stores have the id of the leaver.
func wantTraces(t *testing.T, stores *tilltest.Stores, in ...string) {
	t.Helper()
	if found := traces(t, stores, leaver); !slices.Equal(slices.Sorted(maps.Keys(found)), in) {
		t.Fatalf("want %q in %v, and found it in %v", leaver, in, found)
	}
}
