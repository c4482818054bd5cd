package service

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

const probeTimeout = 2500 * time.Millisecond

// Probe asks the server that listens on the address whether it is ready, with or without TLS.
func Probe(ctx context.Context, listen string) error {
	host, port, err := net.SplitHostPort(listen)
	if err != nil {
		return fmt.Errorf("--listen must be a host and a port: %w", err)
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	target := net.JoinHostPort(host, port) + "/readyz"
	status, plainErr := probeURL(ctx, "http://"+target)
	if plainErr != nil {
		if status, err = probeURL(ctx, "https://"+target); err != nil {
			return errors.Join(plainErr, err)
		}
	}
	if status != http.StatusOK {
		return fmt.Errorf("the server is not ready: /readyz answered %d", status)
	}
	return nil
}

func probeURL(ctx context.Context, url string) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	// The certificate names the service, not this address, and the request carries no secret.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
