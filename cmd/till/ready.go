package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"till/internal/service"
)

func readyCommand() *cobra.Command {
	var (
		listen string
		pid    int
	)
	cmd := &cobra.Command{
		Use:   "ready",
		Short: "Succeed if the server on this machine is ready, for a container's health check",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if running := subcommandOf(pid); running != nil {
				own := running.Flags().Lookup("listen")
				if own == nil {
					_, err := fmt.Fprintln(cmd.OutOrStdout(), running.CommandPath(), "is running, and has no server to ask.")
					return err
				}
				if own.Changed {
					listen = own.Value.String()
				}
			}
			return service.Probe(cmd.Context(), listen)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:8080", "address that the server answers on")
	cmd.Flags().IntVar(&pid, "pid", 0, "go by this process's command line: use its --listen, or succeed if it is a till with no server (Linux)")
	fromEnvironment(cmd.Flags(), "listen")
	return cmd
}

// subcommandOf returns what a process asked till to do, with its flags, or nil if that is not plain.
// The process may be an init that has till's command line after its own.
func subcommandOf(pid int) *cobra.Command {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	args := strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	at := slices.IndexFunc(args, func(arg string) bool { return filepath.Base(arg) == "till" })
	if at < 0 {
		return nil
	}
	found, flags, err := rootCommand().Find(args[at+1:])
	if err != nil || !found.HasParent() || found.ParseFlags(flags) != nil {
		return nil
	}
	return found
}
