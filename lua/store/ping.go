package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/rueidis"
)

// Ping checks that Redis answers as a primary. In a Cluster, every primary must.
func (s *Store) Ping(ctx context.Context) error {
	state := s.client.state.Load()
	if err := state.refusal(0); err != nil {
		return err
	}
	err := s.ping(ctx, state)
	if errors.Is(err, rueidis.ErrNoCache) { // It has begun to refuse CLIENT, which a new client can do without.
		s.client.drop(state, err)
	}
	return err
}

func (s *Store) ping(ctx context.Context, state *linkState) error {
	if state.client.Mode() == rueidis.ClientModeCluster {
		return pingPrimaries(ctx, state.client)
	}
	info, err := readInfo(ctx, state.client, "replication")
	s.client.watch(state, err)
	if info["role"] != "slave" {
		return err
	}
	if state.client.Mode() == rueidis.ClientModeStandalone {
		s.client.drop(state, errReplica)
	}
	return errReplica
}

// A clusterView is what one node says of the Cluster.
type clusterView struct {
	self      string            // The node's id.
	primaries map[string]string // The address of each id that has slots.
	err       error
}

// pingPrimaries asks every node, and waits only for those that hold slots.
func pingPrimaries(ctx context.Context, client rueidis.Client) error {
	nodes := client.Nodes()
	views := make(chan clusterView, len(nodes))
	for _, node := range nodes {
		go func() { views <- readClusterView(ctx, node) }()
	}
	answered := map[string]bool{}
	var primaries map[string]string
	failure := errNotConnected
	for range nodes {
		view := <-views
		if errors.Is(view.err, rueidis.ErrNoCache) {
			return view.err
		}
		if view.err != nil {
			failure = view.err
			continue
		}
		answered[view.self] = true
		if len(view.primaries) > 0 {
			primaries = view.primaries
		}
		if primaries != nil && len(silent(primaries, answered)) == 0 {
			return nil
		}
	}
	if primaries == nil {
		return fmt.Errorf("no primary of the Cluster answers: %w", failure)
	}
	return fmt.Errorf("no answer from the Cluster's primary at %s", strings.Join(silent(primaries, answered), ", "))
}

func silent(primaries map[string]string, answered map[string]bool) []string {
	var addresses []string
	for id, address := range primaries {
		if !answered[id] {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

func readClusterView(ctx context.Context, node rueidis.Client) clusterView {
	const idField, addressField, flagsField, firstSlotField = 0, 1, 2, 8
	text, err := node.Do(ctx, node.B().ClusterNodes().Build()).ToString()
	view := clusterView{primaries: map[string]string{}, err: err}
	for line := range strings.Lines(strings.TrimPrefix(text, "txt:")) {
		fields := strings.Fields(line)
		if len(fields) > flagsField && strings.Contains(fields[flagsField], "myself") {
			view.self = fields[idField]
		}
		if len(fields) > firstSlotField {
			view.primaries[fields[idField]], _, _ = strings.Cut(fields[addressField], "@")
		}
	}
	return view
}
