package webhook

import (
	"crypto/rand"
	"encoding/base64"
)

// NewSecret returns a signing secret in the form that Standard Webhooks libraries take.
func NewSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}
