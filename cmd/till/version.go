package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the Makefile. A plain `go build` or `go install` leaves it to the Go tool's stamp.
var version string

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of this program",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			var stamped string
			if build, ok := debug.ReadBuildInfo(); ok {
				stamped = build.Main.Version
			}
			fmt.Fprintf(cmd.OutOrStdout(), "till %s %s %s/%s\n",
				cmp.Or(version, stamped, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
