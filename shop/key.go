package shop

import (
	"crypto/sha256"
)

// A Digest stands for an idempotency key, at a fixed size.
type Digest [16]byte

// DigestOf returns the digest of an idempotency key.
func DigestOf(key string) Digest {
	sum := sha256.Sum256([]byte(key))
	return Digest(sum[:16])
}

// A Key makes a request safe to repeat. The fingerprint tells a repeat from another request
// under the same key.
type Key struct {
	Digest      Digest
	Fingerprint int64
}

// IsZero reports whether there is no key.
func (k Key) IsZero() bool { return k.Digest == Digest{} }
