package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"

	"till/ledger/webhooks"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	requestTimeout   = 15 * time.Second // From connecting to the end of the answer.
	maxResponseBytes = 64 << 10         // Of the headers, and again of the body.
	maxRetryAfter    = 24 * time.Hour
)

// A sender makes single attempts. It follows no redirect and uses no proxy, either of which
// would lead it past the check of the destination.
type sender struct {
	usual *http.Client
	// neverPublic is for plain HTTP. It has connections of its own, since a guard sees only new ones.
	neverPublic *http.Client
}

// A guard is a dialer's Control.
type guard func(network, address string, connection syscall.RawConn) error

func newSender(allowPrivate bool, maxIdle int) *sender {
	if allowPrivate { // Both clients then hold connections, and share the bound.
		return &sender{usual: newClient(nil, maxIdle/2+1), neverPublic: newClient(refusePublic, maxIdle/2+1)}
	}
	return &sender{usual: newClient(refusePrivate, maxIdle), neverPublic: newClient(refuseBoth, maxIdle)}
}

func newClient(check guard, maxIdle int) *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			DialContext:            (&net.Dialer{Timeout: requestTimeout, Control: check}).DialContext,
			TLSHandshakeTimeout:    requestTimeout,
			DisableCompression:     true,
			MaxResponseHeaderBytes: maxResponseBytes,
			MaxIdleConns:           maxIdle,
			MaxIdleConnsPerHost:    maxIdle,
			IdleConnTimeout:        30 * time.Second,
		},
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (s *sender) closeIdle() {
	s.usual.CloseIdleConnections()
	s.neverPublic.CloseIdleConnections()
}

// An answer is how an attempt went.
type answer struct {
	status     int    // 0 if none came.
	failure    string // Empty on success.
	retryAfter time.Duration
}

func (s *sender) send(ctx context.Context, to *webhooks.WebhookLease, p parcel) answer {
	request, err := signedRequest(ctx, to, p)
	if err != nil {
		return answer{failure: describe(err)}
	}
	client := s.usual
	if request.URL.Scheme == "http" && !to.AllowsPlainHTTP {
		client = s.neverPublic
	}
	response, err := client.Do(request)
	if err != nil {
		return answer{failure: describe(err)}
	}
	defer response.Body.Close()
	// The status is the whole answer. The body is read only so that the connection can be reused.
	_, _ = io.CopyN(io.Discard, response.Body, maxResponseBytes)

	a := answer{status: response.StatusCode}
	if a.status/100 != 2 {
		a.failure = strings.TrimSpace(fmt.Sprintf("answered %d %s", a.status, http.StatusText(a.status)))
		a.retryAfter = parseRetryAfter(response.Header.Get("Retry-After"), time.Now())
	}
	return a
}

func signedRequest(ctx context.Context, to *webhooks.WebhookLease, p parcel) (*http.Request, error) {
	now := time.Now()
	signatures := make([]string, len(to.Secrets))
	for i, secret := range to.Secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		if signatures[i], err = signer.Sign(p.id, now, p.body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(p.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "till")
	request.Header.Set("Till-History", to.History)
	request.Header.Set(standardwebhooks.HeaderWebhookID, p.id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

// describe makes an error fit to log and store: without the URL, which may hold a token, and
// with whatever the endpoint put into it made short and printable.
func describe(err error) string {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%.300s", err))
}

// parseRetryAfter reads seconds or a date, and returns 0 for anything else.
func parseRetryAfter(value string, now time.Time) time.Duration {
	if date, err := http.ParseTime(value); err == nil {
		return min(max(date.Sub(now), 0), maxRetryAfter)
	}
	seconds, _ := strconv.ParseUint(value, 10, 32) // 0 if malformed, the largest value if too large.
	return min(time.Duration(seconds)*time.Second, maxRetryAfter)
}
