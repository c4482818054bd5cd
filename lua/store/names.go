package store

import (
	"encoding/binary"
	"errors"
	"strconv"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"till/shop"
	"till/shop/account"
)

// appendField appends an account's field in the hash of accounts: its customer, if it has one, and then its
// kind and subject, each after a NUL. A balance's is only the customer, so the commonest costs Lua no new string.
func appendField(b []byte, name account.Name) []byte {
	if b = append(b, name.Customer...); name.Kind == account.Balance {
		return b
	}
	if b = append(b, 0); name.Kind.IsListed() {
		b = append(b, listedMark...)
	}
	return append(append(append(b, name.Kind.String()...), 0), name.Subject...)
}

// listedMark tells the script to keep a field among the queues too.
const listedMark = "*"

func fieldOf(name account.Name) string { return msgp.UnsafeString(appendField(nil, name)) }

// accountAt undoes fieldOf.
func accountAt(field string) account.Name {
	parts := append(strings.Split(field, "\x00"), "", "")
	kind, _ := account.KindNamed(strings.TrimPrefix(parts[1], listedMark))
	return kind.For(parts[0], parts[2])
}

func (w *writer) account(name account.Name) {
	var buffer [160]byte
	w.bytes(appendField(buffer[:0], name))
}

// queuePrefix is how a queue's members begin.
func queuePrefix(queue shop.Queue) string {
	return string(queue.Kind) + queue.Name + "\x00" + string(queue.Want) + "\x00"
}

// countedIn returns the queue in which an order's place is counted, given its members.
func countedIn(members []shop.Member) shop.Queue {
	if members[0].Want.IsPlain() {
		return members[0].Queue
	}
	return members[1].Queue
}

const rankBytes = 7

func appendRank(b []byte, rank int64) []byte {
	return append(b, binary.BigEndian.AppendUint64(nil, uint64(rank))[8-rankBytes:]...)
}

// packMember returns a member as the zset of queues has it.
func packMember(member shop.Member) string {
	b := append(make([]byte, 0, 64), queuePrefix(member.Queue)...)
	return string(append(appendRank(b, member.Rank), member.Waiter[:]...))
}

func unpackMember(packed string) (member shop.Member) {
	name, rest, _ := strings.Cut(packed[1:], "\x00")
	want, position, _ := strings.Cut(rest, "\x00")
	member.Queue = shop.Queue{Kind: shop.QueueKind(packed[0]), Name: name, Want: shop.Want(want)}
	if position := []byte(position); len(position) == rankBytes+len(member.Waiter) {
		member.Rank, member.Waiter = int64(binary.BigEndian.Uint64(position)>>8), shop.Waiter(position[rankBytes:])
	}
	return member
}

// The catalog has lists, whose members are the list's name, a NUL and a SKU. One without a mark is named for
// its product, or has all items.
const (
	activeMark = "\x02"
	// refillList has the items with a restock_to, which follows the SKU after another NUL.
	refillList = "\x03"
)

// listings returns a definition's members of the catalog.
func listings(topic shop.Topic, definition any) []string {
	item, isItem := definition.(*shop.Definition)
	if !isItem {
		return nil
	}
	inAll := "\x00" + topic.Name
	members := []string{inAll}
	if item.Product != nil {
		members = append(members, *item.Product+inAll)
	}
	if item.Active {
		for _, member := range members {
			members = append(members, activeMark+member)
		}
	}
	if item.RestockTo != nil && !item.Unlimited && !item.ByLocation {
		members = append(members, refillList+inAll+"\x00"+strconv.FormatInt(*item.RestockTo, 10))
	}
	return members
}

// packDefinition returns a definition as Redis keeps it: its version, its listings and its JSON. None is empty.
func packDefinition(topic shop.Topic, definition any) string {
	defined, text := shop.Define(definition)
	if text == nil {
		return ""
	}
	w := writer{[]byte(defined.Version)}
	w.nested(func() {
		for _, member := range listings(topic, definition) {
			w.text(member)
		}
	})
	return string(append(w.b, text...))
}

func unpackDefinition(topic shop.Topic, packed string) (shop.Defined, error) {
	if packed == "" {
		return shop.Defined{}, nil
	}
	version := packed[:min(len(packed), shop.VersionBytes)]
	r := newReader(packed[len(version):])
	r.text()
	value, err := topic.Decode(r.b)
	if err != nil {
		return shop.Defined{}, unreadable(err)
	}
	return shop.Defined{Value: value, Version: strings.Clone(version), Bytes: len(r.b)}, nil
}

// unpackItem fails if there is no such item.
func unpackItem(packed string) (*shop.Definition, error) {
	defined, err := unpackDefinition(shop.ItemTopic.Of(""), packed)
	if err == nil && defined.Value == nil {
		err = unreadable(errors.New("an item has no definition"))
	}
	item, _ := defined.Value.(*shop.Definition)
	return item, err
}

// itemTopics is how the topics of items begin.
var itemTopics = shop.ItemTopic.Of("").String()
