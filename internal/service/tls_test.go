//go:debug x509usefallbackroots=1
package service_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"till/internal/service"
	"till/internal/service/tilltest"
	"till/internal/stack"
)

// systemRoots stands in for the machine's trust store.
var systemRoots = x509.NewCertPool()

func TestMain(m *testing.M) {
	x509.SetFallbackRoots(systemRoots)
	tilltest.Main(m)
}

// An identity is a self-signed certificate for loopback, with its key, in files.
type identity struct {
	cert, key string
	pem       []byte
}

func newIdentity(t *testing.T, dir string) identity {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	tilltest.Must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour),
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	tilltest.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	tilltest.Must(t, err)
	id := identity{filepath.Join(dir, "server.crt"), filepath.Join(dir, "server.key"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})}
	tilltest.Must(t, os.WriteFile(id.cert, id.pem, 0o600))
	tilltest.Must(t, os.WriteFile(id.key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	return id
}

func (id identity) get(url string) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(id.pem)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}, Timeout: tilltest.Patience}
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("answered %s", response.Status)
	}
	return nil
}

// wantRefusal starts a service that must not start, and must not give the secret away.
func wantRefusal(t *testing.T, config service.Config, want, secret string) {
	t.Helper()
	config.Listen, config.AdminKey, config.Log = "127.0.0.1:0", tilltest.AdminKey, slog.New(slog.DiscardHandler)
	started, err := service.Start(t.Context(), config)
	if err == nil {
		started.Stop()
	}
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
		t.Errorf("got %v, want a refusal with %q and without %q", err, want, secret)
	}
}

func TestTheListenerSpeaksTLSAndPicksUpRenewals(t *testing.T) {
	t.Parallel()
	stores, dir := tilltest.NewStores(t), t.TempDir()
	first := newIdentity(t, dir)
	srv := stores.Serve(t, func(config *service.Config) { config.TLSCert, config.TLSKey = first.cert, first.key })
	ready := srv.URL() + "/readyz"
	tilltest.Must(t, first.get(ready))
	if first.get(strings.Replace(ready, "https:", "http:", 1)) == nil {
		t.Error("plain HTTP is answered too")
	}

	tilltest.Must(t, os.WriteFile(first.key, []byte("half written"), 0o600))
	tilltest.Eventually(t, "the broken pair is noticed", func() bool {
		tilltest.Must(t, first.get(ready))
		return strings.Contains(srv.Log(), "keeping the TLS certificate")
	})
	renewed := newIdentity(t, dir)
	tilltest.Eventually(t, "the renewed certificate is served", func() bool { return renewed.get(ready) == nil })

	contents, err := os.ReadFile(renewed.key)
	tilltest.Must(t, err)
	for key, want := range map[string]string{"": "needs both", newIdentity(t, t.TempDir()).key: "does not match", string(contents): "names of files"} {
		config := service.Config{RedisURL: stores.Redis.URL(), PostgresURL: stores.PostgresURL, TLSCert: renewed.cert, TLSKey: key}
		wantRefusal(t, config, want, "PRIVATE KEY")
	}
}

// securePostgres returns the address of a Postgres that takes only TLS and the password.
func securePostgres(t *testing.T, id identity, password string) string {
	dir := t.TempDir()
	postgres, err := stack.StartPostgres(t.Context(), stack.PostgresOptions{Dir: dir, NoPassword: true})
	tilltest.Must(t, err)
	t.Cleanup(postgres.Crash)
	stores := tilltest.Stores{PostgresURL: postgres.URL()}
	stores.SQL(t, `ALTER ROLE till PASSWORD '`+password+`'`)
	stores.SQL(t, `ALTER SYSTEM SET ssl = on`)
	owner, err := os.Stat(dir)
	tilltest.Must(t, err)
	for _, file := range []string{id.cert, id.key} {
		contents, err := os.ReadFile(file)
		tilltest.Must(t, err)
		copied := filepath.Join(dir, "data", filepath.Base(file))
		tilltest.Must(t, os.WriteFile(copied, contents, 0o600))
		tilltest.Must(t, os.Chown(copied, int(owner.Sys().(*syscall.Stat_t).Uid), -1))
	}
	tilltest.Must(t, os.WriteFile(filepath.Join(dir, "data", "pg_hba.conf"), []byte("hostssl all all 127.0.0.1/32 scram-sha-256\n"), 0o600))
	tilltest.Must(t, postgres.Stop())
	tilltest.Must(t, postgres.Restart(t.Context()))
	return postgres.Addr()
}

