package server

import (
	"bytes"
	"crypto/subtle"

	"github.com/valyala/fasthttp"
)

// A scope is what a key may do. Each includes those before it.
type scope int

const (
	public scope = iota
	read
	sell
	manage
	admin
)

var errUnauthorized = newProblem(fasthttp.StatusUnauthorized, "unauthorized", "send a valid key as Authorization: Bearer KEY")

func (s *Server) authorize(c *call, needed scope) error {
	if needed == public {
		return nil
	}
	scheme, key, _ := bytes.Cut(c.http.Request.Header.Peek("Authorization"), []byte(" "))
	if !bytes.EqualFold(scheme, []byte("Bearer")) || subtle.ConstantTimeCompare(key, []byte(s.AdminKey)) != 1 {
		return errUnauthorized
	}
	return nil
}
