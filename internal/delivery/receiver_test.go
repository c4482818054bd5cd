package delivery_test

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"till/internal/service/tilltest"
)

// An attempt is one request that a receiver got.
type attempt struct {
	seq    int64 // The last, of a batch.
	events []jsontext.Value
	body   string
	header http.Header
	at     time.Time
	taken  bool // It was answered with 200.
}

func (a *attempt) unpack(batched bool) error {
	a.events = []jsontext.Value{jsontext.Value(a.body)}
	if batched {
		var batch struct {
			Data []jsontext.Value `json:"data"`
		}
		if err := json.Unmarshal([]byte(a.body), &batch, json.RejectUnknownMembers(true)); err != nil || len(batch.Data) == 0 {
			return cmp.Or(err, errors.New("the batch is empty"))
		}
		a.events = batch.Data
	}
	var last event
	err := json.Unmarshal(a.events[len(a.events)-1], &last)
	a.seq = last.Seq
	return err
}

func (a *attempt) signedBy(t testing.TB, secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	tilltest.Must(t, err)
	return verifier.Verify([]byte(a.body), a.header) == nil
}

// A receiver is an endpoint with a webhook that points at it.
type receiver struct {
	store      *store
	id, secret string

	mu       sync.Mutex
	attempts []attempt
	highest  int64
}

// A reaction may answer an attempt itself, and then reports that it did.
type reaction func(w http.ResponseWriter, r *http.Request, seq int64) bool

func (s *store) subscribe(fields object, react reaction) *receiver {
	s.t.Helper()
	r, batched := &receiver{store: s}, fields["batch"] != nil
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The sender was killed in mid-request.
		}
		a := attempt{body: string(body), header: request.Header, at: time.Now()}
		if err := a.unpack(batched); err != nil {
			s.t.Errorf("cannot read %q: %v", body, err)
		}
		defer func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.attempts = append(r.attempts, a); a.taken {
				r.highest = max(r.highest, a.seq)
			}
		}()
		a.taken = react == nil || !react(w, request, a.seq)
	}))
	s.t.Cleanup(func() {
		endpoint.Listener.Close()
		endpoint.CloseClientConnections()
		endpoint.Close()
	})
	fields["url"] = endpoint.URL + "/?token=hush"
	var created struct {
		ID     string `json:"id"`
		Secret string `json:"secret"`
	}
	s.do(http.MethodPost, "", fields, &created, "webhooks")
	r.id, r.secret = created.ID, created.Secret
	return r
}

func (r *receiver) all() []attempt {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.attempts)
}

func (r *receiver) seqs() (seqs []int64) {
	for _, a := range r.all() {
		seqs = append(seqs, a.seq)
	}
	return seqs
}

func (r *receiver) wantSeqs(want ...int64) {
	r.store.t.Helper()
	if got := r.seqs(); !slices.Equal(got, want) {
		r.store.t.Errorf("got the events %v, want %v", got, want)
	}
}

// await returns once the receiver has taken the event.
func (r *receiver) await(seq int64) {
	r.store.t.Helper()
	progress(r.store.t, "deliveries", int(seq), func() int {
		r.mu.Lock()
		defer r.mu.Unlock()
		return int(r.highest)
	})
}

func (r *receiver) call(server *tilltest.Server, method, action, body string) *tilltest.Response {
	r.store.t.Helper()
	return server.Call(r.store.t, tilltest.Request{Method: method, Path: "/v1/shops/" + r.store.id + "/webhooks/" + r.id + action, Body: body})
}

func (r *receiver) awaitStatus(server *tilltest.Server, pattern string) *tilltest.Response {
	r.store.t.Helper()
	var response *tilltest.Response
	tilltest.Eventually(r.store.t, "the webhook shows "+pattern, func() bool {
		response = r.call(server, "GET", "", "")
		return response.Matches(pattern)
	})
	return response
}

// awaitRelease returns once no server holds the webhook's lease.
func (r *receiver) awaitRelease(stores *tilltest.Stores) {
	r.store.t.Helper()
	tilltest.Eventually(r.store.t, "the lease is given back", func() bool {
		return len(stores.SQL(r.store.t, `SELECT 1 FROM till.webhooks WHERE id = $1 AND lease IS NOT NULL`, r.id)) == 0
	})
}
