package main

import (
	"github.com/spf13/cobra"

	"till/service"
)

func readyCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:   "ready",
		Short: "Succeed if the server on this machine is ready, for a container's health check",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return service.Probe(cmd.Context(), listen) },
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:8080", "address that the server answers on")
	fromEnvironment(cmd.Flags(), "listen")
	return cmd
}
