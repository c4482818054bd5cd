package server

import (
	"bufio"
	"log/slog"
	"net"
	"net/http"
	"testing"
	"time"
)

func TestUnusedConnectionIsToldToTryAgain(t *testing.T) {
	s := New(Config{Log: slog.New(slog.DiscardHandler)})
	s.http.ReadTimeout = time.Millisecond
	client, server := net.Pipe()
	defer client.Close()
	go func() { _ = s.http.ServeConn(server) }()

	response, err := http.ReadResponse(bufio.NewReader(client), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusRequestTimeout {
		t.Errorf("status %d, want 408", response.StatusCode)
	}
}
