package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/rueidis"
)

const redialEvery = 100 * time.Millisecond

var errNotConnected = errors.New("till is not connected to Redis")

// A link holds a client that has passed the checks, or else the reason that there is none, and
// then dials until there is one. It makes a new client because a demoted Redis keeps its
// connections: behind one address, only a new one reaches the primary.
type link struct {
	options rueidis.ClientOption
	state   atomic.Pointer[linkState]
	log     atomic.Pointer[slog.Logger]
	dropped chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}
}

// A linkState has a client or a reason. The builder outlasts its client.
type linkState struct {
	client  rueidis.Client
	reason  error
	builder rueidis.Builder
}

// openLink dials once, and fails only for what waiting cannot cure.
func openLink(ctx context.Context, options rueidis.ClientOption) (*link, error) {
	l := &link{options: options, dropped: make(chan struct{}, 1), stopped: make(chan struct{})}
	l.log.Store(slog.New(slog.DiscardHandler))
	l.state.Store(&linkState{builder: offlineBuilder()})
	client, err := l.dial(ctx)
	if needsOperator(err) {
		return nil, err
	}
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	go l.keepConnected(ctx, client)
	return l, nil
}

func (l *link) dial(ctx context.Context) (rueidis.Client, error) {
	client, err := connectAndCheck(ctx, l.options)
	if err != nil {
		l.state.Store(&linkState{reason: err, builder: l.B()})
		return nil, err
	}
	l.state.Store(&linkState{client: client, builder: client.B()})
	return client, nil
}

// keepConnected closes each client when it is dropped, and dials another.
func (l *link) keepConnected(ctx context.Context, client rueidis.Client) {
	defer close(l.stopped)
	if client == nil {
		client = l.redial(ctx)
	}
	for ; client != nil; client = l.redial(ctx) {
		select {
		case <-l.dropped:
		case <-ctx.Done():
		}
		client.Close()
	}
}

// redial returns a client, or nil once ctx has ended.
func (l *link) redial(ctx context.Context) rueidis.Client {
	var logged string
	for {
		select {
		case <-time.After(redialEvery):
		case <-ctx.Done():
			return nil
		}
		client, err := l.dial(ctx)
		if err == nil {
			return client
		}
		if needsOperator(err) && err.Error() != logged {
			logged = err.Error()
			l.log.Load().Error("Redis answers, but till cannot use it", "error", err)
		}
	}
}

// drop gives up the client that the state holds, unless another caller has.
func (l *link) drop(state *linkState, reason error) {
	if l.state.CompareAndSwap(state, &linkState{reason: reason, builder: state.builder}) {
		l.dropped <- struct{}{}
	}
}

// Close ends the connection, and the dialling.
func (l *link) Close() {
	l.stop()
	<-l.stopped
}

// B returns a builder of commands.
func (l *link) B() rueidis.Builder { return l.state.Load().builder }

// Do sends one command.
func (l *link) Do(ctx context.Context, command rueidis.Completed) rueidis.RedisResult {
	return l.send(command.Slot(), func(client rueidis.Client) rueidis.RedisResult { return client.Do(ctx, command) })
}

// DoCache reads through the client-side cache.
func (l *link) DoCache(ctx context.Context, command rueidis.Cacheable, ttl time.Duration) rueidis.RedisResult {
	return l.send(command.Slot(), func(client rueidis.Client) rueidis.RedisResult { return client.DoCache(ctx, command, ttl) })
}

// DoMulti sends commands in one round trip.
func (l *link) DoMulti(ctx context.Context, commands ...rueidis.Completed) []rueidis.RedisResult {
	if len(commands) == 0 {
		return nil
	}
	state := l.state.Load()
	if err := state.refusal(commands[0].Slot()); err != nil {
		return slices.Repeat([]rueidis.RedisResult{rueidis.NewErrorResult(err)}, len(commands))
	}
	results := state.client.DoMulti(ctx, commands...)
	for _, result := range results {
		l.watch(state, result.Error())
	}
	return results
}

func (l *link) exec(ctx context.Context, script *rueidis.Lua, keys, args []string) rueidis.RedisResult {
	return l.send(0, func(client rueidis.Client) rueidis.RedisResult { return script.Exec(ctx, client, keys, args) })
}

func (l *link) send(slot uint16, through func(rueidis.Client) rueidis.RedisResult) rueidis.RedisResult {
	state := l.state.Load()
	if err := state.refusal(slot); err != nil {
		return rueidis.NewErrorResult(err)
	}
	result := through(state.client)
	l.watch(state, result.Error())
	return result
}

// watch drops a client whose Redis would no longer pass the checks.
func (l *link) watch(state *linkState, err error) {
	refusal, refused := rueidis.IsRedisErr(err)
	switch {
	case !refused:
	case isDenial(refusal):
		l.drop(state, errDenied)
	case strings.HasPrefix(refusal.Error(), "READONLY") && state.client.Mode() == rueidis.ClientModeStandalone:
		l.drop(state, errReplica) // In the other modes, rueidis follows the primary.
	}
}

// refusal says why a command for the slot cannot be sent, if it cannot.
func (s *linkState) refusal(slot uint16) error {
	const unrouted = 1 << 15 // Marks the commands of a builder that is not a Cluster's.
	if s.client == nil {
		return fmt.Errorf("%w: %s", errNotConnected, s.reason.Error())
	}
	if slot&unrouted != 0 && s.client.Mode() == rueidis.ClientModeCluster {
		return errNotConnected // It was built before this client, which would panic.
	}
	return nil
}

// offlineBuilder returns a builder without connecting. rueidis gives one out only with a client.
func offlineBuilder() rueidis.Builder {
	client, _ := rueidis.NewClient(rueidis.ClientOption{
		InitAddress:       []string{"nowhere"},
		ForceSingleClient: true, // Such a client is returned even when it cannot connect.
		DialCtxFn: func(context.Context, string, *net.Dialer, *tls.Config) (net.Conn, error) {
			return nil, errNotConnected
		},
	})
	defer client.Close()
	return client.B()
}
