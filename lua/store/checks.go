package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/rueidis"
)

const checkTimeout = 2 * time.Second

var (
	errReplica = errors.New("the Redis is a replica, and till needs the primary")
	errDenied  = errors.New("the Redis user has lost a permission")

	permissionsScript = script("permissions.lua")
)

// An unfitError is about a Redis that answers, but is set up in a way that till cannot use.
type unfitError struct{ error }

func unfit(format string, args ...any) error { return unfitError{fmt.Errorf(format, args...)} }

// needsOperator tells a wrong setting from an outage.
func needsOperator(err error) bool {
	if refusal, refused := errors.AsType[*rueidis.RedisError](err); refused {
		passing := []string{"LOADING", "BUSY", "CLUSTERDOWN", "MASTERDOWN", "TRYAGAIN", "max number of clients"}
		return !slices.ContainsFunc(passing, func(word string) bool { return strings.Contains(refusal.Error(), word) })
	}
	_, isUnfit := errors.AsType[unfitError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return isUnfit || untrusted || errors.Is(err, rueidis.ErrNoCache)
}

// isDenial recognises an ACL's refusal of a command, also inside a script, in each version's words.
func isDenial(refusal *rueidis.RedisError) bool {
	phrases := []string{"NOPERM", "ACL failure in script", "The user executing the script can't"}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(refusal.Error(), phrase) })
}

// connectAndCheck returns a client of a Redis that till can rely on. Only the client-side cache
// needs CLIENT, so it does without where Redis refuses that.
func connectAndCheck(ctx context.Context, options rueidis.ClientOption) (rueidis.Client, error) {
	if !options.DisableCache {
		client, err := connectAsTold(ctx, options)
		if !errors.Is(err, rueidis.ErrNoCache) {
			return client, err
		}
	}
	options.DisableCache, options.ClientName, options.ClientSetInfo = true, "", rueidis.DisableClientSetInfo
	return connectAsTold(ctx, options)
}

func connectAsTold(ctx context.Context, options rueidis.ClientOption) (rueidis.Client, error) {
	client, err := rueidis.NewClient(options)
	if err != nil {
		return nil, fmt.Errorf("cannot use Redis at %s; start it, or correct the Redis URL: %w",
			strings.Join(options.InitAddress, ", "), err)
	}
	if err := checkNodes(ctx, client, !options.DisableCache); err != nil {
		client.Close()
		return nil, err
	}
	return client, nil
}

// checkNodes needs one node to pass and none to be unfit: a dead node of a Cluster must not keep
// till from the others.
func checkNodes(ctx context.Context, client rueidis.Client, cached bool) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	nodes := client.Nodes()
	verdicts := make(chan error, len(nodes))
	for address, node := range nodes {
		go func() { verdicts <- checkNode(ctx, address, node, client.Mode(), cached) }()
	}
	outcome := errNotConnected
	for range nodes {
		err := <-verdicts
		if needsOperator(err) {
			return err
		}
		if outcome != nil {
			outcome = err
		}
	}
	return outcome
}

func checkNode(ctx context.Context, address string, node rueidis.Client, mode rueidis.ClientMode, cached bool) error {
	info, err := readInfo(ctx, node)
	if err != nil {
		return fmt.Errorf("the Redis at %s does not answer INFO, which till needs: %w", address, err)
	}
	version, _, _ := strings.Cut(info["redis_version"], ".")
	if major, err := strconv.Atoi(version); err == nil && major < 7 {
		return unfit("the Redis at %s is version %s; till needs 7.0 or later", address, info["redis_version"])
	}
	if policy := info["maxmemory_policy"]; policy != "" && policy != "noeviction" {
		return unfit("the Redis at %s may evict keys (%s); set maxmemory-policy to noeviction", address, policy)
	}
	if mode == rueidis.ClientModeStandalone && info["role"] == "slave" {
		return errReplica
	}
	// rueidis would ignore this refusal, and then never hear that what it has cached has changed.
	if cached && needsOperator(node.Do(ctx, node.B().ClientCaching().Yes().Build()).Error()) {
		return rueidis.ErrNoCache
	}
	missing, err := missingPermissions(ctx, node, mode)
	if err != nil {
		return fmt.Errorf("the Redis at %s does not run scripts (EVAL and EVALSHA) on the keys till:*: %w", address, err)
	}
	if len(missing) > 0 {
		return unfit("the user of the Redis at %s lacks permissions; add %s to its ACL", address, strings.Join(missing, " "))
	}
	return nil
}

// missingPermissions names no key at first, so that any node answers, whatever its slots. Where
// Redis insists on a key, the node that has it answers for all.
func missingPermissions(ctx context.Context, node rueidis.Client, mode rueidis.ClientMode) ([]string, error) {
	args := []string{string(mode)}
	missing, err := permissionsScript.Exec(ctx, node, nil, args).AsStrSlice()
	if needsOperator(err) {
		missing, err = permissionsScript.Exec(ctx, node, []string{"till:{shop}:key"}, args).AsStrSlice()
	}
	if refusal, refused := rueidis.IsRedisErr(err); refused {
		_, moved := refusal.IsMoved()
		if _, moving := refusal.IsAsk(); moved || moving {
			return nil, nil
		}
	}
	return missing, err
}

func readInfo(ctx context.Context, node rueidis.Client, sections ...string) (map[string]string, error) {
	text, err := node.Do(ctx, node.B().Info().Section(sections...).Build()).ToString()
	info := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		info[name] = value
	}
	return info, err
}
