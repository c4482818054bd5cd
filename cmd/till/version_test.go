package main

import (
	"strings"
	"testing"
)

func TestVersionAndCompletion(t *testing.T) {
	version = "v1.2.3"
	t.Cleanup(func() { version = "" })
	for args, want := range map[string]string{
		"version":         "till v1.2.3 go1.",
		"completion bash": "__start_till",
		"completion zsh":  "#compdef till",
		"completion fish": "complete -c till",
		"__complete vers": "version\t",
	} {
		var out strings.Builder
		root := rootCommand()
		root.SetOut(&out)
		root.SetErr(&out)
		root.SetArgs(strings.Fields(args))
		if err := root.Execute(); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("till %s: error %v, and the output should hold %q:\n%.200s", args, err, want, out.String())
		}
	}
}
