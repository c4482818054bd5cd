package stack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// SentinelSet is the name under which a Sentinel knows its primary.
const SentinelSet = "till"

// StartSentinel starts a Sentinel that fails the primary over when it and another have not
// heard from it for half a second.
func StartSentinel(ctx context.Context, dir string, primary *Redis) (*Redis, error) {
	dir, err := makeDir(dir)
	if err != nil {
		return nil, err
	}
	config := filepath.Join(dir, "sentinel.conf")
	text := fmt.Sprintf("sentinel monitor %[1]s 127.0.0.1 %[2]d 2\n"+
		"sentinel down-after-milliseconds %[1]s 500\n"+
		"sentinel failover-timeout %[1]s 2000\n", SentinelSet, primary.port)
	if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
		return nil, err
	}
	return startRedisServer(ctx, RedisOptions{Dir: dir, Args: []string{config, "--sentinel"}})
}
