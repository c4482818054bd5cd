package kafka

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// A Cluster says how to reach Kafka and sign in to it.
type Cluster struct {
	Brokers []string

	TLS      bool // Any of the files implies it.
	CAFile   string
	CertFile string
	KeyFile  string

	Mechanism string
	User      string
	Password  string
}

// options returns what every client of the cluster needs. The slice is safe to append to.
func (c Cluster) options() ([]kgo.Opt, error) {
	if len(c.Brokers) == 0 {
		return nil, errors.New("no brokers: set TILL_KAFKA_BROKERS or pass --kafka-brokers")
	}
	options := []kgo.Opt{kgo.SeedBrokers(c.Brokers...), kgo.ClientID("till")}
	if c.TLS || c.CAFile != "" || c.CertFile != "" || c.KeyFile != "" {
		config, err := c.tlsConfig()
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.DialTLSConfig(config))
	}
	if c.Mechanism != "" || c.User != "" || c.Password != "" {
		mechanism, err := c.saslMechanism()
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.SASL(mechanism))
	}
	return slices.Clip(options), nil
}

func (c Cluster) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if c.CAFile != "" {
		authorities, err := os.ReadFile(c.CAFile)
		if err != nil {
			return nil, fmt.Errorf("reading Kafka's certificate authority: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no PEM certificate", c.CAFile)
		}
	}
	if c.CertFile != "" || c.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("a client certificate for Kafka needs a PEM certificate and its key: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}

func (c Cluster) saslMechanism() (sasl.Mechanism, error) {
	if c.User == "" || c.Password == "" {
		return nil, errors.New("SASL needs a user and a password")
	}
	switch strings.ToLower(c.Mechanism) {
	case "plain":
		return plain.Auth{User: c.User, Pass: c.Password}.AsMechanism(), nil
	case "scram-sha-256":
		return scram.Auth{User: c.User, Pass: c.Password}.AsSha256Mechanism(), nil
	case "scram-sha-512":
		return scram.Auth{User: c.User, Pass: c.Password}.AsSha512Mechanism(), nil
	}
	return nil, errors.New("the SASL mechanism must be plain, scram-sha-256 or scram-sha-512")
}
