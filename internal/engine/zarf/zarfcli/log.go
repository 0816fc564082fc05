package zarfcli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/progress"
)

const (
	keptLines = 20
	// A longer line of output is dropped whole: a cut could leave half a secret, which masking would miss.
	longestOutputLine = 2 << 10
	longestRecord     = 1 << 20
)

// logReader follows the child's output: it turns log records into progress, and keeps what would explain a failure.
// All else is dropped, such as the first characters of each variable, which zarf prints before it deploys.
type logReader struct {
	command    *Command
	progress   *progress.Reporter
	transcript transcript
	watchdog   *watchdog
	// turns is nil where no child waits for an answer.
	turns *turns

	partial   []byte
	oversized bool

	started   []string
	lastError string
	// inAction holds from an action's start until it succeeds. If another starts first, the first has failed.
	inAction, actionFailed, crashed bool
	output                          []string
}

// newLogReader also begins the task's log, as zarf is about to act.
func newLogReader(task *module.Task, command *Command) *logReader {
	if level := task.Common.LogLevel; task.Common.LogFile == "" && (level == "debug" || level == "trace") {
		task.Warn("log_level has no effect without log_file; set that to a file on the host to get zarf's log")
	}
	task.Log.Begin()
	task.Log.Print(slog.LevelInfo, "running "+command.String())
	l := &logReader{command: command, progress: task.Progress, transcript: transcript{
		log: task.Log, secrets: task.Secrets, generatesSecrets: slices.Contains(command.words, "init"),
	}}
	l.watchdog = newWatchdog(command.Timeout, time.Now())
	if command.SecretiveFromStart != "" {
		l.transcript.withholdFrom(command.SecretiveFromStart)
	}
	return l
}

type record struct {
	Level, Msg                  string
	Name, Component, Cmd, Chart string
	Repo, Timeout               string
	Target                      injectionTarget
}

func (l *logReader) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if l.partial = append(l.partial, piece...); len(l.partial) > longestRecord {
			l.partial, l.oversized = nil, true
		}
		if bytes.HasSuffix(piece, []byte("\n")) {
			if !l.oversized {
				l.line(strings.TrimRight(string(l.partial), "\r\n"))
			}
			l.partial, l.oversized = l.partial[:0], false
		}
	}
	return len(data), nil
}

func (l *logReader) line(line string) {
	text, logged, isRecord := strings.Cut(line, LogMarker)
	l.keep(text)
	if l.inAction || l.crashed {
		l.transcript.output(text, !isRecord)
	}
	if !isRecord {
		return
	}
	var entry record
	var mistyped *json.UnmarshalTypeError
	if err := json.Unmarshal([]byte(logged), &entry); err != nil && !errors.As(err, &mistyped) {
		// Before zarf has read its flags, it logs only errors, and as plain text.
		entry = record{Level: "ERROR", Msg: colours.ReplaceAllString(logged, "")}
	}
	if entry.Msg == actionDone {
		l.transcript.output("", true)
	}
	l.transcript.record(entry, logged)
	l.watchdog.note(entry, time.Now())
	switch entry.Level {
	case "ERROR":
		l.lastError = entry.Msg
	case "DEBUG": // It repeats some of the messages that mark a step.
	default:
		l.follow(entry)
	}
	if l.turns != nil && AwaitsTurn([]byte(logged)) {
		l.watchdog.during(func() { l.turns.take(l.started, entry.Msg == helmStep+"rollback") })
	}
}

// colours also matches the other sequences that come with one, as grep's do.
var colours = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

func (l *logReader) keep(text string) {
	if !l.inAction && !l.crashed && (strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "fatal error: ")) {
		l.crashed, l.output = true, nil
	}
	switch {
	case strings.TrimSpace(text) == "" || len(text) > longestOutputLine:
	case l.crashed && len(l.output) < keptLines:
		l.output = append(l.output, text)
	case l.inAction && !l.actionFailed && !l.crashed:
		l.output = append(l.output[max(0, len(l.output)-keptLines+1):], text)
	}
}

func (l *logReader) follow(entry record) {
	switch verb, isHelm := strings.CutPrefix(entry.Msg, helmStep); {
	case isHelm:
		l.progress.Step("Helm %s of %s", verb, entry.Chart)
	case entry.Msg == ComponentStep, entry.Msg == skippedStep:
		name := cmp.Or(entry.Name, entry.Component)
		l.started = append(l.started, name)
		if slices.Contains(l.command.Secretive, name) {
			l.transcript.withholdFrom(name)
		}
		l.enter(name)
		l.progress.Step("starting")
	case entry.Msg == injectorStep:
		l.enter("zarf-seed-registry") // zarf announces the component only after this.
	case entry.Msg == ActionStep:
		l.actionFailed, l.inAction = l.actionFailed || l.inAction, true
	case entry.Msg == actionDone && !l.actionFailed:
		l.inAction, l.output = false, nil
	}
	if step := steps[entry.Msg]; step != "" {
		l.progress.Step("%s", step)
	}
}

func (l *logReader) enter(component string) {
	if index := slices.Index(l.command.Components, component); index >= 0 {
		l.progress.Component(index+1, len(l.command.Components), component)
	}
}

// zarfsOwnWords matches the start of an error as far as it is zarf's fixed text and the package's names.
var zarfsOwnWords = regexp.MustCompile(`^(?:(?:failed to deploy package|unable to remove package|` +
	`(?:unable to deploy|context cancelled while deploying) component "[a-z0-9-]+"|` +
	`unable to run component \w+ action|` +
	`command "(?:[^"\\]|\\.)*" (?:failed|timed out) after \d+ \w+|` +
	`unable to (?:install chart|process the component files|push \w+)|` +
	`context deadline exceeded|context canceled|health checks failed):? ?)*`)

func (l *logReader) failure(exit error) error {
	if len(l.partial) > 0 {
		l.line(string(l.partial))
	}
	l.transcript.output("", true)
	message := l.lastError
	if message == "" {
		message = fmt.Sprintf("it ended with no message (%v); if it was killed, check the host's free memory", exit)
	}
	if secretive := l.transcript.secretive; secretive != "" && l.lastError != "" {
		return fmt.Errorf("zarf failed: %s\nFurther details and the output of actions are withheld, "+
			"because component %s sets a sensitive "+
			"variable or value from an action. To see them, run the result's zarf.command by hand",
			strings.TrimRight(zarfsOwnWords.FindString(message), ": "), secretive)
	}
	return fmt.Errorf("zarf failed: %s%s", message, l.lastOutput())
}

// lastOutput is that of a crash, or of the action that did not succeed, unless it may hold an unknown secret.
func (l *logReader) lastOutput() string {
	if l.transcript.secretive != "" || len(l.output) == 0 {
		return ""
	}
	return "\nIts last output:\n" + strings.Join(l.output, "\n")
}
