package client

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"
	"unicode"
)

const defaultAttemptTimeout = 15 * time.Second

// A Config sets up a [Client]. Only URLs is required.
type Config struct {
	// URLs are servers of one service, such as http://127.0.0.1:8080. The client picks one at
	// random, and moves to the next whenever that one fails.
	URLs []string
	// Key is the admin key, a key of the whole service, or a key of one shop. Tickets need none.
	Key string

	// RetryFor limits how long a call is retried. If it is zero, only the call's context does.
	RetryFor time.Duration
	// AttemptTimeout is how long a server may stay silent before the call is tried again. The
	// default is 15 seconds. Audits, rebuilds and changes of a shop's settings have no such limit.
	AttemptTimeout time.Duration
	// OnRetry, if set, is told of each failure that will be retried. Many goroutines may call it.
	OnRetry func(failure error, wait time.Duration)

	// DisableBatching gives each call of [ShopClient.PlaceOrder] a request of its own.
	DisableBatching bool
	// Transport replaces the client's own, for private authorities, proxies or tracing. A request
	// that several calls share carries none of their contexts' values.
	Transport http.RoundTripper
}

// A Client calls one till service. It is safe for concurrent use.
type Client struct {
	config   Config
	servers  *servers
	http     *http.Client
	batcher  *batcher
	watchdog *watchdog
	once     bool
	fresh    bool
}

// New returns a client. It checks the configuration, and connects to nothing yet.
func New(config Config) (*Client, error) {
	servers, err := newServers(config.URLs)
	if err != nil {
		return nil, err
	}
	if strings.ContainsFunc(config.Key, unicode.IsControl) {
		return nil, errors.New("the key has a line break or another control character")
	}
	if config.RetryFor < 0 || config.AttemptTimeout < 0 {
		return nil, errors.New("RetryFor and AttemptTimeout must not be negative")
	}
	config.AttemptTimeout = cmp.Or(config.AttemptTimeout, defaultAttemptTimeout)
	if config.Transport == nil {
		config.Transport = newTransport()
	}
	return &Client{
		config:   config,
		servers:  servers,
		batcher:  &batcher{lanes: map[string]*lane{}},
		watchdog: &watchdog{suspects: map[net.Conn]*time.Timer{}},
		http: &http.Client{
			Transport: config.Transport,
			// Following a redirect could turn a write into a GET, whose success would pass for the write's.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

func newTransport() *http.Transport {
	const connectTimeout = 5 * time.Second
	return &http.Transport{
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     30 * time.Second,
		// For the calls that have no time limit, which the watchdog cannot help.
		HTTP2: &http.HTTP2Config{SendPingTimeout: defaultAttemptTimeout},
	}
}

// WithoutRetries returns a client that tries each call once, over the same connections.
func (c *Client) WithoutRetries() *Client {
	once := *c
	once.once = true
	return &once
}

// WithoutStale returns a client that takes a stale answer for a 503, and so tries again, over the same connections.
// A list that is stale may lack whole rows.
func (c *Client) WithoutStale() *Client {
	fresh := *c
	fresh.fresh = true
	return &fresh
}

// CloseIdleConnections closes the connections that no call is using. The client stays usable, and
// holds nothing else that needs closing.
func (c *Client) CloseIdleConnections() { c.http.CloseIdleConnections() }

// A ShopClient calls the routes of one shop. It is safe for concurrent use.
type ShopClient struct {
	client *Client
	id     string
}

// Shop returns the client of a shop, which need not exist yet. It is cheap, and sends nothing.
func (c *Client) Shop(id string) *ShopClient { return &ShopClient{client: c, id: id} }

// ID returns the shop's id.
func (s *ShopClient) ID() string { return s.id }

func (s *ShopClient) path(parts ...string) string { return ShopPath(s.id, parts...) }
