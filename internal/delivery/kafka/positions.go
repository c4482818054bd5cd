package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// shortestOffsetLife is the least that brokers keep an idle group's offsets by default. A younger
// command cannot have been read by a group whose offsets have expired since.
const shortestOffsetLife = 24 * time.Hour

const noPosition = -1

var errPositionLost = errors.New("the group has no position in a partition")

// A partition is where the group stands in one partition of the commands topic.
type partition struct {
	id         int32
	start, end int64 // The offsets that Kafka still has, with end the next to be written.
	position   int64
	// mayBeRead is why a group with no position may have been here before, if it may.
	mayBeRead string
}

// gap says why the group cannot just go on in the partition, if it cannot.
func (p partition) gap() string {
	switch {
	case p.position > p.end:
		return fmt.Sprintf("the group is at offset %d, beyond the end at %d", p.position, p.end)
	case p.position != noPosition && p.position < p.start:
		return fmt.Sprintf("offsets %d to %d were deleted unread", p.position, p.start-1)
	case p.position != noPosition:
		return ""
	}
	var risks []string
	if p.start > 0 {
		risks = append(risks, fmt.Sprintf("offsets 0 to %d were deleted, perhaps unread", p.start-1))
	}
	if p.start < p.end && (p.start > 0 || p.mayBeRead != "") {
		risks = append(risks, fmt.Sprintf("offsets %d to %d may have been applied already%s", p.start, p.end-1, p.mayBeRead))
	}
	if len(risks) == 0 {
		return ""
	}
	return "the group has no offset, and " + strings.Join(risks, ", and ")
}

// takePositions makes sure that the group will neither skip a command nor apply an old one again.
// It returns the partitions that were added since the group began, and that it has yet to read.
func (b *Bridge) takePositions(ctx context.Context, options []kgo.Opt) (unread []int32, err error) {
	ctx, cancel := context.WithTimeout(ctx, kafkaTimeout)
	defer cancel()
	kafka, err := kgo.NewClient(options...)
	if err != nil {
		return nil, fatalError{err}
	}
	defer kafka.Close()
	admin := kadm.NewClient(kafka)
	partitions, err := b.survey(ctx, admin)
	if err != nil {
		return nil, fmt.Errorf("reading the group's offsets: %w", err)
	}

	var moves kadm.Offsets
	var blocked []partition
	isNew := hasNoPosition(partitions)
	for _, p := range partitions {
		from, given := b.CommandsFrom[p.id]
		switch gap := p.gap(); {
		case gap != "" && given && p.start <= from && from <= p.end:
			b.Log.Warn("going on as --commands-from says", "partition", p.id, "offset", from, "gap", gap)
			moves.AddOffset(b.CommandsTopic, p.id, from, -1)
		case gap != "":
			blocked = append(blocked, p)
		case isNew: // Recorded before any command is applied, so that a crash does not look like a loss.
			moves.AddOffset(b.CommandsTopic, p.id, p.start, -1)
		case p.position == noPosition:
			unread = append(unread, p.id)
		}
	}
	if len(blocked) > 0 {
		return nil, fatalError{b.gapError(blocked)}
	}
	if len(moves) == 0 {
		return unread, nil
	}
	// Kafka refuses this while the group has members, so it cannot move a bridge that is at work.
	if err := admin.CommitAllOffsets(ctx, b.commandsGroup(), moves); err != nil {
		return nil, fmt.Errorf("setting the group's offsets, which waits until no other bridge is in it: %w", err)
	}
	return unread, nil
}

func hasNoPosition(partitions []partition) bool {
	return !slices.ContainsFunc(partitions, func(p partition) bool { return p.position != noPosition })
}

// survey reads the starts, the positions and the ends in that order. All only rise, so another
// bridge's progress meanwhile cannot look like a gap.
func (b *Bridge) survey(ctx context.Context, admin *kadm.Client) ([]partition, error) {
	starts, err := whole(admin.ListStartOffsets(ctx, b.CommandsTopic))
	if err != nil {
		return nil, err
	}
	letters, err := whole(admin.ListEndOffsets(ctx, b.DeadLetterTopic))
	if err != nil {
		return nil, err
	}
	positions, err := admin.FetchOffsetsForTopics(ctx, b.commandsGroup(), b.CommandsTopic)
	if err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return nil, err
	}
	ends, err := whole(admin.ListEndOffsets(ctx, b.CommandsTopic))
	if err != nil {
		return nil, err
	}
	// After the ends, since this answers with a later end for a partition that it finds empty.
	young := min(b.keyRetention, shortestOffsetLife)
	firstYoung, err := whole(admin.ListOffsetsAfterMilli(ctx, time.Now().Add(-young).UnixMilli(), b.CommandsTopic))
	if err != nil {
		return nil, err
	}

	var partitions []partition
	for _, id := range slices.Sorted(maps.Keys(starts[b.CommandsTopic])) {
		p := partition{id: id, start: starts[b.CommandsTopic][id].Offset, end: ends[b.CommandsTopic][id].Offset, position: noPosition}
		if stored, found := positions.Lookup(b.CommandsTopic, id); found {
			p.position = stored.At
		}
		if firstYoung[b.CommandsTopic][id].Offset != p.start {
			p.mayBeRead = fmt.Sprintf(" (the first is over %.0f hours old)", young.Hours())
		}
		partitions = append(partitions, p)
	}
	// Keys make a young command harmless to send again, unless it was refused the first time.
	hasLetters := false
	letters.Each(func(end kadm.ListedOffset) { hasLetters = hasLetters || end.Offset > 0 })
	if hasLetters && hasNoPosition(partitions) {
		for i := range partitions {
			partitions[i].mayBeRead = " (there have been dead letters)"
		}
	}
	return partitions, nil
}

// whole fails a listing if any partition of it failed.
func whole(offsets kadm.ListedOffsets, err error) (kadm.ListedOffsets, error) {
	return offsets, errors.Join(err, offsets.Error())
}

func (b *Bridge) gapError(blocked []partition) error {
	var gaps, starts, ends []string
	for _, p := range blocked {
		gaps = append(gaps, fmt.Sprintf("in partition %d, %s", p.id, p.gap()))
		starts, ends = append(starts, fmt.Sprint(p.id, "=", p.start)), append(ends, fmt.Sprint(p.id, "=", p.end))
	}
	return fmt.Errorf("group %q cannot go on in topic %q: %s. Start once with --commands-from %s to apply all that the topic still has, "+
		"with --commands-from %s to apply none of it, or with offsets in between",
		b.commandsGroup(), b.CommandsTopic, strings.Join(gaps, "; "), strings.Join(starts, ","), strings.Join(ends, ","))
}

// holdPositions keeps the client from choosing an offset by itself. It reports an error instead,
// for which lostPosition is true, and takePositions is the one to judge.
func holdPositions(unread []int32) []kgo.Opt {
	return []kgo.Opt{
		kgo.ConsumeResetOffset(kgo.NoResetOffset().At(0)),
		kgo.OnOffsetsFetched(func(_ context.Context, _ *kgo.Client, fetched *kmsg.OffsetFetchResponse) error {
			for _, topic := range fetched.Topics {
				for _, p := range topic.Partitions {
					if p.Offset == noPosition && !slices.Contains(unread, p.Partition) {
						return errPositionLost
					}
				}
			}
			return nil
		}),
	}
}

func lostPosition(err error) bool {
	return errors.Is(err, errPositionLost) || errors.Is(err, kerr.OffsetOutOfRange)
}
