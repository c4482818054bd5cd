package admit

import (
	"log/slog"
	"net"
	"syscall"
	"testing"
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
	if _, err := NewGate(&starvedListener{failures: 2}, slog.New(slog.DiscardHandler), 1, func() int { return 0 }, nil).Accept(); err != nil {
		t.Error(err)
	}
}
