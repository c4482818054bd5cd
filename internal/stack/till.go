package stack

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// TillOptions says how to run `till serve`.
type TillOptions struct {
	Binary      string // Empty means the running program.
	RedisURL    string
	PostgresURL string
	AdminKey    string
	Command     []string  // Runs in place of `serve`, with the same variables, if set.
	Args        []string  // Further flags of `till serve`.
	Log         io.Writer // Gets the server's log, if set.
}

// Till is a `till serve` process on a free port.
type Till struct{ server }

// StartTill starts a server and returns once it answers.
func StartTill(ctx context.Context, options TillOptions) (_ *Till, err error) {
	if options.Binary == "" {
		if options.Binary, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	if options.Command == nil {
		options.Command = []string{"serve"}
	}
	t := &Till{}
	t.server = server{
		name:        "till",
		log:         options.Log,
		ready:       t.healthy,
		stopSignal:  syscall.SIGTERM,
		crashSignal: syscall.SIGKILL,
		command: func() *exec.Cmd {
			cmd := exec.Command(options.Binary, slices.Concat(options.Command, options.Args)...)
			// The caller's own TILL_ settings are meant for a real service, not this one.
			cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TILL_") })
			cmd.Env = append(cmd.Env,
				"TILL_LISTEN="+t.Addr(),
				"TILL_REDIS_URL="+options.RedisURL,
				"TILL_POSTGRES_URL="+options.PostgresURL,
				"TILL_ADMIN_KEY="+options.AdminKey,
			)
			return cmd
		},
	}
	if err := t.start(ctx); err != nil {
		return nil, err
	}
	return t, nil
}

// URL returns the base address of the HTTP API.
func (t *Till) URL() string { return "http://" + t.Addr() }

// Kill ends the server with SIGKILL and waits for it to be gone.
func (t *Till) Kill() { t.crash() }

func (t *Till) healthy(ctx context.Context, _ int) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.URL()+"/healthz", nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("/healthz answered %s", response.Status)
	}
	return nil
}
