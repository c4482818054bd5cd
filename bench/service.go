package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"till/bench/internal/baseline"
	"till/bench/internal/report"
	"till/internal/client"
	"till/stack"
)

// A service is the server under load.
type service struct {
	url, key string
	client   *client.Client
	design   string // Of the baseline that it is. Empty for till.

	// The processes that the session started.
	server   *stack.Till
	redis    *stack.Redis
	postgres *stack.Postgres
}

// withService lends use a server on new stores, so that no run inherits another's data,
// vacuum or checkpoint. The server is till, or else the named baseline.
func (s *session) withService(ctx context.Context, design string, args []string, use func(*service) error) (err error) {
	cores, err := chooseCores(s.Pin)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.DataDir, "till-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir), cores.useAll()) }()
	if err := cores.useService(); err != nil {
		return err
	}

	s.progress.update("starting the servers")
	v := &service{key: rand.Text(), design: design}
	options := stack.TillOptions{Binary: s.Binary, AdminKey: v.key, Args: slices.Concat(s.ServeArgs, args)}
	if design != "" {
		options.Command, options.Args = []string{"bench", "baseline", design}, nil
	}
	if design != baseline.Ceiling {
		if v.redis, err = stack.StartRedis(ctx, stack.RedisOptions{Dir: filepath.Join(dir, "redis")}); err != nil {
			return err
		}
		defer v.redis.Kill()
		if v.postgres, err = stack.StartPostgres(ctx, stack.PostgresOptions{Dir: filepath.Join(dir, "postgres")}); err != nil {
			return err
		}
		defer v.postgres.Crash()
		options.RedisURL, options.PostgresURL = v.redis.URL(), v.postgres.URL()
		if err := v.readVersions(ctx, filepath.Join(dir, "postgres"), &s.report.Machine); err != nil {
			return err
		}
	}
	if v.server, err = stack.StartTill(ctx, options); err != nil {
		return err
	}
	defer v.server.Kill()
	if err := errors.Join(cores.useGenerator(), v.connect(ctx, v.server.URL())); err != nil {
		return err
	}
	return use(v)
}

// connect tries the service once, so that a wrong address is reported at once.
func (v *service) connect(ctx context.Context, url string) (err error) {
	v.url = strings.TrimRight(url, "/")
	if v.client, err = client.New(url, v.key); err != nil {
		return err
	}
	return v.client.Do(ctx, client.Request{Method: http.MethodGet, Path: "/healthz"}, nil)
}

func (v *service) readVersions(ctx context.Context, postgresDir string, machine *report.Machine) error {
	info, redisErr := v.redis.Info(ctx, "server")
	version, postgresErr := os.ReadFile(filepath.Join(postgresDir, "data", "PG_VERSION"))
	machine.Redis, machine.Postgres = info["redis_version"], strings.TrimSpace(string(version))
	return errors.Join(redisErr, postgresErr)
}

// scriptSeconds returns the time that Redis has spent in scripts, or 0 if it is not ours to ask.
func (v *service) scriptSeconds(ctx context.Context) (float64, error) {
	if v.redis == nil {
		return 0, nil
	}
	info, err := v.redis.Info(ctx, "commandstats")
	if err != nil {
		return 0, err
	}
	var total float64
	for command, stats := range info {
		if strings.HasPrefix(command, "cmdstat_eval") || strings.HasPrefix(command, "cmdstat_fcall") {
			var calls, microseconds int64
			if _, err := fmt.Sscanf(stats, "calls=%d,usec=%d", &calls, &microseconds); err != nil {
				return 0, fmt.Errorf("read %s: %w", command, err)
			}
			total += float64(microseconds) / 1e6
		}
	}
	return total, nil
}

// ServeBaseline is the process that Compare starts in place of `till serve`.
func ServeBaseline(ctx context.Context, design, listen, redisURL, postgresURL, adminKey string) error {
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	return baseline.Serve(ctx, design, listener, baseline.Settings{RedisURL: redisURL, PostgresURL: postgresURL, AdminKey: adminKey})
}
