package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"till/client"
)

const (
	maxFetchBytes    = 16 << 20
	lanesAtOnce      = 128
	messagesPerRound = 256 // Of one lane.
	// sessionTimeout is how long the partitions of a dead bridge wait for another.
	sessionTimeout = 10 * time.Second
)

// consume applies the commands topic, from the group's offsets on, until something fails.
func (b *Bridge) consume(ctx context.Context, options []kgo.Opt) error {
	unread, err := b.takePositions(ctx, options)
	if err != nil {
		return err
	}
	rebalanceWaits := make(chan struct{}, 1)
	options = append(slices.Concat(options, holdPositions(unread)),
		kgo.ConsumerGroup(b.commandsGroup()),
		kgo.ConsumeTopics(b.CommandsTopic),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.KeepControlRecords(), // To commit past them, or their deletion would look like a lost command.
		kgo.FetchMaxBytes(maxFetchBytes),
		kgo.SessionTimeout(sessionTimeout),
		kgo.DisableAutoCommit(),
		kgo.BlockRebalanceOnPoll(),
		kgo.OnPartitionsCallbackBlocked(func(context.Context, *kgo.Client) {
			select {
			case rebalanceWaits <- struct{}{}:
			default:
			}
		}),
	)
	if b.InstanceID != "" {
		options = append(options, kgo.InstanceID(b.InstanceID))
	}
	kafka, err := kgo.NewClient(options...)
	if err != nil {
		return fatalError{err}
	}
	defer kafka.CloseAllowingRebalance()
	for ctx.Err() == nil {
		fetches := kafka.PollFetches(ctx)
		for _, failed := range fetches.Errors() {
			if lostPosition(failed.Err) {
				return failed.Err
			}
			// The client recovers from the others by itself, and may have records for other partitions.
			if ctx.Err() == nil {
				b.Log.Warn("fetching commands failed", "partition", failed.Partition, "error", failed.Err)
			}
		}
		if err := b.apply(ctx, kafka, lanesOf(fetches), rebalanceWaits); err != nil {
			return err
		}
		kafka.AllowRebalance()
	}
	return ctx.Err()
}

// apply works through the lanes. When the group wants to rebalance, it puts back what is left,
// so that two bridges never work on one partition, however long till takes.
func (b *Bridge) apply(ctx context.Context, kafka *kgo.Client, lanes []*lane, rebalanceWaits <-chan struct{}) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-rebalanceWaits:
			stop()
		case <-ctx.Done():
		}
	}()
	for len(lanes) > 0 && ctx.Err() == nil {
		if err := b.round(ctx, kafka, lanes); err != nil {
			return err
		}
		lanes = slices.DeleteFunc(lanes, (*lane).finished)
	}
	if len(lanes) > 0 {
		next := map[int32]kgo.EpochOffset{}
		for _, l := range lanes {
			next[l.waiting[0].Partition] = kgo.EpochOffset{Epoch: -1, Offset: l.waiting[0].Offset}
		}
		kafka.SetOffsets(map[string]map[int32]kgo.EpochOffset{b.CommandsTopic: next})
	}
	return nil
}

// A lane is what a poll brought from one partition. Its messages are applied one at a time.
type lane struct {
	waiting  []*kgo.Record
	answered *kgo.Record     // The last one that has its answer, until it is committed.
	refusal  *client.Problem // That answer, unless it was a success.
}

func (l *lane) finished() bool { return len(l.waiting) == 0 }

func lanesOf(fetches kgo.Fetches) []*lane {
	var lanes []*lane
	byPartition := map[int32]*lane{}
	for record := range fetches.RecordsAll() {
		if byPartition[record.Partition] == nil {
			byPartition[record.Partition] = &lane{}
			lanes = append(lanes, byPartition[record.Partition])
		}
		l := byPartition[record.Partition]
		l.waiting = append(l.waiting, record)
	}
	return lanes
}

// round advances every lane, then files the dead letters, then commits: an offset never passes
// a message whose fate is not on record.
func (b *Bridge) round(ctx context.Context, kafka *kgo.Client, lanes []*lane) error {
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(lanesAtOnce)
	for _, l := range lanes {
		workers.Go(func() error { return b.advance(working, l) })
	}
	failure := workers.Wait()
	if errors.Is(failure, context.Canceled) {
		failure = nil // What was answered before the interruption still counts.
	}

	ctx, cancel := finishing(ctx)
	defer cancel()
	var answered []*kgo.Record
	var letters []deadLetter
	for _, l := range lanes {
		if l.answered != nil {
			answered = append(answered, l.answered)
		}
		if l.refusal != nil {
			letters = append(letters, deadLetter{l.answered, l.refusal})
		}
		l.answered, l.refusal = nil, nil
	}
	if err := b.fileDeadLetters(ctx, kafka, letters); err != nil {
		return fmt.Errorf("writing to %s: %w", b.DeadLetterTopic, err)
	}
	if err := kafka.CommitRecords(ctx, answered...); err != nil {
		return fmt.Errorf("committing offsets: %w", err)
	}
	return failure
}

// advance applies messages for as long as all of them could be redelivered to no effect. Keys
// see to that, with two exceptions. A refusal does not use up its key, so a later message could
// turn it into a success. And confirm and cancel go by the order's status, which a later message
// for that order could change. The lane stops for a commit before either can happen.
func (b *Bridge) advance(ctx context.Context, l *lane) error {
	changedOrders := map[string]bool{}
	for _, record := range l.waiting[:min(len(l.waiting), messagesPerRound)] {
		if record.Attrs.IsControl() {
			l.answered, l.waiting = record, l.waiting[1:]
			continue
		}
		command, err := parseCommand(b.Shop, record.Value)
		if changedOrders[command.orderID] {
			break
		}
		if err != nil {
			l.refusal = &client.Problem{Code: "invalid_message", Detail: err.Error()}
		} else if l.refusal, err = b.send(ctx, command.request, record.Timestamp); err != nil {
			return err
		}
		l.answered, l.waiting = record, l.waiting[1:]
		if l.refusal != nil {
			break
		}
		if command.orderID != "" {
			changedOrders[command.orderID] = true
		}
	}
	return nil //nolint:nilerr // A message that does not parse has become a refusal.
}

// send has till answer a command, unless it is so old that till may have forgotten its key and
// would apply a repeat. It can get that old while till is down.
func (b *Bridge) send(ctx context.Context, request client.Request, written time.Time) (*client.Problem, error) {
	young, cancel := context.WithDeadline(ctx, written.Add(b.keyRetention))
	defer cancel()
	refusal, err := b.call(young, request, nil)
	if err != nil && young.Err() != nil && ctx.Err() == nil {
		return &client.Problem{Code: "too_old", Detail: fmt.Sprintf(
			"the message was written at %s, and the shop remembers keys for %.0f hours: check whether it was applied before you send it again",
			written.UTC().Format(time.RFC3339), b.keyRetention.Hours())}, nil
	}
	return refusal, err
}
