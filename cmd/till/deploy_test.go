package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"till/internal/service/tilltest"
	"till/internal/stack"
)

// ask sends one request on a new connection, which stays open until the test ends.
func ask(t *testing.T, address, request, body string) (status int, answer string, connection net.Conn) {
	t.Helper()
	connection = dial(t, address)
	status, answer = askOn(t, connection, request, body)
	return status, answer, connection
}

func dial(t *testing.T, address string) net.Conn {
	t.Helper()
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	tilltest.Must(t, err)
	t.Cleanup(func() { connection.Close() })
	return connection
}

func askOn(t *testing.T, connection net.Conn, request, body string) (status int, answer string) {
	t.Helper()
	tilltest.Must(t, connection.SetDeadline(time.Now().Add(tilltest.Patience)))
	_, err := fmt.Fprintf(connection, "%s HTTP/1.1\r\nHost: till\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		request, tilltest.AdminKey, len(body), body)
	tilltest.Must(t, err)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	tilltest.Must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	tilltest.Must(t, err)
	return response.StatusCode, string(text)
}

func serveWithFewFiles(t *testing.T, stores *tilltest.Stores) *stack.Till {
	t.Helper()
	server, err := stack.StartTill(t.Context(), stack.TillOptions{
		Binary: "sh", Command: []string{"-c", `ulimit -n 1024 && exec "$0" serve`, tilltest.Binary(t)},
		RedisURL: stores.Redis.URL(), PostgresURL: stores.PostgresURL, AdminKey: tilltest.AdminKey,
	})
	tilltest.Must(t, err)
	t.Cleanup(server.Kill)
	return server
}

func TestACrowdCannotTakeTheFilesThatTheStoresNeed(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := serveWithFewFiles(t, stores)
	_, _, early := ask(t, server.Addr(), "GET /healthz", "")

	// Half a request keeps a connection from being closed as idle.
	var crowd []net.Conn
	for range 1100 {
		connection := dial(t, server.Addr())
		_, err := io.WriteString(connection, "GET /healthz HTTP/1.1\r\n")
		tilltest.Must(t, err)
		crowd = append(crowd, connection)
	}
	for _, connection := range crowd[800:] { // Refused; leaving spares the test their timeouts.
		connection.Close()
	}
	if status, answer, _ := ask(t, server.Addr(), "GET /healthz", ""); status != 503 || !strings.Contains(answer, "too many connections") {
		t.Errorf("a connection past the limit got %d %s", status, answer)
	}

	stores.SQL(t, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'till'`)
	tilltest.Eventually(t, "the full server connects to Postgres again", func() bool {
		return len(stores.SQL(t, `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'till'`)) > 0
	})
	if status, answer := askOn(t, early, "GET /healthz", ""); status != 200 {
		t.Errorf("a connection from before the crowd got %d %s", status, answer)
	}
	for _, connection := range crowd {
		connection.Close()
	}
	tilltest.Eventually(t, "the server accepts again", func() bool {
		status, _, _ := ask(t, server.Addr(), "PUT /v1/shops/after", "{}")
		return status == 201
	})
}

func TestIdleClientsLeaveRoomForNewOnes(t *testing.T) {
	server := serveWithFewFiles(t, tilltest.NewStores(t))
	for i := range 1100 {
		if status, answer, _ := ask(t, server.Addr(), "GET /healthz", ""); status != 200 {
			t.Fatalf("connection %d got %d %s", i, status, answer)
		}
	}
}

func TestMigrateNeedsOnlyPostgres(t *testing.T) {
	stores := tilltest.NewStores(t)
	for range 2 {
		if out, err := program(t, tilltest.Binary(t), "migrate", "--postgres-url", stores.PostgresURL).CombinedOutput(); err != nil {
			t.Fatalf("till migrate gave %v and %s", err, out)
		}
	}
	stores.SQL(t, `SELECT 1 FROM till.keys`)
}
