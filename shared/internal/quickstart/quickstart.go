// Package quickstart starts a copy of this program with a larger GOGC until its main function.
// Collecting garbage while the libraries initialise would add more than a tenth to a converged run's CPU time.
package quickstart

import (
	"os"
	"slices"
	"strings"
)

// marker tells our own GOGC from the user's.
const marker = "GOGC_UNTIL_MAIN"

// Environment returns the variables for such a copy. A GOGC among them is left to apply.
func Environment(variables []string) []string {
	if slices.ContainsFunc(variables, func(entry string) bool { return strings.HasPrefix(entry, "GOGC=") }) {
		return variables
	}
	return append(variables, "GOGC=800", marker+"=1")
}

// Finish keeps the setting from the programs that this one starts, and says whether the collector must be reset.
// The caller does that: importing runtime/debug here would delay package launch.
func Finish() bool {
	_, isQuick := os.LookupEnv(marker)
	if isQuick {
		_, _ = os.Unsetenv("GOGC"), os.Unsetenv(marker)
	}
	return isQuick
}
