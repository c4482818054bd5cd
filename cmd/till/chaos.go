package main

import (
	"math/rand/v2"
	"strings"

	"github.com/spf13/cobra"

	"till/bench/chaos"
)

func chaosCommand() *cobra.Command {
	var options chaos.Options
	command := &cobra.Command{
		Use:   "chaos [SCENARIO | FILE]...",
		Short: "Break a service of its own under traffic, and check that it kept its promises",
		Long: `Starts Redis, Postgres and two servers on loopback, sends them mixed traffic, injects faults,
and checks every answer against the ledger. It touches no other service.

With no argument it runs every scenario but random:
  ` + strings.Join(chaos.Scenarios(), "\n  ") + `

A file of your own has a line for each fault:
  at 500ms crash-postgres for 1s
  at 700ms kill-redis for 200ms`,
		Example: `  till chaos kill-redis
  till chaos random --runs 100 --durability sync
  till chaos random --runs 100 --durability async --keep-data`,
		ValidArgsFunction: cobra.FixedCompletions(chaos.Scenarios(), cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, scenarios []string) error {
			if options.Scenarios = scenarios; !cmd.Flags().Changed("seed") {
				options.Seed = rand.Uint64N(900_000)
			}
			if !cmd.Flags().Changed("parallel") {
				options.Parallel = chaos.DefaultParallel(scenarios)
			}
			return chaos.Run(cmd.Context(), options, cmd.OutOrStdout())
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Durability, "durability", "both", "which shops to run: sync, async or both")
	flags.BoolVar(&options.KeepData, "keep-data", false, "leave out the faults that make Redis lose data")
	flags.Uint64Var(&options.Seed, "seed", 0, "seed of the first run; each further run adds 1 (default random)")
	flags.IntVar(&options.Runs, "runs", 1, "runs of each scenario")
	flags.IntVar(&options.Rate, "rate", 200, "requests a second for each durability")
	flags.IntVar(&options.Parallel, "parallel", 0, "runs at a time, each on stores of its own (default 1; for random, one a core)")
	flags.StringVar(&options.SaveDir, "save-dir", "chaos-failures", "folder for the history and logs of a failed run")
	return command
}
