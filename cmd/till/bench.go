package main

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"till/bench"
)

func benchCommand() *cobra.Command {
	var (
		test    bench.Test
		consent consent
	)
	cmd := &cobra.Command{
		Use:   "bench [SCENARIO]",
		Short: "Put a new shop under load, then check its books",
		Long: "Put a new shop under load, then check its books. It starts a till, a Redis and a Postgres\n" +
			"of its own, unless --url or TILL_URL names a running service. Beyond loopback it asks first.\n\nScenarios:\n" + bench.Scenarios(),
		Args: cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	options := benchOptions(flags)
	flags.StringVar(&options.Durability, "durability", "async", "of the shop: async or sync")
	flags.DurationVar(&options.Duration, "duration", 10*time.Second, "of the run, or of each step of a search")
	flags.Float64Var(&test.Rate, "rate", 0, "requests a second (default: as fast as the answers come)")
	flags.Float64Var(&test.RampTo, "ramp-to", 0, "move the rate steadily from --rate to this")
	flags.DurationVar(&test.P99, "p99", 0, "search for the highest rate that keeps this p99, such as 50ms")
	flags.StringVar(&test.URL, "url", "", "address of a running till to load")
	flags.StringVar(&test.AdminKey, "admin-key", "", "key to call it with")
	flags.BoolVar(&test.Delete, "delete", false, "delete the run's shops from that till afterwards")
	fromEnvironment(flags, "url", "admin-key")
	consent.addFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			test.Scenario = args[0]
		}
		if test.URL != "" && !flags.Changed("data") {
			options.DataDir = "" // A running service has its own stores.
		}
		if err := askToLoad(cmd, consent, test.URL); err != nil {
			return err
		}
		return bench.Run(cmd.Context(), *options, test)
	}
	cmd.AddCommand(compareCommand(), roundTripsCommand(), overloadCommand(), idleShopsCommand(), baselineCommand())
	return cmd
}

// askToLoad asks unless the service is on loopback, since TILL_URL may be left over from work on a real one.
func askToLoad(cmd *cobra.Command, consent consent, address string) error {
	if address == "" {
		return nil
	}
	target, err := url.Parse(address)
	if err != nil || target.Host == "" {
		return errors.New("--url or TILL_URL must look like http://127.0.0.1:8080")
	}
	if host := target.Hostname(); strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback() {
		return nil
	}
	question := fmt.Sprintf("Put %s under load? That slows its shops, and adds one. [y/N]", target.Host)
	return consent.ask(cmd, question, "y", "yes")
}

func compareCommand() *cobra.Command {
	var comparison bench.Comparison
	cmd, options := experimentCommand("compare", "Measure till beside the alternatives")
	cmd.Long = cmd.Short + ", each on servers of its own.\n\nContenders:\n" + bench.Contenders()
	flags := cmd.Flags()
	flags.DurationVar(&options.Duration, "duration", 5*time.Second, "of each run")
	flags.StringSliceVar(&comparison.Only, "only", nil, "contenders to run, such as async,lua-insert (default: all)")
	flags.StringVar(&comparison.Against, "against", "", "another build of till to run beside this one")
	flags.StringVar(&comparison.ChartFile, "chart", "", "write the comparison to this file as SVG")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return bench.Compare(cmd.Context(), *options, comparison) }
	return cmd
}

func roundTripsCommand() *cobra.Command {
	cmd, options := experimentCommand("round-trips", "Count a lone order's round trips to the stores")
	flags := cmd.Flags()
	flags.StringVar(&options.Durability, "durability", "sync", "of the shop: async or sync")
	flags.DurationVar(&options.Duration, "duration", 2*time.Second, "of each run")
	eachWay := flags.Duration("delay", 5*time.Millisecond, "each way between the server and both stores")
	against := flags.String("against", "", "another build of till to run beside this one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return bench.RoundTrips(cmd.Context(), *options, *eachWay, *against)
	}
	return cmd
}

