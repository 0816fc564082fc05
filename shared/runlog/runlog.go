// Package runlog keeps the masked log that a task adds to its log_file.
package runlog

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"
)

// keptWaiting bounds the entries of a task that has not yet begun to act.
const keptWaiting = 1000

// Log adds entries to the end of a file that only its owner can read. It leaves the file alone until Begin, so that a
// task which is ok touches nothing. A nil Log does nothing.
// It is safe for concurrent use, and several may share a file.
type Log struct {
	path, label string
	least       slog.Level
	mask        func(string) string
	outer       *Log

	mutex   sync.Mutex
	waiting []entry
	file    *os.File
	err     error
	closed  bool
}

type entry struct {
	time  time.Time
	level slog.Level
	text  string
}

// New prepares a log of the entries from a log_level up. Each names the label, and passes through mask.
func New(path, level, label string, mask func(string) string) *Log {
	least := map[string]slog.Level{"warn": slog.LevelWarn, "debug": slog.LevelDebug, "trace": slog.LevelDebug}[level]
	return &Log{path: path, label: label, least: least, mask: mask}
}

// Within makes the log part of another task's, which then begins when this one does, so that
// their entries stay in order.
func (l *Log) Within(outer *Log) *Log {
	l.outer = outer
	return l
}

// Wants reports whether entries of a level are written.
func (l *Log) Wants(level slog.Level) bool { return l != nil && level >= l.least }

// Begin opens the file, and writes the entries so far.
func (l *Log) Begin() {
	if l == nil {
		return
	}
	l.outer.Begin()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.file != nil || l.err != nil || l.closed {
		return
	}
	if l.file, l.err = os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); l.err == nil {
		l.err = makePrivate(l.file)
	}
	for _, waiting := range l.waiting {
		l.write(waiting)
	}
	l.waiting = nil
}

// Print adds an entry. Give it whole lines: half a secret is not found.
func (l *Log) Print(level slog.Level, text string) {
	if !l.Wants(level) {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch added := (entry{time.Now(), level, text}); {
	case l.file != nil:
		l.write(added)
	case len(l.waiting) < keptWaiting:
		l.waiting = append(l.waiting, added)
	}
}

// write makes one call, so that the entries of tasks that share the file do not mix.
func (l *Log) write(e entry) {
	if l.err != nil {
		return
	}
	// A package's text must not drive the terminal of whoever reads the log.
	text := strings.Map(func(char rune) rune {
		if unicode.IsControl(char) && char != '\n' && char != '\t' {
			return ' '
		}
		return char
	}, l.mask(e.text))
	_, l.err = fmt.Fprintf(l.file, "%s %-5s [%s] %s\n",
		e.time.UTC().Format(time.RFC3339), e.level, l.label, strings.ReplaceAll(text, "\n", "\n    "))
}

// Close returns the first error that the log met.
func (l *Log) Close() error {
	if l == nil {
		return nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var err error
	if l.file != nil {
		err = l.file.Close()
	}
	l.file, l.closed = nil, true
	return cmp.Or(l.err, err)
}
