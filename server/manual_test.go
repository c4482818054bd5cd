package server_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"till/service/tilltest"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// A step is perhaps a time, then a command with its indented lines, then what that prints.
	consoleStep = regexp.MustCompile(`(?:# (.*)\n)?\$ (.*\n(?: .*\n)*)((?:[^$#].*\n)*)`)
)

func readManual(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../docs/api.md")
	tilltest.Must(t, err)
	return string(page)
}

func TestManualsExamplesPrintWhatItShows(t *testing.T) {
	t.Parallel()
	f := newFleet(t, asyncInRedis)
	f.clock.Set(t, "2030-01-07T08:00:00Z")
	run := startShell(t, "TILL_URL="+f.servers[0].URL(), "TILL_ADMIN_KEY="+tilltest.AdminKey)

	manual, commands := readManual(t), 0
	for _, block := range consoleBlock.FindAllStringSubmatch(manual, -1) {
		for _, step := range consoleStep.FindAllStringSubmatch(block[1], -1) {
			at, command, want := step[1], step[2], step[3]
			if at != "" {
				f.clock.Set(t, at)
			}
			if got := run(command); got != want {
				t.Fatalf("$ %sprinted\n%swant\n%s", command, got, want)
			}
			commands++
		}
	}
	wantSame(t, "commands run", commands, max(1, strings.Count(manual, "\n$ ")))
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