// secureRedis returns the address at which a Redis takes only TLS, a user and the password.
func secureRedis(t *testing.T, id identity, password string) string {
	port, err := stack.FreePort()
	tilltest.Must(t, err)
	redis, err := stack.StartRedis(t.Context(), stack.RedisOptions{Dir: t.TempDir(), Args: []string{
		"--tls-port", strconv.Itoa(port), "--tls-cert-file", id.cert, "--tls-key-file", id.key, "--tls-auth-clients", "no",
		"--requirepass", rand.Text(), "--user", "till", "on", ">" + password, "~till:*", "+@all",
	}})
	tilltest.Must(t, err)
	t.Cleanup(redis.Kill)
	return "127.0.0.1:" + strconv.Itoa(port)
}

func TestTLSAndPasswordsToBothStores(t *testing.T) {
	t.Parallel()
	const password = "hunter2/@:#?"
	trusted, stranger := newIdentity(t, t.TempDir()), newIdentity(t, t.TempDir())
	systemRoots.AppendCertsFromPEM(trusted.pem)
	redisAt, postgresAt := secureRedis(t, trusted, password), securePostgres(t, trusted, password)
	redisURL := func(password, at string) string {
		return "rediss://" + url.UserPassword("till", password).String() + "@" + at
	}
	postgresURL := func(password string, root identity) string {
		return "postgres://" + url.UserPassword("till", password).String() + "@" + postgresAt + "/postgres?sslmode=verify-full&sslrootcert=" + url.QueryEscape(root.cert)
	}
	goodRedis, goodPostgres := redisURL(password, redisAt), postgresURL(password, trusted)

	srv := tilltest.NewStores(t).Serve(t, func(config *service.Config) { config.RedisURL, config.PostgresURL = goodRedis, goodPostgres })
	srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/s", Body: `{"durability": "sync"}`}).Want(201)
	srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/s/items/tea", Body: `{"name": "Tea", "price": 1, "initial_stock": 1}`}).Want(201)
	srv.Call(t, tilltest.Request{
		Method: "POST", Path: "/v1/shops/s/orders", Key: "key",
		Body: `{"customer": "ana", "payment": "external", "lines": [{"sku": "tea", "quantity": 1}]}`,
	}).Want(201)
	srv.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/s"}).Want(200, `{"status": {"decided_by": "redis", "seq": 2}}`)
	if strings.Contains(srv.Log(), "hunter2") {
		t.Error("the log has the password")
	}

	for _, wrong := range []struct{ redis, postgres, want string }{
		{redisURL("hunter2", redisAt), goodPostgres, "WRONGPASS"},
		{redisURL(password, secureRedis(t, stranger, password)), goodPostgres, "certificate"},
		{"rediss://till:" + password + "@" + redisAt, goodPostgres, "Redis URL"},
		{goodRedis, postgresURL("hunter2", trusted), "password authentication failed"},
		{goodRedis, postgresURL(password, stranger), "certificate"},
		{goodRedis, strings.Replace(goodPostgres, "verify-full", "disable", 1), "no encryption"},
	} {
		wantRefusal(t, service.Config{RedisURL: wrong.redis, PostgresURL: wrong.postgres}, wrong.want, "hunter2")
	}
}
