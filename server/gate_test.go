package server

import (
	"log/slog"
	"net"
	"syscall"
	"testing"

	"github.com/valyala/fasthttp"
)

// A starvedListener fails as one does whose machine is out of files, and then recovers.
type starvedListener struct {
	net.Listener
	failures int
}

func (l *starvedListener) Accept() (net.Conn, error) {
	if l.failures--; l.failures >= 0 {
		return nil, &net.OpError{Op: "accept", Err: syscall.EMFILE}
	}
	connection, _ := net.Pipe()
	return connection, nil
}

func TestAcceptingOutlastsAShortageOfFiles(t *testing.T) {
	s := &Server{Config: Config{Log: slog.New(slog.DiscardHandler), MaxConnections: 1}, http: &fasthttp.Server{}}
	if _, err := s.newGate(&starvedListener{failures: 2}).Accept(); err != nil {
		t.Error(err)
	}
}
