package stack

import (
	"os"
	"os/exec"
	"syscall"
)

func dieWithParent(attributes *syscall.SysProcAttr, signal syscall.Signal) {
	attributes.Pdeathsig = signal
}

// shareDir returns a path by which cmd reaches dir even if its user may not enter the folders
// above, such as /root.
func shareDir(cmd *exec.Cmd, dir *os.File) string {
	cmd.ExtraFiles = []*os.File{dir}
	return "/proc/self/fd/3"
}
