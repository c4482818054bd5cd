package stack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/redis/rueidis"
)

// RedisOptions says where and how to run Redis.
type RedisOptions struct {
	Dir  string   // Holds the data and redis.log. Created if missing.
	Port int      // 0 picks a free one.
	Args []string // Added to the command line, so they override the defaults.
	// Password, of letters and digits, is asked of every client, if set.
	Password string
}

// Redis is a redis-server that never evicts, and syncs its AOF before every reply.
type Redis struct {
	server
	dir      string
	password string
}

// StartRedis starts Redis on whatever data its folder holds, and returns once that is loaded.
func StartRedis(ctx context.Context, options RedisOptions) (*Redis, error) {
	options.Args = append([]string{
		"--save", "", "--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction",
	}, options.Args...)
	return startRedisServer(ctx, options)
}

func startRedisServer(ctx context.Context, options RedisOptions) (*Redis, error) {
	program, err := findRedis()
	if err != nil {
		return nil, err
	}
	dir, err := makeDir(options.Dir)
	if err != nil {
		return nil, err
	}
	r := &Redis{dir: dir, password: options.Password}
	r.server = server{
		name:        "Redis",
		port:        options.Port,
		logFile:     filepath.Join(dir, "redis.log"),
		ready:       r.loaded,
		stopSignal:  syscall.SIGTERM,
		crashSignal: syscall.SIGKILL,
		command: func() *exec.Cmd {
			place := []string{"--bind", "127.0.0.1", "--port", strconv.Itoa(r.port), "--dir", dir}
			cmd := exec.Command(program, slices.Concat(options.Args, place)...)
			if r.password != "" { // Through standard input, since every user can read a command line.
				cmd.Args = slices.Insert(cmd.Args, 1, "-")
				cmd.Stdin = strings.NewReader("requirepass " + r.password + "\n")
			}
			return cmd
		},
	}
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

// URL returns the address in the form that --redis-url takes.
func (r *Redis) URL() string {
	if r.password != "" {
		return "redis://default:" + r.password + "@" + r.Addr()
	}
	return "redis://" + r.Addr()
}

// Kill ends Redis with SIGKILL and waits for it to be gone.
func (r *Redis) Kill() { r.crash() }

// Wipe kills Redis and deletes its data, so that Restart brings it back empty.
func (r *Redis) Wipe() error {
	r.Kill()
	return errors.Join(os.RemoveAll(r.aofDir()), os.RemoveAll(filepath.Join(r.dir, "dump.rdb")))
}

// TruncateAOF kills Redis and cuts a fraction off the end of its log, as a power cut can when
// the disk has lied about a sync.
func (r *Redis) TruncateAOF(fraction float64) error {
	r.Kill()
	logs, _ := fs.Glob(os.DirFS(r.aofDir()), "*.incr.aof")
	if len(logs) == 0 {
		return fmt.Errorf("no log in %s", r.aofDir())
	}
	path := filepath.Join(r.aofDir(), logs[len(logs)-1])
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return os.Truncate(path, int64(float64(info.Size())*(1-fraction)))
}

// Do runs one administrative command, such as INFO or CONFIG SET, on a connection of its own.
func (r *Redis) Do(ctx context.Context, command ...string) (rueidis.RedisMessage, error) {
	client, err := rueidis.NewClient(rueidis.ClientOption{
		InitAddress:       []string{r.Addr()},
		Password:          r.password,
		ForceSingleClient: true,
		DisableCache:      true,
		DisableRetry:      true,
		// The defaults are sized for a long life, and cost megabytes.
		RingScaleEachConn: 1, ReadBufferEachConn: 4096, WriteBufferEachConn: 4096,
	})
	if client != nil { // A single client is returned even when its first connection fails.
		defer client.Close()
	}
	if err != nil {
		return rueidis.RedisMessage{}, err
	}
	return client.Do(ctx, client.B().Arbitrary(command[0]).Args(command[1:]...).Build()).ToMessage()
}

// Info returns the fields of INFO, for the given sections or else the default ones.
func (r *Redis) Info(ctx context.Context, sections ...string) (map[string]string, error) {
	reply, err := r.Do(ctx, append([]string{"INFO"}, sections...)...)
	if err != nil {
		return nil, err
	}
	text, err := reply.ToString()
	fields := map[string]string{}
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), ":"); ok {
			fields[name] = value
		}
	}
	return fields, err
}

func (r *Redis) loaded(ctx context.Context, pid int) error {
	info, err := r.Info(ctx)
	switch {
	case err != nil && strings.Contains(err.Error(), "NOAUTH"):
		return nil // Started with a password, so it will say no more.
	case err != nil:
		return err
	case info["process_id"] != strconv.Itoa(pid):
		return fmt.Errorf("another Redis answers on %s", r.Addr())
	case info["loading"] == "1":
		return errors.New("still loading its data")
	}
	return nil
}

func (r *Redis) aofDir() string { return filepath.Join(r.dir, "appendonlydir") }
