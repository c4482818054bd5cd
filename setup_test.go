package till_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// need runs scripts/need on a PATH where Debian's commands only say how they were called.
func need(t *testing.T, programs ...string) string {
	t.Helper()
	bin := t.TempDir()
	for _, name := range []string{"bash", "env", "awk", "sort"} {
		path, err := exec.LookPath(name)
		if err != nil || os.Symlink(path, filepath.Join(bin, name)) != nil {
			t.Fatalf("cannot link %s: %v", name, err)
		}
	}
	const report = `echo "${0##*/} $*"`
	for name, script := range map[string]string{"sudo": `"$@"`, "apt-get": report, "service": report, "update-rc.d": report} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "scripts/need", programs...)
	cmd.Env = []string{"PATH=" + bin}
	out, _ := cmd.CombinedOutput() // It ends by noticing that nothing was installed.
	return string(out)
}

func TestSettingUpLeavesNoNewService(t *testing.T) {
	_, after, _ := strings.Cut(need(t, "redis", "jq"), "install --no-install-recommends redis-server jq\n")
	if !strings.HasSuffix(after, "\nservice redis-server stop\nupdate-rc.d redis-server disable\n") {
		t.Errorf("after installing Redis, it ran:\n%s", after)
	}
	if out := need(t, "jq"); !strings.Contains(out, "apt-get") || strings.Contains(out, "service") {
		t.Errorf("for jq alone, it ran:\n%s", out)
	}
}
