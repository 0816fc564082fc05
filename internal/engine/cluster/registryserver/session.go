package registryserver

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// answerTime ends a session whose shell does not start, or whose volume hangs.
const answerTime = 10 * time.Second

// shell runs answer.sh until its input or its context ends.
type shell func(ctx context.Context, stdin io.Reader, stdout io.Writer) error

// session carries the questions of many goroutines to one shell. None waits for another's answer before it asks.
type session struct {
	life      context.Context
	end       context.CancelFunc
	questions io.Writer
	asked     atomic.Int64
	// waiting holds a chan string for each open question, by its number.
	waiting sync.Map
}

func startSession(ctx context.Context, run shell) *session {
	stdin, questions := io.Pipe()
	answers, stdout := io.Pipe()
	s := &session{questions: questions}
	s.life, s.end = context.WithCancel(ctx)
	context.AfterFunc(s.life, func() { _, _ = questions.Close(), answers.Close() })
	go func() {
		defer s.end()
		_ = run(s.life, stdin, stdout) // Whatever went wrong, the registry itself is asked.
	}()
	go s.deliver(answers)
	return s
}

func (s *session) deliver(answers io.Reader) {
	defer s.end()
	for lines := bufio.NewScanner(answers); lines.Scan(); {
		number, answer, _ := strings.Cut(lines.Text(), " ")
		if asker, isOpen := s.waiting.LoadAndDelete(number); isOpen {
			asker.(chan string) <- answer
		}
	}
}

// ask sends a question at once, and returns the function that waits for its answer. That is "" if none comes.
func (s *session) ask(ctx context.Context, question string) (answer func() string) {
	number, answered := strconv.FormatInt(s.asked.Add(1), 10), make(chan string, 1)
	s.waiting.Store(number, answered)
	go func() { _, _ = fmt.Fprintln(s.questions, number, question) }()
	return func() string {
		select {
		case text := <-answered:
			return text
		case <-time.After(answerTime):
			s.end()
		case <-s.life.Done():
		case <-ctx.Done():
		}
		return ""
	}
}
