package delay

import (
	"bytes"
	"crypto/rand"
	"io"
	"net"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startEcho returns the address of a server that sends one client its bytes back.
func startEcho(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.Copy(conn, conn)
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestAPipelinePaysTheDelayOnceEachWay(t *testing.T) {
	const eachWay, pieces = 200 * time.Millisecond, 100
	proxy, err := Start(startEcho(t))
	must(t, err)
	defer proxy.Close()
	proxy.Set(eachWay)
	conn, err := net.Dial("tcp", proxy.Addr())
	must(t, err)
	defer conn.Close()

	sent, echoed := make([]byte, pieces*pieceBytes), make([]byte, pieces*pieceBytes)
	rand.Read(sent)
	began := time.Now()
	// Pieces that waited for each other would take twice as long as this.
	must(t, conn.SetDeadline(began.Add(pieces*eachWay/2)))
	_, err = conn.Write(sent)
	must(t, err)
	_, err = io.ReadFull(conn, echoed[:1])
	must(t, err)
	if took := time.Since(began); took < 2*eachWay {
		t.Errorf("the first byte was back after %v", took)
	}
	_, err = io.ReadFull(conn, echoed[1:])
	must(t, err)
	if !bytes.Equal(sent, echoed) {
		t.Error("the bytes changed on the way")
	}
}
