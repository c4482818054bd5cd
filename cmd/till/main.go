// Command till sells limited stock to a crowd. Each subcommand has a file of its own here,
// holding its flags and wiring and nothing else.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "till:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "till",
		Short:         "Sell limited stock to a crowd: Redis decides, Postgres remembers",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return applyEnvironment(cmd.Flags())
		},
	}
	root.AddCommand(
		// One subcommand to a line.
		benchCommand(),
		auditCommand(),
		chaosCommand(),
		devCommand(),
		kafkaCommand(),
		migrateCommand(),
		orphansCommand(),
		readyCommand(),
		rebuildCommand(),
		serveCommand(),
		importCommand(),
		exportCommand(),
		eraseCommand(),
		deleteCommand(),
		statusCommand(),
		trailCommand(),
		verifyDrawCommand(),
		versionCommand(),
	)
	return root
}
