package client

import (
	"errors"
	"math/rand/v2"
	"net/url"
	"strings"
	"sync/atomic"
)

var errBadURL = errors.New("the address of till must look like http://127.0.0.1:8080")

// servers keeps to one server while it works. Taking turns would send every call in turn to a
// server that hangs, and would give each server smaller batches.
type servers struct {
	urls []string
	turn atomic.Int64
}

func newServers(urls []string) (*servers, error) {
	if len(urls) == 0 {
		return nil, errBadURL
	}
	s := &servers{}
	for _, text := range urls {
		parsed, err := url.Parse(text)
		if err != nil || parsed.Host == "" || strings.ContainsAny(text, "?#") {
			return nil, errBadURL
		}
		if parsed.Scheme != "http" && parsed.Scheme != "https" {
			return nil, errBadURL
		}
		s.urls = append(s.urls, strings.TrimRight(text, "/"))
	}
	s.turn.Store(rand.Int64N(int64(len(urls))))
	return s, nil
}

func (s *servers) current() (base string, turn int64) {
	turn = s.turn.Load()
	return s.urls[turn%int64(len(s.urls))], turn
}

// leave moves to the next server, once, however many calls of that turn fail.
func (s *servers) leave(turn int64) { s.turn.CompareAndSwap(turn, turn+1) }
