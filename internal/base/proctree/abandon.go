package proctree

import (
	"os"
	"syscall"
)

// abandonedVariable marks the program that Abandon puts in a process's place.
const abandonedVariable = "ZARF_ANSIBLE_ABANDONED"

func init() {
	if _, abandoned := os.LookupEnv(abandonedVariable); abandoned {
		killAndExit()
	}
}

// Abandon ends this process and its descendants, and lets none of its goroutines react to their end, as by writing
// to the cluster or releasing a lock. An exec stops them all at once, and keeps the descendants within reach.
func Abandon() {
	_ = syscall.Exec("/proc/self/exe", os.Args[:1], []string{abandonedVariable + "=1"})
	killAndExit()
}

func killAndExit() {
	Kill()
	os.Exit(1)
}
