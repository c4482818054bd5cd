package chaos

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const savedScenario = "scenario.txt"

// save writes a failed trial to a new folder, with every log under workDir, and returns the folder.
func (t trial) save(o *outcome, workDir string) (string, error) {
	if err := os.MkdirAll(t.options.SaveDir, 0o750); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(t.options.SaveDir, fmt.Sprintf("%s-seed-%d-", t.scenario.Name, t.seed))
	if err != nil {
		return "", err
	}
	write := func(name string, data []byte, readErr error) {
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}

	write(savedScenario, fmt.Appendf(nil, "# %s\n%s", t.command(dir), t.scenario), nil)
	write("timeline.txt", []byte(o.timeline.String()), nil)
	write("problems.txt", []byte(strings.Join(o.problems(), "\n")+"\n"), nil)
	for _, s := range o.subjects {
		data, err := json.Marshal(s.History(), jsontext.WithIndent(" "))
		write("history-"+s.History().Shop+".json", data, err)
	}
	for _, pattern := range []string{"postgres/*.log", rigDir + "/*.log", rigDir + "/*/*.log"} {
		logs, _ := fs.Glob(os.DirFS(workDir), pattern)
		for _, log := range logs {
			data, err := os.ReadFile(filepath.Join(workDir, log))
			name, _, _ := strings.Cut(strings.TrimPrefix(log, rigDir+"/"), "/") // A store's log is named for its folder.
			write(strings.TrimSuffix(name, ".log")+".log", data, err)
		}
	}
	return dir, err
}

// command returns the command line that runs a saved trial again.
func (t trial) command(saved string) string {
	return fmt.Sprintf("till chaos %s --seed %d --durability %s --rate %d",
		filepath.Join(saved, savedScenario), t.seed, t.options.Durability, t.options.Rate)
}
