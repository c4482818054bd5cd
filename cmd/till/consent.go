package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// consent asks before something that cannot be undone.
type consent struct{ given bool }

func (c *consent) addFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&c.given, "yes", "y", false, "do not ask first")
}

// ask returns an error unless the answer is one of those wanted, in any case.
func (c *consent) ask(cmd *cobra.Command, question string, wanted ...string) error {
	if c.given {
		return nil
	}
	fmt.Fprint(cmd.ErrOrStderr(), question, " ")
	answers := make(chan string, 1)
	go func() { // A read does not end at Ctrl-C.
		defer close(answers)
		if lines := bufio.NewScanner(cmd.InOrStdin()); lines.Scan() {
			answers <- lines.Text()
		}
	}()
	select {
	case answer, answered := <-answers:
		if slices.Contains(wanted, strings.ToLower(strings.TrimSpace(answer))) {
			return nil
		}
		if answered {
			return errors.New("not confirmed, so nothing was changed")
		}
	case <-cmd.Context().Done():
	}
	fmt.Fprintln(cmd.ErrOrStderr())
	return errors.New("no answer, so nothing was changed; a script can pass --yes")
}
