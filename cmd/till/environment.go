package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

const variableAnnotation = "variable"

// fromEnvironment lets TILL_SOME_FLAG stand in for each named --some-flag.
func fromEnvironment(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flag := flags.Lookup(name)
		variable := "TILL_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		flag.Annotations = map[string][]string{variableAnnotation: {variable}}
		flag.Usage += " [$" + variable + "]"
	}
}

// applyEnvironment fills the flags that the command line left out. Variables are not made
// the flags' defaults, because --help would then print secrets.
func applyEnvironment(flags *pflag.FlagSet) error {
	var problems error
	flags.VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations[variableAnnotation] {
			if value := os.Getenv(variable); value != "" && !flag.Changed && flag.Value.Set(value) != nil {
				problems = errors.Join(problems, fmt.Errorf("%s is not a valid %s", variable, flag.Value.Type()))
			}
		}
	})
	return problems
}
