package main

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// It calls only what decides, so nothing is sent, whatever that says.
func TestBenchAsksBeforeItLoadsAnythingBeyondLoopback(t *testing.T) {
	decide := func(address, answer string, yes bool) (question string, goes bool) {
		var said strings.Builder
		cmd := &cobra.Command{}
		cmd.SetContext(t.Context())
		cmd.SetIn(strings.NewReader(answer))
		cmd.SetErr(&said)
		err := askToLoad(cmd, consent{given: yes}, address)
		return said.String(), err == nil
	}
	for _, near := range []string{"", "http://127.0.0.1:8080", "http://127.8.9.1", "https://LocalHost/", "http://[::1]:8080"} {
		if question, goes := decide(near, "", false); question != "" || !goes {
			t.Errorf("for %q it asked %q, and goes on: %t", near, question, goes)
		}
	}
	for far, host := range map[string]string{
		"https://till.example.com": "till.example.com", "http://192.0.2.1:8080": "192.0.2.1:8080", "http://[2001:db8::1]": "2001:db8::1",
		"http://localhost.example.com": "localhost.example.com", "http://127.0.0.1.example.com": "127.0.0.1.example.com",
		"http://localhost:hunter2@till.example.com": "till.example.com",
	} {
		for answer, want := range map[string]bool{"": false, "\n": false, "no\n": false, "y\n": true, "Yes\n": true} {
			question, goes := decide(far, answer, false)
			if goes != want || !strings.Contains(question, host) || strings.Contains(question, "hunter2") {
				t.Errorf("for %s it asked %q, and after %q goes on: %t", far, question, answer, goes)
			}
		}
		if question, goes := decide(far, "", true); question != "" || !goes {
			t.Errorf("for %s with --yes it asked %q, and goes on: %t", far, question, goes)
		}
	}
	for _, malformed := range []string{"till.example.com:8080", "http://[::1", "no address"} {
		if _, goes := decide(malformed, "y\n", false); goes {
			t.Errorf("it goes on with %q", malformed)
		}
	}
}

func TestBenchMeasuresFairlyByDefault(t *testing.T) {
	onLinux := runtime.GOOS == "linux"
	t.Setenv("TMPDIR", "/dev/shm")
	flags := overloadCommand().Flags()
	if data := flags.Lookup("data").Value.String(); data != "/var/tmp" {
		t.Errorf("with the temporary folder in memory, the stores' files go to %q", data)
	}
	if pin := flags.Lookup("pin").Value.String(); pin != strconv.FormatBool(onLinux && runtime.NumCPU() > 1) {
		t.Errorf("overload has --pin=%s", pin)
	}
}
