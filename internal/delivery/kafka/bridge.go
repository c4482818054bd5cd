// Package kafka bridges one shop and Kafka: its events go out to a topic, and messages on
// another come in as commands.
//
// The bridge is an ordinary HTTP client of till, so it cannot slow selling any more than other
// clients can. It has no state of its own: both of its positions are offsets in Kafka.
package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"till/client"
)

const (
	startTimeout = 15 * time.Second
	kafkaTimeout = 30 * time.Second
	firstRetry   = 50 * time.Millisecond
	longestRetry = 5 * time.Second
)

// A Bridge says what to connect. Either direction may be left out.
type Bridge struct {
	Till    *client.Client
	Shop    string
	Cluster Cluster
	Log     *slog.Logger
	// Group prefixes the consumer groups that hold the positions. It defaults to "till-SHOP".
	Group string

	EventsTopic string
	// EventsGroup holds the publisher's position, and defaults to Group + ".events". It can be
	// changed alone: a new Group would also lose the position in the commands.
	EventsGroup string
	After       int64 // Events up to this seq are not published.

	CommandsTopic   string
	DeadLetterTopic string // It defaults to CommandsTopic + ".dead-letter".
	InstanceID      string // With one, a restarted bridge gets its partitions back at once.
	// CommandsFrom has the offsets at which to go on, by partition. One counts only where the
	// group's own position is lost.
	CommandsFrom map[int32]int64

	keyRetention time.Duration // The shop's.
}

func (b *Bridge) commandsGroup() string { return b.Group + ".commands" }

// Run works until ctx ends. It waits out failures of till and of Kafka, and returns an error
// only for what an operator has to fix.
func (b Bridge) Run(ctx context.Context) error {
	b.Till = b.Till.WithoutRetries() // The bridge has its own, which it logs and never gives up.
	b.Group = cmp.Or(b.Group, "till-"+b.Shop)
	b.EventsGroup = cmp.Or(b.EventsGroup, b.Group+".events")
	b.DeadLetterTopic = cmp.Or(b.DeadLetterTopic, b.CommandsTopic+".dead-letter")
	options, err := b.Cluster.options()
	if err != nil {
		return err
	}
	if err := b.check(ctx, options); err != nil {
		return err
	}
	b.Log.Info("bridge started", "shop", b.Shop, "events_topic", b.EventsTopic, "commands_topic", b.CommandsTopic)

	directions, running := errgroup.WithContext(ctx)
	if b.EventsTopic != "" {
		directions.Go(func() error {
			start := bookmark{Seq: b.After}
			return b.persist(running, "publishing events", func() error { return b.publish(running, options, &start) })
		})
	}
	if b.CommandsTopic != "" {
		directions.Go(func() error {
			return b.persist(running, "consuming commands", func() error { return b.consume(running, options) })
		})
	}
	if err := directions.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// check turns a wrong setting into one line at the start, instead of retries without end.
func (b *Bridge) check(ctx context.Context, options []kgo.Opt) error {
	topics, err := b.topics()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	kafka, err := kgo.NewClient(options...)
	if err != nil {
		return err
	}
	defer kafka.Close()
	if err := kafka.Ping(ctx); err != nil {
		return fmt.Errorf("cannot talk to Kafka (check the brokers, TLS and SASL): %w", err)
	}
	found, err := kadm.NewClient(kafka).ListTopics(ctx, topics...)
	if err != nil {
		return fmt.Errorf("cannot list Kafka's topics: %w", err)
	}
	for _, topic := range topics {
		if err := found[topic].Err; err != nil {
			return fmt.Errorf("topic %q must exist before the bridge starts: %w", topic, err)
		}
	}
	shop, err := b.Till.Shop(b.Shop).Get(ctx)
	if err != nil {
		return fmt.Errorf("cannot read shop %q from till: %w", b.Shop, err)
	}
	b.keyRetention = time.Duration(shop.KeyRetentionHours) * time.Hour
	return nil
}

func (b *Bridge) topics() ([]string, error) {
	var topics []string
	if b.EventsTopic != "" {
		topics = append(topics, b.EventsTopic)
	}
	if b.CommandsTopic != "" {
		topics = append(topics, b.CommandsTopic, b.DeadLetterTopic)
	}
	if len(topics) == 0 {
		return nil, errors.New("nothing to do: name an events topic, a commands topic or both")
	}
	slices.Sort(topics)
	if len(slices.Compact(topics)) < len(topics) {
		return nil, errors.New("the events, commands and dead-letter topics must differ, or the bridge would feed on itself")
	}
	return topics, nil
}

// A fatalError is one that no retry can cure.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// persist repeats work until it succeeds, fails fatally, or ctx ends.
func (b *Bridge) persist(ctx context.Context, what string, work func() error) error {
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval, pace.MaxInterval = firstRetry, longestRetry
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := work()
		if _, fatal := errors.AsType[fatalError](err); fatal {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pace), backoff.WithMaxElapsedTime(0), backoff.WithNotify(func(err error, wait time.Duration) {
		b.Log.Warn(what+" failed", "error", err, "retry_in", wait.Round(time.Millisecond).String())
	}))
	return err
}

// call sends the request until till gives a definite answer: a success, or a refusal of this
// request. A rejected key or a missing shop says nothing about the request, and is fatal.
func (b *Bridge) call(ctx context.Context, request client.Request, out any) (refusal *client.Problem, err error) {
	err = b.persist(ctx, "calling till", func() error {
		err := b.Till.Do(ctx, request, out)
		problem, answered := errors.AsType[*client.Problem](err)
		switch {
		case !answered || problem.Code == "": // Whatever answered, it was not till.
			return err
		case problem.Status >= http.StatusInternalServerError || problem.Status == http.StatusRequestTimeout:
			return err
		case problem.Code == client.ErrUnauthorized || problem.Code == client.ErrShopNotFound:
			return fatalError{fmt.Errorf("till refuses the bridge: %w", problem)}
		}
		refusal = problem
		return nil
	})
	return refusal, err
}

// finishing returns a context for recording work that is done, which a shutdown lets finish.
func finishing(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), kafkaTimeout)
}
