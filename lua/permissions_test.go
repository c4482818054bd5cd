package lua

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandOfTheScriptsIsCheckedForPermission(t *testing.T) {
	checked, err := sources.ReadFile("permissions.lua")
	if err != nil {
		t.Fatal(err)
	}
	call := regexp.MustCompile(`call\w*\(\s*'([A-Z]+)'`)
	err = fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := sources.ReadFile(path)
		for _, found := range call.FindAllStringSubmatch(string(source), -1) {
			if !strings.Contains(string(checked), "{ '"+found[1]+"'") {
				t.Errorf("%s calls %s, which permissions.lua does not list", path, found[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
