// Package ticket has all that rests on the ledger's secret: the strings that stand for tickets,
// customers' chances in draws, and the marks of payments.
package ticket

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"slices"
	"sync"

	"github.com/google/uuid"

	"till/shop"
)

const (
	tagBytes = aes.BlockSize
	// A ticket holds its shop's number, its order's id and its waiter.
	plainBytes = 4 + len(uuid.UUID{}) + len(shop.Waiter{})
)

// An Office issues and reads tickets. It is safe for concurrent use.
type Office struct {
	cipher                cipher.Block
	tags, chances, claims *signer
	secret                []byte
}

// NewOffice returns the office for a secret. Every server with that secret gives the same answers.
func NewOffice(secret []byte) (*Office, error) {
	keys, err := hkdf.Key(sha256.New, secret, nil, "till tickets and draws", 4*32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(keys[:32])
	return &Office{block, newSigner(keys[32:64]), newSigner(keys[64:96]), newSigner(keys[96:]), secret}, err
}

// Issue returns a ticket's string. Its tag is also the cipher's IV, so it is the same every time,
// and nothing need be stored.
func (o *Office) Issue(number int32, ticket shop.Ticket) string {
	plain := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(number)), ticket.Order[:], ticket.Waiter[:])
	tag := o.tags.sign(plain)[:tagBytes]
	cipher.NewCTR(o.cipher, tag).XORKeyStream(plain, plain)
	return base64.RawURLEncoding.EncodeToString(append(tag, plain...))
}

// Read undoes Issue. It is not ok for any string that Issue did not return.
func (o *Office) Read(text string) (number int32, ticket shop.Ticket, ok bool) {
	if len(text) != base64.RawURLEncoding.EncodedLen(tagBytes+plainBytes) {
		return 0, ticket, false
	}
	sealed, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(sealed) != tagBytes+plainBytes {
		return 0, ticket, false
	}
	tag, plain := sealed[:tagBytes], sealed[tagBytes:]
	cipher.NewCTR(o.cipher, tag).XORKeyStream(plain, plain)
	if !hmac.Equal(tag, o.tags.sign(plain)[:tagBytes]) {
		return 0, ticket, false
	}
	order, waiter := plain[4:4+len(ticket.Order)], plain[4+len(ticket.Order):]
	return int32(binary.BigEndian.Uint32(plain)), shop.Ticket{Order: uuid.UUID(order), Waiter: shop.Waiter(waiter)}, true
}

// Chance returns what decides the lot of a waiter in one of a shop's lines.
func (o *Office) Chance(number int32, waiter shop.Waiter) shop.Chance {
	return shop.Chance(o.chances.sign(binary.BigEndian.AppendUint32(waiter[:], uint32(number))))
}

// Claim returns what a shop stores in place of a claim's key.
func (o *Office) Claim(number int32, key string) string {
	return base64.RawURLEncoding.EncodeToString(o.claims.sign(binary.BigEndian.AppendUint32([]byte(key), uint32(number)))[:16])
}

// Mark returns what an erased order keeps of a payment reference, as the SQL function till.mark does.
func (o *Office) Mark(reference string) string {
	if reference == "" {
		return ""
	}
	sum := sha256.Sum256(slices.Concat(o.secret, []byte(reference)))
	return hex.EncodeToString(sum[:16])
}

// A signer reuses HMACs, since setting one up costs more than using it.
type signer struct{ sync.Pool }

func newSigner(key []byte) *signer {
	return &signer{sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
}

func (s *signer) sign(message []byte) []byte {
	mac := s.Get().(hash.Hash)
	defer s.Put(mac)
	mac.Reset()
	mac.Write(message)
	return mac.Sum(nil)
}
