package stack

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// home is the folder of a program that refuses to run as root. Root hands it to the user
// "nobody", and runs the program as that user.
type home struct {
	dir   *os.File
	owner *syscall.Credential // Nil unless we are root.
}

func makeHome(dir string) (h home, err error) {
	if dir, err = makeDir(dir); err != nil {
		return h, err
	}
	if h.dir, err = os.Open(dir); err != nil || os.Geteuid() != 0 {
		return h, err
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return h, fmt.Errorf("find a user other than root to run Postgres as: %w", err)
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return h, err
	}
	h.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return h, h.dir.Chown(uid, gid)
}

func (h home) path(name string) string { return filepath.Join(h.dir.Name(), name) }

// write saves a file that only the folder's owner can read.
func (h home) write(name, text string) error {
	if err := os.WriteFile(h.path(name), []byte(text), 0o600); err != nil || h.owner == nil {
		return err
	}
	return os.Chown(h.path(name), int(h.owner.Uid), int(h.owner.Gid))
}

// enter makes cmd run as the folder's owner, and returns the path by which it finds the folder.
func (h home) enter(cmd *exec.Cmd) string {
	if h.owner == nil {
		return h.dir.Name()
	}
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: h.owner}
	return shareDir(cmd, h.dir)
}
