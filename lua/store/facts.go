package store

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// A Fact is one field or member of one of a shop's keys. An audit compares the facts that Redis
// has with those that it should have. Their values are text, and a zero is the same as no fact.
type Fact struct {
	key   int
	field string
}

// Name returns the fact in words.
func (f Fact) Name() string {
	field := strconv.Quote(strings.TrimLeft(inWords.Replace(f.field), " /"))
	switch {
	case f.key == accountsKey:
		return accountAt(f.field).String()
	case f.isListing():
		return "listing of " + accountAt(f.field).String()
	case f.key == definitionsKey:
		topic := shop.ParseTopic(f.field)
		return fmt.Sprintf("%s %q", topic.Kind, topic.Name)
	case f.key >= dayKeys:
		return fmt.Sprintf("day:%d of %s", f.key-dayKeys, field)
	case f.IsOfAWait():
		field = fmt.Sprintf("waiter %x", f.field[max(0, len(f.field)-len(shop.Waiter{})):])
	case len(f.field) == len(uuid.UUID{}) && (f.key >= dedupKeys || f.key == holdsKey || f.key == expiryKey):
		field = uuid.UUID([]byte(f.field)).String()
	}
	return keyNames[f.key] + " of " + field
}

var claimFields = fieldOf(account.Claims.Of(""))

const present = "present"

var inWords = strings.NewReplacer("\x00", " / ", activeMark, "active ", refillList, "refilled ")

// AccountFact names an account.
func AccountFact(name account.Name) Fact { return Fact{accountsKey, fieldOf(name)} }

// KeyFact names an idempotency key that was used in a period.
func KeyFact(digest shop.Digest, period int64) Fact {
	return Fact{dedupKeys + int(period%2), string(digest[:])}
}

// WaitFacts returns what Redis holds for an order while it waits.
func WaitFacts(order *shop.Order) map[Fact]string {
	waiter := order.Waiter()
	facts := map[Fact]string{{waitsKey, string(waiter[:])}: describeOrder(withoutCommitment(order))}
	if order.Wait.Seconds == 0 {
		facts[Fact{waitEndsKey, string(waiter[:])}] = strconv.FormatInt(int64(order.ExpiresAt), 10)
	}
	for _, member := range order.Members() {
		facts[Fact{queuesKey, packMember(member)}] = present
	}
	return facts
}

// IsOfAWait reports whether the fact is one of WaitFacts.
func (f Fact) IsOfAWait() bool {
	return f.key == waitsKey || f.key == waitEndsKey || f.key == queuesKey && !f.isListing()
}

func (f Fact) isListing() bool { return f.key == queuesKey && f.field[0] == 0 }

// TimerFact names the timer that an item has while orders wait for it.
func TimerFact(sku string) Fact { return Fact{timersKey, sku} }

// IsBulk reports whether the fact is a customer's account, a claim or a key, of which a crowd makes millions.
func (f Fact) IsBulk() bool {
	return f.key == accountsKey && (f.field[0] != 0 || strings.HasPrefix(f.field, claimFields)) || f.isKey()
}

func (f Fact) isKey() bool { return f.key == dedupKeys || f.key == dedupKeys+1 }

// Text returns the value of a bulk fact, given its number, which for a key is 1.
func (f Fact) Text(number int64) string {
	switch {
	case number == 0:
		return ""
	case f.isKey(), f.IsOfAWait():
		return present
	default:
		return strconv.FormatInt(number, 10)
	}
}

// Facts returns what Redis holds for the given state, at the given head.
func Facts(state *event.Effects, head shop.Head, settings shop.Settings) map[Fact]string {
	facts := map[Fact]string{}
	number := func(key int, field string, n int64) {
		if n != 0 {
			facts[Fact{key, field}] = strconv.FormatInt(n, 10)
		}
	}
	for topic, definition := range state.Definitions {
		facts[Fact{definitionsKey, topic.String()}] = shop.Describe(definition)
		for _, member := range listings(topic, definition) {
			facts[Fact{catalogKey, member}] = present
		}
	}
	window, wholes := map[string]int64{}, map[account.Name]int64{}
	for name, value := range state.Accounts {
		if whole, isPart := name.Whole(); isPart {
			wholes[whole] += value
		}
		switch use := name.Kind.Use(); {
		case !isKept(name):
		case use == account.Guard:
			if number(accountsKey, fieldOf(name), value); value != 0 && name.Kind == account.Awaited {
				facts[TimerFact(name.Subject)] = present
			} else if value != 0 && name.Kind.IsListed() {
				facts[Fact{queuesKey, fieldOf(name)}] = present
			}
		case use == account.Ranking && name.Day >= settings.WindowStart(head.Day):
			number(dayKeys+int(name.Day)%settings.RankingDays, name.Subject, value)
			window[name.Subject] += value
		}
	}
	for whole, units := range wholes {
		number(accountsKey, fieldOf(whole), units)
	}
	for sku, units := range window {
		number(windowKey, sku, units)
	}
	for id, e := range state.Open {
		if e.Order.Status == shop.Waiting {
			maps.Copy(facts, WaitFacts(e.Order))
			continue
		}
		facts[Fact{holdsKey, string(id[:])}] = describeOrder(e.Order)
		number(expiryKey, string(id[:]), int64(e.Order.ExpiresAt))
	}
	for digest, period := range state.Keys {
		if period >= head.Period-1 {
			facts[KeyFact(digest, period)] = present
		}
	}
	return facts
}

func describeOrder(order *shop.Order) string {
	taken := make([]shop.Taken, len(order.Lines))
	for i, line := range order.Lines {
		taken[i] = line.Taken
	}
	return fmt.Sprintf("%s with %s taking %s and %s", order.AppendJSON(nil), asJSON(order.Private), asJSON(taken), asJSON(order.Claims))
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // It has been read from a store, or made by a rule.
	return string(encoded)
}
