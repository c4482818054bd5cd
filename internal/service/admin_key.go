package service

import "fmt"

// minAdminKeyBytes keeps out a key that could be guessed, since till does not limit attempts.
const minAdminKeyBytes = 24

func checkAdminKey(key string) error {
	if len(key) < minAdminKeyBytes {
		return fmt.Errorf("the admin key must be at least %d bytes: set TILL_ADMIN_KEY to a long random string, such as from openssl rand -hex 32", minAdminKeyBytes)
	}
	return nil
}
