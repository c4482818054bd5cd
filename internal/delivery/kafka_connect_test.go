package delivery_test

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"till/internal/delivery/kafka"
	"till/internal/service/tilltest"
)

// mutualTLS returns a broker's configuration, and a file with the one certificate and key that
// both sides present and trust.
func mutualTLS(t *testing.T) (*tls.Config, string) {
	public, private, err := ed25519.GenerateKey(nil)
	tilltest.Must(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	certificate, err := x509.CreateCertificate(nil, template, template, public, private)
	tilltest.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	tilltest.Must(t, err)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	file := filepath.Join(t.TempDir(), "kafka.pem")
	tilltest.Must(t, os.WriteFile(file, both, 0o600))
	config := &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		ClientAuth:   tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool(),
	}
	config.ClientCAs.AppendCertsFromPEM(both)
	return config, file
}

func TestBridgeSignsInWithTLSAndSASL(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	config, file := mutualTLS(t)
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		b := startBroker(t, 1, kfake.NumBrokers(1), kfake.TLS(config), kfake.EnableSASL(), kfake.Superuser(mechanism, "till", "sesame"))
		bridge := b.bridge(cafe)
		bridge.Cluster = kafka.Cluster{
			Brokers: b.ListenAddrs(), CAFile: file, CertFile: file, KeyFile: file, Mechanism: mechanism, User: "till", Password: "sesame",
		}
		stop := run(t, bridge)
		b.awaitEvents(1)
		stop()

		for fault, change := range map[string]func(*kafka.Cluster){
			"a wrong password":      func(c *kafka.Cluster) { c.Password = "barley" },
			"no client certificate": func(c *kafka.Cluster) { c.CertFile, c.KeyFile = "", "" },
			"an unknown authority":  func(c *kafka.Cluster) { c.CAFile = "" },
		} {
			wrong := bridge
			change(&wrong.Cluster)
			if got := failure(t, wrong); !strings.Contains(got, "cannot talk to Kafka") || strings.Contains(got, wrong.Cluster.Password) {
				t.Errorf("%s with %s: got %q", mechanism, fault, got)
			}
		}
	}
}

func TestAWrongSettingStopsTheBridgeAtOnce(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	b := startBroker(t, 1)
	for want, change := range map[string]func(*kafka.Bridge){
		"no brokers":          func(b *kafka.Bridge) { b.Cluster.Brokers = nil },
		"nothing to do":       func(b *kafka.Bridge) { b.EventsTopic, b.CommandsTopic = "", "" },
		"must differ":         func(b *kafka.Bridge) { b.DeadLetterTopic = commandsTopic },
		`"typo" must exist`:   func(b *kafka.Bridge) { b.DeadLetterTopic = "typo" },
		"shop_not_found":      func(b *kafka.Bridge) { b.Shop = "bakery" },
		"unauthorized":        func(b *kafka.Bridge) { b.Till = tilltest.NewClient(t, "wrong", server.URL()) },
		"must be plain":       func(b *kafka.Bridge) { b.Cluster.User, b.Cluster.Password = "till", "sesame" },
		"user and a password": func(b *kafka.Bridge) { b.Cluster.Mechanism = "plain" },
		"no PEM":              func(b *kafka.Bridge) { b.Cluster.CAFile = "doc.go" },
		"after must be":       func(b *kafka.Bridge) { b.After, b.CommandsTopic = -1, "" },
	} {
		bridge := b.bridge(cafe)
		if change(&bridge); !strings.Contains(failure(t, bridge), want) {
			t.Errorf("got %q, want %q", failure(t, bridge), want)
		}
	}
}

func TestKcatSendsCommandsAndReadsEvents(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("kcat"); err != nil {
		t.Fatal("this test needs kcat: run make test, which installs it")
	}
	_, _, cafe := serve(t)
	b := startBroker(t, 2)
	kcat := func(input string, args ...string) string {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), tilltest.Patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, "kcat", append([]string{"-q", "-b", b.ListenAddrs()[0]}, args...)...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
		output, err := cmd.Output()
		tilltest.Must(t, err)
		return string(output)
	}
	run(t, b.bridge(cafe))
	kcat(`{"type": "points.adjust", "idempotency_key": "top-up", "customer": "아나", "data": {"amount": 10}}
{"type": "order.place", "idempotency_key": "a", "data": {"customer": "아나", "payment": "points", "lines": [{"sku": "tea", "quantity": 1}]}}
{"type": "order.place", "idempotency_key": "b", "data": {"customer": "아나", "payment": "points", "lines": [{"sku": "tea", "quantity": 1}]}}
`, "-P", "-t", commandsTopic, "-k", "ana")
	b.awaitCommitted()
	b.awaitEvents(3)

	if got, want := kcat("", "-C", "-t", eventsTopic, "-c", "3"), strings.Join(cafe.feed(), "\n")+"\n"; got != want {
		t.Errorf("kcat read\n%swant\n%s", got, want)
	}
	if got := kcat("", "-C", "-t", deadLetterTopic, "-c", "1", "-f", "%k %h"); !strings.HasPrefix(got, "ana till-code=insufficient_points,") {
		t.Errorf("kcat read the dead letter %q", got)
	}
}
