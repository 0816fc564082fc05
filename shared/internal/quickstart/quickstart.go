// Package quickstart starts a copy of this program with the garbage collector off until its main function.
package quickstart

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

// marker tells our own GOGC from the user's.
const marker = "GOGC_UNTIL_MAIN"

const defaultGCPercent = 100

// Environment returns the variables for such a copy. A GOGC among them is left to apply.
func Environment(variables []string) []string {
	if slices.ContainsFunc(variables, func(entry string) bool { return strings.HasPrefix(entry, "GOGC=") }) {
		return variables
	}
	return append(variables, "GOGC=off", marker+"=1")
}

// Finish turns the collector on again, and keeps the setting from the programs that this one starts.
func Finish() {
	if _, isQuick := os.LookupEnv(marker); isQuick {
		debug.SetGCPercent(defaultGCPercent)
		_, _ = os.Unsetenv("GOGC"), os.Unsetenv(marker)
	}
}
