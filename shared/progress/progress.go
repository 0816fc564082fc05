// Package progress keeps the heartbeat file from which the action plugin prints a module's steps.
package progress

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	heartbeat = 2 * time.Second
	// keptSteps bounds the file, which the plugin fetches whole at every poll.
	keptSteps = 200
)

// Status is the content of the heartbeat file.
type Status struct {
	Phase     string  `json:"phase"`
	Index     int     `json:"index"`
	Total     int     `json:"total"`
	Step      string  `json:"step"`
	Status    string  `json:"status"`
	Timestamp string  `json:"timestamp"`
	Elapsed   float64 `json:"elapsed"`
	Error     string  `json:"error,omitempty"`
	Steps     []Line  `json:"steps"`
}

// Line is one step, ready to print. Seq counts from 1, so that a reader knows which lines it has seen.
type Line struct {
	Seq     int     `json:"seq"`
	Text    string  `json:"text"`
	Elapsed float64 `json:"elapsed"`
}

// Reporter writes the heartbeat file. A nil Reporter does nothing.
type Reporter struct {
	path    string
	mask    func(string) string
	started time.Time
	stop    chan struct{}
	// forward takes the lines of a Reporter that has no file of its own.
	forward func(line string)
	also    func(line string)

	mutex    sync.Mutex
	status   Status
	writeErr error
}

// Start writes the first heartbeat and keeps it fresh until Finish. All text passes through mask.
func Start(path string, mask func(string) string) *Reporter {
	r := &Reporter{path: path, mask: mask, started: time.Now(), stop: make(chan struct{})}
	r.update(func(status *Status) { status.Status, status.Steps = "running", []Line{} })
	go func() {
		for {
			select {
			case <-r.stop:
				return
			case <-time.After(heartbeat):
				r.update(func(*Status) {})
			}
		}
	}()
	return r
}

// Component makes the following steps part of a component, the index-th (from 1) of total. A total of 0 ends that.
func (r *Reporter) Component(index, total int, name string) {
	r.update(func(status *Status) {
		status.Index, status.Total, status.Phase, status.Step = index, total, name, ""
	})
}

// Step reports what the module is doing now. A repeat of the current step adds no line.
func (r *Reporter) Step(format string, args ...any) {
	r.step(fmt.Sprintf(format, args...), true)
}

// step keeps another Reporter's line from the function of Tee, as that one has its own.
func (r *Reporter) step(text string, isOwn bool) {
	r.update(func(status *Status) {
		step := r.mask(text)
		if step == status.Step {
			return
		}
		status.Step = step
		line := Line{Seq: 1, Text: step, Elapsed: status.Elapsed}
		if status.Total > 0 {
			line.Text = fmt.Sprintf("component %d/%d %s: %s", status.Index, status.Total, status.Phase, step)
		}
		if r.also != nil && isOwn {
			r.also(line.Text)
		}
		if r.forward != nil {
			r.forward(line.Text)
			return
		}
		if count := len(status.Steps); count > 0 {
			line.Seq = status.Steps[count-1].Seq + 1
		}
		status.Steps = append(status.Steps[max(0, len(status.Steps)-keptSteps+1):], line)
	})
}

// Finish writes the outcome and stops the heartbeat. It returns the error of that last write.
func (r *Reporter) Finish(failure error) error {
	if r == nil {
		return nil
	}
	close(r.stop)
	r.update(func(status *Status) {
		status.Status = "completed"
		if failure != nil {
			status.Status = "failed"
			status.Error = r.mask(failure.Error())
		}
	})
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.writeErr
}

func (r *Reporter) update(change func(*Status)) {
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.status.Status != "" && r.status.Status != "running" {
		return
	}
	r.status.Timestamp = time.Now().UTC().Format(time.RFC3339)
	r.status.Elapsed = math.Round(time.Since(r.started).Seconds()*10) / 10
	change(&r.status)
	if r.forward == nil {
		r.writeErr = r.write()
	}
}

func (r *Reporter) write() error {
	file, err := os.CreateTemp(filepath.Dir(r.path), filepath.Base(r.path)+".tmp.")
	if err != nil {
		return err
	}
	if err = errors.Join(json.NewEncoder(file).Encode(r.status), file.Close()); err == nil {
		err = os.Rename(file.Name(), r.path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
