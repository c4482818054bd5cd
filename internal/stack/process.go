// Package stack runs real Redis, Postgres and till processes on loopback, for `till dev`,
// tests, benchmarks and chaos runs.
//
// Each child has its own process group, so Ctrl-C reaches only the parent, which can then stop
// them in order. On Linux no child outlives its parent. A context bounds the start of a
// process, never its life.
//
// The package is the service's own, and no API. Other programs use till/client.
package stack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 30 * time.Second
	probeTimeout = 2 * time.Second
	probeEvery   = 10 * time.Millisecond
	portAttempts = 20
	lowestPort   = 10000
	portCount    = 22000
)

var errPortTaken = errors.New("the port is in use")

// server is a program that listens on one port and can be started on it again and again.
type server struct {
	name    string
	port    int
	log     io.Writer // Gets the program's output, if set.
	logFile string    // Has it appended instead, if set.
	command func() *exec.Cmd
	ready   func(ctx context.Context, pid int) error

	stopSignal  syscall.Signal // Asks for a clean shutdown.
	crashSignal syscall.Signal // Ends the program with none.

	current atomic.Pointer[process]
}

// process is one run of a server.
type process struct {
	*os.Process
	output tail
	exited chan struct{}
	err    error // Set before exited is closed.
}

// Addr returns the host and port, which stay the same across restarts.
func (s *server) Addr() string { return loopback(s.port) }

// Port returns the port alone.
func (s *server) Port() int { return s.port }

// Pid returns the id of the most recently started process.
func (s *server) Pid() int { return s.current.Load().Pid }

// Running reports whether that process has yet to exit.
func (s *server) Running() bool {
	select {
	case <-s.current.Load().exited:
		return false
	default:
		return true
	}
}

// Restart starts the program again on the same port and data, crashing it first if it is
// running, and returns once it answers.
func (s *server) Restart(ctx context.Context) error {
	s.crash()
	return s.launch(ctx)
}

// Stop shuts the program down cleanly and waits for it. It does nothing if it is not running.
func (s *server) Stop() error {
	if !s.Running() {
		return nil
	}
	p := s.current.Load()
	if p.end(s.stopSignal); p.err != nil {
		return fmt.Errorf("stop %s: %w\n%s", s.name, p.err, p.output.String())
	}
	return nil
}

// Freeze stops the process with SIGSTOP: its connections stay open and nothing answers.
func (s *server) Freeze() error { return s.current.Load().Signal(syscall.SIGSTOP) }

// Thaw lets a frozen process run on.
func (s *server) Thaw() error { return s.current.Load().Signal(syscall.SIGCONT) }

func (s *server) crash() { s.current.Load().end(s.crashSignal) }

// start launches the program for the first time. A port that was free when it was picked may
// be taken before the program binds it, so it then tries another.
func (s *server) start(ctx context.Context) (err error) {
	if s.port != 0 {
		return s.launch(ctx)
	}
	for range portAttempts {
		if s.port, err = FreePort(); err != nil {
			return err
		}
		if err = s.launch(ctx); !errors.Is(err, errPortTaken) {
			return err
		}
	}
	return err
}

func (s *server) launch(ctx context.Context) error {
	p, err := s.spawn()
	if err != nil {
		return fmt.Errorf("start %s: %w", s.name, err)
	}
	s.current.Store(p)
	if err := s.awaitReady(ctx, p); err != nil {
		s.crash()
		output := p.output.String()
		if strings.Contains(strings.ToLower(output), "address already in use") {
			return fmt.Errorf("start %s on %s: %w", s.name, s.Addr(), errPortTaken)
		}
		return fmt.Errorf("start %s: %w\n%s", s.name, err, output)
	}
	return nil
}

func (s *server) spawn() (*process, error) {
	p := &process{exited: make(chan struct{})}
	cmd := s.command()
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	dieWithParent(cmd.SysProcAttr, s.crashSignal)
	cmd.WaitDelay = time.Second // A killed program's own children may still hold its output open.

	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the thread that forked ends, so keep it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)

		cmd.Stdout = &p.output
		if s.logFile != "" {
			file, err := os.OpenFile(s.logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
			if err != nil {
				started <- err
				return
			}
			defer file.Close()
			cmd.Stdout = io.MultiWriter(&p.output, file)
		} else if s.log != nil {
			cmd.Stdout = io.MultiWriter(&p.output, s.log)
		}
		cmd.Stderr = cmd.Stdout

		err := cmd.Start()
		p.Process = cmd.Process
		if started <- err; err == nil {
			p.err = cmd.Wait()
		}
	}()
	return p, <-started
}

func (s *server) awaitReady(ctx context.Context, p *process) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		probeCtx, cancelProbe := context.WithTimeout(ctx, probeTimeout)
		err := s.ready(probeCtx, p.Pid)
		cancelProbe()
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return errors.Join(errors.New("it exited"), p.err)
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", ctx.Err(), err)
		case <-time.After(probeEvery):
		}
	}
}

// end signals the process and waits for it, killing it if it takes too long.
// Signalling fails only when the process has already exited.
func (p *process) end(signal syscall.Signal) {
	_ = p.Signal(signal)
	_ = p.Signal(syscall.SIGCONT) // It may be frozen.
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		_ = p.Kill()
		<-p.exited
	}
}

var (
	shuffledPorts = sync.OnceValue(func() []int { return rand.Perm(portCount) })
	portsTried    atomic.Int64
)

// FreePort returns a loopback port that nothing listens on. So that nothing takes it while its
// server is down, it lies below the range that the kernel hands to outgoing connections, and is not
// returned again until all the others have been.
func FreePort() (port int, err error) {
	for range portAttempts {
		port = lowestPort + shuffledPorts()[portsTried.Add(1)%portCount]
		var listener net.Listener
		if listener, err = net.Listen("tcp", loopback(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("find a free port: %w", err)
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// makeDir creates a server's folder, closes it to other users, and returns its absolute path.
func makeDir(dir string) (string, error) {
	if dir == "" {
		return "", errors.New("no data folder given")
	}
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

// tail keeps the end of a program's output, to explain why it failed.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 2048
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
