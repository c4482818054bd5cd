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

// enter makes cmd run as the folder's owner, and returns the path by which it finds the folder.
func (h home) enter(cmd *exec.Cmd) string {
	if h.owner == nil {
		return h.dir.Name()
	}
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: h.owner}
	return shareDir(cmd, h.dir)
}
