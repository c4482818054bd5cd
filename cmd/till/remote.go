package main

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"till/client"
)

// serviceFlags holds the flags of a subcommand that acts on a running service.
type serviceFlags struct {
	url string
	key string
}

func (r *serviceFlags) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&r.url, "url", "http://127.0.0.1:8080", "address of a running till")
	flags.StringVar(&r.key, "admin-key", "", "key to call it with")
	fromEnvironment(flags, "url", "admin-key")
}

func (r *serviceFlags) client() (*client.Client, error) {
	if r.key == "" {
		return nil, errors.New("no key: set TILL_ADMIN_KEY or pass --admin-key")
	}
	return newClient(r.url, r.key)
}

// newClient returns a client with a person's patience.
func newClient(url, key string) (*client.Client, error) {
	return client.New(client.Config{URLs: []string{url}, Key: key, RetryFor: 30 * time.Second, AttemptTimeout: 90 * time.Second})
}

// shopFlags holds the flags of a subcommand that acts on one shop of a running service.
type shopFlags struct {
	serviceFlags
	shop string
}

func (r *shopFlags) addFlags(flags *pflag.FlagSet) {
	r.serviceFlags.addFlags(flags)
	flags.StringVar(&r.shop, "shop", "", "the shop's id")
	fromEnvironment(flags, "shop")
}

func (r *shopFlags) client() (*client.Client, error) {
	if r.shop == "" {
		return nil, errors.New("no shop: set TILL_SHOP or pass --shop")
	}
	return r.serviceFlags.client()
}
