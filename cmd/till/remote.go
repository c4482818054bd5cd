package main

import (
	"errors"

	"github.com/spf13/pflag"

	"till/internal/client"
)

// remote holds the flags of a subcommand that acts on a running service.
type remote struct {
	url string
	key string
}

func (r *remote) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&r.url, "url", "http://127.0.0.1:8080", "address of a running till")
	flags.StringVar(&r.key, "admin-key", "", "key to call it with")
	fromEnvironment(flags, "url", "admin-key")
}

func (r *remote) client() (*client.Client, error) {
	if r.key == "" {
		return nil, errors.New("no key: set TILL_ADMIN_KEY or pass --admin-key")
	}
	return client.New(r.url, r.key)
}

// remoteShop holds the flags of a subcommand that acts on one shop of a running service.
type remoteShop struct {
	remote
	shop string
}

func (r *remoteShop) addFlags(flags *pflag.FlagSet) {
	r.remote.addFlags(flags)
	flags.StringVar(&r.shop, "shop", "", "the shop's id")
	fromEnvironment(flags, "shop")
}

func (r *remoteShop) client() (*client.Client, error) {
	if r.shop == "" {
		return nil, errors.New("no shop: set TILL_SHOP or pass --shop")
	}
	return r.remote.client()
}
