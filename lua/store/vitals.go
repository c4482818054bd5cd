package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"till/lua"

	"github.com/redis/rueidis"
)

// maxClockSkew is CLOCK_SKEW_MS of lib/limits.lua.
const maxClockSkew = 2 * time.Second

var trialSource = lua.Source("trial.lua")

// Vitals are what the primaries say of themselves.
type Vitals struct {
	// NoAOF means that some primary would forget its writes if it crashed.
	NoAOF bool
	// ClockIsOff means that every primary would refuse this server's calls with ErrClock.
	ClockIsOff bool
}

// Vitals reports false if no primary answers.
func (s *Store) Vitals(ctx context.Context) (all Vitals, known bool) {
	client := s.client.state.Load().client
	if client == nil {
		return all, false
	}
	nodes := client.Nodes()
	answers := make(chan *Vitals, len(nodes))
	for _, node := range nodes {
		go func() { answers <- vitalsOfPrimary(ctx, node) }()
	}
	all.ClockIsOff = true
	for range nodes {
		if one := <-answers; one != nil {
			all, known = Vitals{all.NoAOF || one.NoAOF, all.ClockIsOff && one.ClockIsOff}, true
		}
	}
	return all, known
}

func vitalsOfPrimary(ctx context.Context, node rueidis.Client) *Vitals {
	asked := time.Now()
	info, err := readInfo(ctx, node)
	if err != nil || info["role"] == "slave" {
		return nil
	}
	vitals := &Vitals{NoAOF: info["aof_enabled"] != "1"} // A managed Redis may leave the field out.
	if micros, err := strconv.ParseInt(info["server_time_usec"], 10, 64); err == nil {
		clock := time.UnixMicro(micros)
		vitals.ClockIsOff = asked.Sub(clock) > maxClockSkew || time.Until(clock) > maxClockSkew
	}
	return vitals
}

// TryWrites returns, for each epoch, the code with which Redis would refuse to decide there, such
// as OOM. It is empty if Redis would not, or does not answer.
func (s *Store) TryWrites(ctx context.Context, spaces []Keyspace) []string {
	client := s.client.state.Load().client
	if len(spaces) > 1 && client != nil && client.Mode() != rueidis.ClientModeCluster { // One speaks for all.
		return slices.Repeat(s.TryWrites(ctx, spaces[:1]), len(spaces))
	}
	commands := make(rueidis.Commands, len(spaces))
	for i, space := range spaces {
		commands[i] = s.client.B().Eval().Script(trialSource).Numkeys(1).Key(space.keys[headKey]).Build()
	}
	codes := make([]string, len(spaces))
	for i, result := range s.client.DoMulti(ctx, commands...) {
		if refusal, refused := rueidis.IsRedisErr(result.Error()); refused && !refusal.IsTryAgain() {
			codes[i], _, _ = strings.Cut(refusal.Error(), " ")
		}
	}
	return codes
}
