// Package proctree ends the processes that this one started, however deep. It needs Linux, and does nothing elsewhere.
package proctree

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// Kill ends every descendant of this process but the spared ones, whose own descendants it ends too.
func Kill(spared ...int) {
	killDescendants(os.Getpid(), spared)
}

// KillChild ends one child with its descendants, and leaves its siblings alone. The child must call AdoptOrphans.
func KillChild(child *os.Process) error {
	// Stopped, it keeps its orphans within reach and cannot react to their end.
	if err := child.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	killDescendants(child.Pid, nil)
	return child.Kill()
}

func killDescendants(root int, spared []int) {
	// A process can fork between the listing and the kill, and takes a moment to die.
	for range 100 {
		victims := slices.DeleteFunc(descendants(root), func(pid int) bool { return slices.Contains(spared, pid) })
		if len(victims) == 0 {
			return
		}
		for _, pid := range victims {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func descendants(root int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err != nil {
			continue
		}
		// The state and the parent follow the program's name, which may hold anything.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) < 2 || string(fields[0]) == "Z" {
			continue
		}
		if parent, err := strconv.Atoi(string(fields[1])); err == nil {
			children[parent] = append(children[parent], pid)
		}
	}
	found := slices.Clone(children[root])
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}
