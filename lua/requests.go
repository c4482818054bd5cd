package lua

import (
	"bytes"
	"errors"

	"github.com/tinylib/msgp/msgp"
	"github.com/vmihailenco/msgpack/v5"

	"till/shop"
)

// columns are a batch's requests, as the script gets them and as its entry keeps them. Each holds
// packed values, one after another: a table for each request would cost Lua more than deciding it.
type columns struct {
	Commands string `msgpack:"commands"` // Each distinct one.

	// These have a value for each request.
	Picks        string `msgpack:"picks"` // Its command's place in Commands, from 1.
	Digests      string `msgpack:"digests"`
	Fingerprints string `msgpack:"fingerprints"`
	// These are empty for all but a PlaceOrder.
	IDs        string `msgpack:"ids"`
	Customers  string `msgpack:"customers"`
	References string `msgpack:"references"`
	// PaymentReferences has the few that there are, by the request's place from 0.
	PaymentReferences map[int]string `msgpack:"payment_references,omitempty"`
}

type namedCommand[Fields any] struct {
	Name   string `msgpack:"name"`
	Writes bool   `msgpack:"writes"`
	Actor  string `msgpack:"actor"` // Its 16 bytes.
	Fields Fields `msgpack:"fields"`
}

// A commandList packs commands, and orders with the same terms and actor only once.
type commandList struct {
	packed  bytes.Buffer
	count   int
	byTerms map[string]int
	terms   []byte
}

func (l *commandList) add(request *shop.Request) (place int, err error) {
	command := request.Command
	if order, ok := command.(*shop.PlaceOrder); ok {
		l.terms = order.AppendTerms(append(l.terms[:0], request.Actor[:]...))
		if place, found := l.byTerms[string(l.terms)]; found {
			return place, nil
		}
		l.byTerms[string(l.terms)] = l.count + 1
	}
	l.count++
	about := command.Describe()
	return l.count, packInto(&l.packed, &namedCommand[shop.Command]{about.Name, about.Writes, string(request.Actor[:]), command})
}

func packRequests(requests []shop.Request) (string, error) {
	var (
		commands          = commandList{byTerms: map[string]int{}}
		picks             = make([]byte, 0, len(requests))
		digests           = make([]byte, 0, 17*len(requests))
		fingerprints      = make([]byte, 0, 9*len(requests))
		ids               = make([]byte, 0, 17*len(requests))
		customers         = make([]byte, 0, 24*len(requests))
		references        = make([]byte, 0, len(requests))
		paymentReferences = map[int]string{}
	)
	for i := range requests {
		request := &requests[i]
		place, err := commands.add(request)
		if err != nil {
			return "", err
		}
		var digest, id []byte
		var customer, reference string
		if !request.Key.IsZero() {
			digest = request.Key.Digest[:]
		}
		if order, ok := request.Command.(*shop.PlaceOrder); ok {
			id, customer, reference = order.ID[:], order.Customer, order.Reference
			if order.PaymentReference != "" {
				paymentReferences[i] = order.PaymentReference
			}
		}
		picks = msgp.AppendInt(picks, place)
		digests = msgp.AppendStringFromBytes(digests, digest)
		fingerprints = msgp.AppendInt64(fingerprints, request.Key.Fingerprint)
		ids = msgp.AppendStringFromBytes(ids, id)
		customers = msgp.AppendString(customers, customer)
		references = msgp.AppendString(references, reference)
	}
	text := msgp.UnsafeString
	var packed bytes.Buffer
	packed.Grow(128 + commands.packed.Len() + len(picks) + len(digests) + len(fingerprints) + len(ids) + len(customers) + len(references))
	err := packInto(&packed, &columns{
		text(commands.packed.Bytes()), text(picks), text(digests), text(fingerprints), text(ids), text(customers), text(references),
		paymentReferences,
	})
	return text(packed.Bytes()), err
}

// unpackRequests returns as many requests as there are in wanted. Those that are not wanted get
// no command, so one that this release does not know matters only if it changed something.
func unpackRequests(packed string, wanted []bool) ([]shop.Request, error) {
	var c columns
	if err := unpack(packed, &c); err != nil {
		return nil, err
	}
	commands, err := splitCommands(c.Commands)
	if err != nil {
		return nil, err
	}
	picks, digests, fingerprints := newReader(c.Picks), newReader(c.Digests), newReader(c.Fingerprints)
	ids, customers, references := newReader(c.IDs), newReader(c.Customers), newReader(c.References)

	requests := make([]shop.Request, len(wanted))
	for i := range requests {
		place, id, customer, reference := picks.number(), ids.id(), customers.text(), references.text()
		requests[i].Key = shop.Key{Digest: digests.id(), Fingerprint: fingerprints.number()}
		if !wanted[i] {
			continue
		}
		if place < 1 || place > int64(len(commands)) {
			return nil, unreadable(errors.New("a request has no command"))
		}
		if requests[i].Command, err = commands[place-1].open(); err != nil {
			return nil, err
		}
		copy(requests[i].Actor[:], commands[place-1].named.Actor)
		if terms, ok := requests[i].Command.(*shop.PlaceOrder); ok {
			order := *terms
			order.Buyer = shop.Buyer{ID: id, Customer: customer, Reference: reference, PaymentReference: c.PaymentReferences[i]}
			requests[i].Command = &order
		}
	}
	return requests, errors.Join(picks.err, digests.err, fingerprints.err, ids.err, customers.err, references.err)
}

// A storedCommand is decoded when it is first needed.
type storedCommand struct {
	named   namedCommand[msgpack.RawMessage]
	command shop.Command
}

func splitCommands(packed string) (commands []storedCommand, err error) {
	for packed != "" {
		var next storedCommand
		if packed, err = unpackFirst(packed, &next.named); err != nil {
			return nil, err
		}
		commands = append(commands, next)
	}
	return commands, nil
}

func (s *storedCommand) open() (_ shop.Command, err error) {
	if s.command != nil {
		return s.command, nil
	}
	if s.command, err = shop.NewCommand(s.named.Name); err != nil {
		return nil, err
	}
	return s.command, unpack(msgp.UnsafeString(s.named.Fields), s.command)
}
