package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"till/bench/internal/report"
)

// tableBytes names no table, so that it fits any build. The baselines keep theirs in public.
const tableBytes = `
	SELECT coalesce(sum(pg_total_relation_size(c.oid)), 0)::bigint
	FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
	WHERE n.nspname IN ('till', 'public') AND c.relkind IN ('r', 'm')`

// A Usage is what the stores have spent so far. It is zero where they are not ours to ask.
type Usage struct {
	ScriptSeconds float64
	PostgresBytes int64 // Of tables and their indexes.
}

// Usage asks the stores.
func (v *Service) Usage(ctx context.Context) (used Usage, err error) {
	if v.hasRedis() {
		if used.ScriptSeconds, err = v.scriptSeconds(ctx); err != nil {
			return used, fmt.Errorf("read Redis's time in scripts: %w", err)
		}
	}
	if v.Postgres != nil {
		if used.PostgresBytes, err = v.postgresBytes(ctx); err != nil {
			return used, fmt.Errorf("read the size of the tables: %w", err)
		}
	}
	return used, nil
}

func (v *Service) hasRedis() bool { return v.Redis != nil && v.Redis.Running() }

func (v *Service) postgresBytes(ctx context.Context) (bytes int64, err error) {
	conn, err := pgx.Connect(ctx, v.Postgres.URL())
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, tableBytes).Scan(&bytes)
	return bytes, err
}

func (v *Service) scriptSeconds(ctx context.Context) (float64, error) {
	info, err := v.Redis.Info(ctx, "commandstats")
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

func (v *Service) readVersions(ctx context.Context, postgresDir string, machine *report.Machine) error {
	info, redisErr := v.Redis.Info(ctx, "server")
	version, postgresErr := os.ReadFile(filepath.Join(postgresDir, "data", "PG_VERSION"))
	machine.Redis, machine.Postgres = info["redis_version"], strings.TrimSpace(string(version))
	return errors.Join(redisErr, postgresErr)
}