func overloadCommand() *cobra.Command {
	cmd, options := experimentCommand("overload", "Measure till at twice the load that it can take")
	flags := cmd.Flags()
	flags.StringVar(&options.Durability, "durability", "async", "of the shop: async or sync")
	flags.DurationVar(&options.Duration, "duration", 10*time.Second, "of each run")
	if runtime.GOOS == "linux" && runtime.NumCPU() > 1 { // Or the generator takes the CPU for twice the load from the service.
		options.Pin, flags.Lookup("pin").DefValue = true, "true"
	}
	crowd := flags.Int("crowd", 5000, "connections during the overload; more than the server's --max-queue")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return bench.Overload(cmd.Context(), *options, *crowd) }
	return cmd
}

func idleShopsCommand() *cobra.Command {
	cmd, options := experimentCommand("idle-shops", "Measure what idle shops cost")
	flags := cmd.Flags()
	flags.StringVar(&options.Durability, "durability", "async", "of the shops: async or sync")
	flags.DurationVar(&options.Duration, "duration", 5*time.Second, "of each run; the idle CPU is watched for twice as long")
	shops := flags.Int("shops", 1000, "how many are idle")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return bench.IdleShops(cmd.Context(), *options, *shops) }
	return cmd
}

// baselineCommand is what `till bench compare` starts in place of `till serve`.
func baselineCommand() *cobra.Command {
	return &cobra.Command{
		Use: "baseline DESIGN", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return bench.ServeBaseline(cmd.Context(), args[0], os.Getenv("TILL_LISTEN"),
				os.Getenv("TILL_REDIS_URL"), os.Getenv("TILL_POSTGRES_URL"), os.Getenv("TILL_ADMIN_KEY"))
		},
	}
}

// experimentCommand is a subcommand that repeats its runs, always on servers of its own.
func experimentCommand(name, short string) (*cobra.Command, *bench.Options) {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	options := benchOptions(cmd.Flags())
	cmd.Flags().IntVar(&options.Rounds, "rounds", 3, "how often to repeat each run")
	return cmd, options
}

func benchOptions(flags *pflag.FlagSet) *bench.Options {
	o := &bench.Options{Durability: "async", Duration: time.Second, Rounds: 1, Out: os.Stdout, Progress: os.Stderr}
	flags.IntVar(&o.Connections, "connections", 256, "each carries one request at a time")
	flags.IntVar(&o.BatchConnections, "batch-connections", 32, "the same for batches of 100; all must fit the server's --max-queue")
	flags.StringVar(&o.Binary, "binary", "", "measure this build of till (default: the running one)")
	flags.IntVar(&o.Customers, "customers", 10_000, "how many there are, each with a balance of points; the crowd of a drop")
	flags.StringArrayVar(&o.ServeArgs, "serve-arg", nil, "pass this to the server, as in --serve-arg=--max-batch=64; may be repeated")
	flags.StringVar(&o.DataDir, "data", temporaryFolderOnDisk(), "folder for the stores' files meanwhile")
	flags.BoolVar(&o.Pin, "pin", false, "give the generator half of the cores and the service the rest (Linux)")
	flags.BoolVar(&o.JSON, "json", false, "print the report as JSON")
	flags.StringVar(&o.ReportFile, "report", "", "write the report to this file as HTML")
	flags.StringVar(&o.ResultsFile, "results", "", "write every request to this file, for the vegeta command")
	return o
}

// temporaryFolderOnDisk avoids one that is in memory, where fsync would be free.
func temporaryFolderOnDisk() string {
	const tmpfs = 0x01021994
	for _, dir := range []string{os.TempDir(), "/var/tmp"} {
		var system syscall.Statfs_t
		if syscall.Statfs(dir, &system) == nil && system.Type != tmpfs {
			return dir
		}
	}
	return os.TempDir()
}
