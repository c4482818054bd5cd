package plan

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/go-json-experiment/json"

	"till/shop"
)

// A KeyedCommand is one that would do harm if it ran twice.
type KeyedCommand interface {
	Command
	// values lists what makes the command what it is. The ledger keeps fingerprints of these
	// bytes, so a field added later may be appended only when it is set.
	values(values) values
}

// Keyed returns the command as a request under an idempotency key.
func Keyed(key string, command KeyedCommand) Request {
	sum := sha256.Sum256(command.values(make(values, 0, 96)))
	const spareBits = 12 // Stored fingerprints have 52.
	return Request{Command: command, Key: shop.Key{Digest: shop.DigestOf(key), Fingerprint: int64(binary.BigEndian.Uint64(sum[:]) >> spareBits)}}
}

type values []byte

func (v values) number(n int64) values { return binary.AppendVarint(v, n) }

func (v values) text(s string) values { return append(v.number(int64(len(s))), s...) }

func (v values) flag(set bool) values {
	if set {
		return append(v, 1)
	}
	return append(v, 0)
}

func (v values) optional(n *int64) values {
	if n == nil {
		return v.flag(false)
	}
	return v.flag(true).number(*n)
}

// namedNumber and namedText are for fields that came after the first release.
func (v values) namedNumber(name string, n int64) values {
	if n == 0 {
		return v
	}
	return v.text(name).number(n)
}

func (v values) namedOptional(name string, n *int64) values {
	if n == nil {
		return v
	}
	return v.text(name).number(*n)
}

func (v values) namedText(name, s string) values {
	if s == "" {
		return v
	}
	return v.text(name).text(s)
}

// whole is for a rare command with many fields. Those that are not set add nothing.
func (v values) whole(command Command) values {
	encoded, _ := json.Marshal(command, json.OmitZeroStructFields(true)) // Its values have been checked.
	return append(v, encoded...)
}

func (v values) lines(lines []shop.Quantity) values {
	v = v.number(int64(len(lines)))
	for _, line := range lines {
		v = v.text(line.SKU).number(line.Quantity)
	}
	return v
}
