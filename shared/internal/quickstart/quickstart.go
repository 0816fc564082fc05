// Package quickstart starts a copy of this program with the garbage collector off until its main function.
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
	return append(variables, "GOGC=off", marker+"=1")
}

// Finish keeps the setting from the programs that this one starts, and says whether the collector must be turned on.
// The caller does that: importing runtime/debug here would delay package launch.
func Finish() bool {
	_, isQuick := os.LookupEnv(marker)
	if isQuick {
		_, _ = os.Unsetenv("GOGC"), os.Unsetenv(marker)
	}
	return isQuick
}
