package server_test

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// A step is perhaps a time, then a command with its indented lines, then what that prints.
	consoleStep = regexp.MustCompile(`(?:# (.*)\n)?\$ (.*\n(?: .*\n)*)((?:[^$#].*\n)*)`)

	walkthroughs = []string{"guides/checkout.md", "guides/drop.md", "guides/concert.md", "guides/chain.md", "operating/security.md"}
)

func TestManualsExamplesPrintWhatItShows(t *testing.T) {
	t.Parallel()
	manual := os.DirFS("../docs")
	start, err := fs.ReadFile(manual, "start.md")
	tilltest.Must(t, err)
	sharedFunction := consoleStep.FindSubmatch(consoleBlock.Find(start))[2]

	paths, err := fs.Glob(manual, "*/*.md")
	tilltest.Must(t, err)
	for _, path := range append(paths, "start.md") {
		page, err := fs.ReadFile(manual, path)
		tilltest.Must(t, err)
		if consoleBlock.Match(page) {
			t.Run(path, func(t *testing.T) { runExamples(t, string(sharedFunction), string(page)) })
		} else if slices.Contains(walkthroughs, path) {
			t.Errorf("%s has no examples to run", path)
		}
	}
}

// runExamples gives a page a till and a shell of its own, so that it relies on nothing but the shared function.
func runExamples(t *testing.T, sharedFunction, page string) {
	t.Parallel()
	clock := tilltest.NewClock(t, "2030-01-07T08:00:00Z")
	server := tilltest.NewStores(t).Serve(t, clock.Use, func(c *service.Config) { c.Engine.RedisTimeout = tilltest.Patience })
	run := startShell(t, "TILL_URL="+server.URL(), "TILL_ADMIN_KEY="+tilltest.AdminKey)
	run(sharedFunction + fmt.Sprintf("till() { %q \"$@\"; }\n", tilltest.Binary(t)))

	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		steps := consoleStep.FindAllStringSubmatch(block[1], -1)
		wantSame(t, "commands found in "+block[1], len(steps), max(1, strings.Count(block[0], "\n$ ")))
		for _, step := range steps {
			at, command, want := step[1], step[2], step[3]
			if at != "" {
				clock.Set(t, at)
			}
			if got := run(command); got != want {
				t.Fatalf("$ %sprinted\n%swant\n%s", command, got, want)
			}
		}
	}
}

// startShell returns a function that runs commands in one bash, and returns what each prints.
func startShell(t *testing.T, environment ...string) func(command string) string {
	t.Helper()
	for _, program := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatalf("%v; install it with scripts/need %s", err, program)
		}
	}
	shell := exec.CommandContext(t.Context(), "bash")
	shell.Env = append([]string{"PATH=" + os.Getenv("PATH")}, environment...)
	input, err := shell.StdinPipe()
	tilltest.Must(t, err)
	output, err := shell.StdoutPipe()
	tilltest.Must(t, err)
	shell.Stderr = shell.Stdout
	tilltest.Must(t, shell.Start())
	t.Cleanup(func() { _ = shell.Wait() }) // It is killed as the test ends.

	printed := bufio.NewReader(output)
	return func(command string) string {
		_, err := fmt.Fprintf(input, "%sprintf '\\0'\n", command)
		tilltest.Must(t, err)
		text, err := printed.ReadString(0)
		if err != nil {
			t.Fatalf("$ %sended the shell: %s", command, text)
		}
		return strings.TrimSuffix(text, "\x00")
	}
}
