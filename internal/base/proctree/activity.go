package proctree

import (
	"bytes"
	"os"
	"strconv"
	"time"
)

// Activity is what a process and its descendants have done so far. It is zero where the system does not say.
type Activity struct {
	// Bytes were read or written, on files, pipes and sockets.
	Bytes int64
	CPU   time.Duration
}

const (
	// userTimeField counts from the one after the program's name in /proc/PID/stat. The system time follows it.
	userTimeField = 11
	clockTick     = 10 * time.Millisecond
)

// ActivityOf may fall when a descendant ends.
func ActivityOf(root int) (total Activity) {
	for _, pid := range append(descendants(root), root) {
		folder := "/proc/" + strconv.Itoa(pid)
		counters, _ := os.ReadFile(folder + "/io")
		for line := range bytes.Lines(counters) {
			name, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(": "))
			if string(name) == "rchar" || string(name) == "wchar" {
				total.Bytes += number(value)
			}
		}
		stat, _ := os.ReadFile(folder + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > userTimeField+1 {
			total.CPU += time.Duration(number(fields[userTimeField])+number(fields[userTimeField+1])) * clockTick
		}
	}
	return total
}

func number(text []byte) int64 {
	value, _ := strconv.ParseInt(string(text), 10, 64)
	return value
}
