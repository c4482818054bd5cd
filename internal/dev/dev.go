// Package dev keeps a Redis and a Postgres in one folder, for trying till on one's own machine.
package dev

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"till/internal/stack"
)

// RestartAfter is how long a Redis that has died is left so: long enough to watch what shops do.
const RestartAfter = 10 * time.Second

// Stores are the two servers of a data folder.
type Stores struct {
	Redis       *stack.Redis
	PostgresURL string

	dir      string
	lock     *os.File
	postgres *stack.Postgres
}

// Start starts both servers on whatever data the folder holds, each behind a password.
func Start(ctx context.Context, dir string) (_ *Stores, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	s := &Stores{dir: dir}
	if s.lock, err = os.Open(dir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Stop())
		}
	}()
	if syscall.Flock(int(s.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return nil, fmt.Errorf("another till dev is using %s; stop it, or choose another folder with --data", dir)
	}
	if s.Redis, err = stack.StartRedis(ctx, stack.RedisOptions{Dir: filepath.Join(dir, "redis"), Password: rand.Text()}); err != nil {
		return nil, err
	}
	if s.postgres, err = stack.StartPostgres(ctx, stack.PostgresOptions{Dir: filepath.Join(dir, "postgres")}); err != nil {
		return nil, err
	}
	s.PostgresURL, err = s.postgres.CreateDatabase(ctx, "till")
	return s, err
}

// Stop stops both servers, and frees the folder.
func (s *Stores) Stop() (err error) {
	if s.Redis != nil {
		err = s.Redis.Stop()
	}
	if s.postgres != nil {
		err = errors.Join(err, s.postgres.Stop())
	}
	return errors.Join(err, s.lock.Close())
}

// AdminKey returns the folder's key, making one up the first time.
func (s *Stores) AdminKey() (string, error) {
	path := filepath.Join(s.dir, "admin-key")
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key = []byte(rand.Text())
		err = os.WriteFile(path, key, 0o600)
	}
	return string(key), err
}

// KeepRedisRunning starts Redis again whenever it has been dead for RestartAfter, until ctx ends.
func (s *Stores) KeepRedisRunning(ctx context.Context, log *slog.Logger) {
	check := time.NewTicker(time.Second)
	defer check.Stop()
	for alive := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-check.C:
		}
		if s.Redis.Running() {
			alive = time.Now()
		} else if time.Since(alive) >= RestartAfter {
			if err := s.Redis.Restart(ctx); err != nil {
				log.Error("cannot start Redis again", "error", err)
			} else {
				log.Info("started Redis again", "pid", s.Redis.Pid())
			}
			alive = time.Now()
		}
	}
}
