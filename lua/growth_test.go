package lua

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"till/shop"
	"till/stack"
)

// These tests play a later release, which stores more than this one knows.

func evaluate(t *testing.T, redis *stack.Redis, script string, keys ...string) string {
	t.Helper()
	reply, err := redis.Do(t.Context(), append([]string{"EVAL", script + " return found or ''", "0"}, keys...)...)
	must(t, err)
	text, _ := reply.ToString()
	return text
}

func TestAStoredValueWithAnUnknownFieldIsTaken(t *testing.T) {
	redis := startRedis(t)
	e := openShop(t, connect(t, redis), "shop")
	hold := order(1, "shoe")
	hold.HoldSeconds = 60
	e.do(item("shoe", 5), hold)

	const addField = `
		for _, key in ipairs({ unpack(ARGV, 2) }) do
			local all = redis.call('HGETALL', key)
			for i = 1, #all, 2 do
				if all[i] ~= '' then
					local value = cmsgpack.unpack(all[i + 1])
					value.later = { nested = { 1, 2 } }
					if value.lines then value.lines[1].later = 'too' end
					redis.call('HSET', key, all[i], cmsgpack.pack(value))
				end
			end
		end
		local head = cjson.decode(redis.call('GET', ARGV[1]))
		head.later = 1
		redis.call('SET', ARGV[1], cjson.encode(head))
		local found`
	keys := e.space.keys
	evaluate(t, redis, addField, keys[headKey], keys[itemsKey], keys[stockKey], keys[holdsKey])

	e.do(&shop.ExtendOrder{OrderTarget: shop.OrderTarget{ID: hold.ID}, HoldSeconds: 90}, order(1, "shoe"), &shop.ReadItem{SKU: "shoe"})
	e.wantRedisToHoldTheModel()
	for _, place := range []int{stockKey, holdsKey} {
		if stored := evaluate(t, redis, `local found = table.concat(redis.call('HVALS', ARGV[1]))`, keys[place]); !strings.Contains(stored, "later") {
			t.Errorf("rewriting %s dropped the field", keyNames[place])
		}
	}
	e.do(&shop.ConfirmOrder{OrderTarget: shop.OrderTarget{ID: hold.ID}})
}

func TestAnEntryIsReadAsFarAsThatIsSafe(t *testing.T) {
	redis := startRedis(t)
	e := openShop(t, connect(t, redis), "shop")
	e.do(item("shoe", 5), order(1, "shoe"), &shop.ReadItem{SKU: "shoe"})
	read := func(edit string) (*shop.Entry, error) {
		packed, err := readPackedEntry(evaluate(t, redis, `
			local label, minutes, requests = cmsgpack.unpack(redis.call('XRANGE', ARGV[1], '-', '+')[1][2][4])
			local commands = { cmsgpack.unpack(requests.commands) }
			`+edit+`
			requests.commands = cmsgpack.pack(unpack(commands))
			local found = cmsgpack.pack(label, minutes, requests)`, e.space.keys[outboxKey]))
		if err != nil {
			return nil, err
		}
		return packed.unpack()
	}
	want, err := read("")
	must(t, err)

	for _, edit := range []string{
		`label.later, minutes.later, requests.later = 1, {}, 'column'`,
		`minutes.verdicts[2].later, commands[2].fields.later = 1, 1`,
		`commands[3].name = 'read_coupon'`,
	} {
		got, err := read(edit)
		if err != nil || !cmp.Equal(want, got) {
			t.Errorf("after %s: error %v, and %s", edit, err, cmp.Diff(want, got))
		}
	}
	for edit, name := range map[string]string{
		`label.format = 3`:                           "outbox format 3",
		`label.needs = { 'gifts' }`:                  "the feature gifts",
		`commands[2].name = 'gift'`:                  "the command gift",
		`minutes.verdicts[2].event = 'order.gifted'`: "the event order.gifted",
	} {
		if _, err := read(edit); !errors.Is(err, shop.NewerError(name)) || errors.Is(err, ErrBroken) {
			t.Errorf("after %s: got error %v, want one that names %s and is no damage", edit, err, name)
		}
	}
}

func TestAnEpochThatNeedsAnUnknownFeatureIsLeftAlone(t *testing.T) {
	redis := startRedis(t)
	e := openShop(t, connect(t, redis), "shop")
	e.do(item("shoe", 5))
	before := evaluate(t, redis, `
		local head = cjson.decode(redis.call('GET', ARGV[1]))
		head.needs = { 'gifts' }
		local found = cjson.encode(head)
		redis.call('SET', ARGV[1], found)`, e.space.keys[headKey])

	want := shop.NewerError("the feature gifts")
	_, err := e.try(e.call(e.batch(order(1, "shoe"))))
	wantError(t, err, want)
	wantError(t, e.store.Probe(t.Context(), e.space)[0].Err, want)
	_, err = e.store.Seal(t.Context(), e.space)
	wantError(t, err, want)
	if after := evaluate(t, redis, `local found = redis.call('GET', ARGV[1])`, e.space.keys[headKey]); after != before {
		t.Errorf("the head went from %s to %s", before, after)
	}
}
