package service

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// listen opens the listener, with TLS if the configuration names a certificate.
func listen(ctx context.Context, config Config) (net.Listener, error) {
	secure, err := tlsConfig(config)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listen)
	if err != nil {
		return nil, fmt.Errorf("cannot listen; choose another address with --listen: %w", err)
	}
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	return listener, nil
}

// tlsConfig reads the files again as clients connect, so that a renewal needs no restart.
func tlsConfig(config Config) (*tls.Config, error) {
	if config.TLSCert == "" && config.TLSKey == "" {
		return nil, nil
	}
	if config.TLSCert == "" || config.TLSKey == "" {
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	}
	// An error would quote the value as a file name.
	if strings.Contains(config.TLSCert+config.TLSKey, "-----BEGIN") {
		return nil, errors.New("--tls-cert and --tls-key take the names of files, not their contents")
	}
	var current atomic.Pointer[tls.Certificate]
	load := func() error {
		certificate, err := tls.LoadX509KeyPair(config.TLSCert, config.TLSKey)
		if err == nil {
			current.Store(&certificate)
		}
		return err
	}
	if err := load(); err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key must be PEM files of a certificate and its key: %w", err)
	}
	reload := rate.Sometimes{Interval: time.Second}
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		reload.Do(func() {
			if err := load(); err != nil {
				config.Log.Warn("keeping the TLS certificate from before", "error", err)
			}
		})
		return current.Load(), nil
	}}, nil
}
