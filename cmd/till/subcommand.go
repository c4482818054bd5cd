package main

import (
	"errors"

	"github.com/spf13/cobra"
)

// group returns a command that only holds others, and fails on a word that names none of them.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	parent.AddCommand(commands...)
	return parent
}

// nonEmpty sets a flag that narrows what a command does. An unset variable in a script must not
// widen it again.
func nonEmpty(flag *string) func(string) error {
	return func(value string) error {
		if *flag = value; value == "" {
			return errors.New("must not be empty")
		}
		return nil
	}
}
