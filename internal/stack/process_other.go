//go:build !linux

package stack

import (
	"os"
	"os/exec"
	"syscall"
)

func dieWithParent(*syscall.SysProcAttr, syscall.Signal) {}

func shareDir(_ *exec.Cmd, dir *os.File) string { return dir.Name() }
