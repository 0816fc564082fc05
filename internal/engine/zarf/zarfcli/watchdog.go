package zarfcli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/zarf-dev/zarf/src/config"

	"github.com/zarf-ansible/zarf-ansible/internal/base/proctree"
)

// OwnAction starts the description of an action in which zarf waits for the module, which has its own limits.
const OwnAction = "zarf-ansible "

const (
	lookInterval = 2 * time.Second
	// idleBytes and idleCPU are more than a process needs between two looks to keep its connections alive.
	idleBytes = 1 << 10
	idleCPU   = 100 * time.Millisecond
	// leeway lets a limit of zarf's own come first.
	leeway = 15 * time.Second
	// searchGap is a pause after which zarf's next look for a pod belongs to another wait. It looks each second.
	searchGap = 10 * time.Second
	// zarfsSearch is a little less than zarf looks for a container to inject data into.
	zarfsSearch = 85 * time.Second
)

// watchdog bounds the waits that zarf does not, each on its own, so that a run that is getting on has no limit.
type watchdog struct {
	// given is the task's timeout, or zero.
	given time.Duration

	mutex     sync.Mutex
	component string
	// lastSign is when zarf last logged a step, moved data or computed. Silence means nothing while mayBeSilent.
	lastSign    time.Time
	mayBeSilent bool
	doing       string
	// overdue is the error if the present step lasts until deadline, and nil if it has no such limit.
	overdue  error
	deadline time.Time
	searches map[injectionTarget]*search
}

// injectionTarget has no Container once the data is in, when zarf waits for a pod to be running.
type injectionTarget struct {
	Namespace, Selector, Container string
}

// search is one of zarf's waits for a target.
type search struct {
	since, last time.Time
}

func newWatchdog(timeout time.Duration, now time.Time) *watchdog {
	return &watchdog{given: timeout, lastSign: now, doing: "starting", searches: map[injectionTarget]*search{}}
}

func (w *watchdog) timeout() time.Duration { return cmp.Or(w.given, config.ZarfDefaultTimeout) }

// guard returns why zarf must be stopped, or nil when the context ends.
func (w *watchdog) guard(ctx context.Context, pid int) error {
	ticks := time.NewTicker(lookInterval)
	defer ticks.Stop()
	var before proctree.Activity
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks.C:
		}
		done := proctree.ActivityOf(pid)
		isUnknown := done.Bytes == 0 || done.Bytes < before.Bytes
		hasMoved := isUnknown || done.Bytes-before.Bytes > idleBytes || done.CPU-before.CPU > idleCPU
		before = done
		if err := w.check(time.Now(), hasMoved); err != nil {
			return err
		}
	}
}

func (w *watchdog) check(now time.Time, hasMoved bool) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if hasMoved || w.mayBeSilent {
		w.lastSign = now
	}
	if w.overdue != nil && now.After(w.deadline) {
		return w.overdue
	}
	for target, search := range w.searches {
		if search.last.Sub(search.since) > w.timeout() {
			return w.errorf("%s", target.explain("the timeout of "+w.timeout().String()))
		}
	}
	if now.Sub(w.lastSign) > w.timeout()+leeway {
		doing := w.doing
		if len(w.searches) > 0 {
			doing = "injecting data"
		}
		return w.errorf("zarf was %s, and moved no data for longer than the timeout of %s. "+
			"Check that the server or the pod at the other end answers, and run the task again", doing, w.timeout())
	}
	return nil
}

// note follows zarf's log.
func (w *watchdog) note(entry record, now time.Time) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	switch message := entry.Msg; {
	case message == podSearch:
		if known := w.searches[entry.Target]; known == nil || now.Sub(known.last) > searchGap {
			w.searches[entry.Target] = &search{since: now}
		}
		w.searches[entry.Target].last = now
	case entry.Level == "DEBUG" && !marksAWait(message):
	case message == ComponentStep:
		w.component = entry.Name
		clear(w.searches)
		w.begin(now, "deploying it", false)
	case strings.HasPrefix(message, helmStep):
		clear(w.searches) // Only now may the pod come.
		w.begin(now, message+" of "+entry.Chart, false)
	case message == ActionStep:
		w.begin(now, steps[message], true)
		if w.given > 0 && !strings.HasPrefix(entry.Cmd, OwnAction) {
			w.limit(now, w.given, "the action %q did not end within the timeout of %s, and was stopped. "+
				"If it is only slow, raise timeout or give it maxTotalSeconds. "+backgroundCure, entry.Cmd, w.given)
		}
	case message == limitedTry:
		// zarf ends only the action's shell, and then waits for whatever that has started.
		own, err := time.ParseDuration(strings.Replace(entry.Timeout, " seconds", "s", 1))
		if err == nil {
			w.limit(now, own+leeway, "the action %q did not end within its maxTotalSeconds of %s, and was stopped. "+
				"If it is only slow, raise that. "+backgroundCure, entry.Cmd, own)
		}
	case message == injectorStopping:
		w.begin(now, "removing the injector", true)
		w.limit(now, w.timeout()+leeway, "Pod zarf/injector was still being deleted after the timeout of %s. "+
			"See to its node and its finalizers, and run the task again", w.timeout())
	case message == actionDone, message == waitActionDone, message == injectorStopped:
		w.begin(now, "between two steps", false)
	case steps[message] != "":
		hasOwnLimit := message == WaitActionStep || message == connectingStep || message == injectorStep
		w.begin(now, steps[message], hasOwnLimit)
	}
}

const backgroundCure = "A process that it leaves in the background must have its output redirected"

// during holds back the limit on silence while zarf waits for the module.
func (w *watchdog) during(turn func()) {
	excuse := func(isExcused bool) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.mayBeSilent = isExcused
	}
	excuse(true)
	defer excuse(false)
	turn()
}

// cause explains a failure after zarf has given up on a target, of which it says only that time ran out.
func (w *watchdog) cause() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for target, search := range w.searches {
		if target.Container != "" && search.last.Sub(search.since) > zarfsSearch {
			return "\n" + target.explain("the 90 seconds that zarf allows")
		}
	}
	return ""
}

func (w *watchdog) begin(now time.Time, doing string, mayBeSilent bool) {
	w.lastSign = now
	w.doing = doing
	w.mayBeSilent = mayBeSilent
	w.overdue = nil
}

func (w *watchdog) limit(now time.Time, allowed time.Duration, format string, args ...any) {
	w.deadline = now.Add(allowed)
	w.overdue = w.errorf(format, args...)
}

func (w *watchdog) errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if w.component == "" {
		return err
	}
	return fmt.Errorf("component %s: %w", w.component, err)
}

func (t injectionTarget) explain(limit string) string {
	pods := fmt.Sprintf("no pod that matches %s in namespace %s", t.Selector, t.Namespace)
	if t.Container == "" {
		return fmt.Sprintf("the data injection has copied its data, but %s was running afterwards within %s, "+
			"and zarf waits for one. A Job's pod must keep running for some seconds after the marker has come. "+
			"If the pod is only slow to start, raise timeout", pods, limit)
	}
	return fmt.Sprintf("the data injection found %s with its container %s running within %s. That container must "+
		"wait for the file ###ZARF_DATA_INJECTION_MARKER###, and the pod must be new in each deploy",
		pods, t.Container, limit)
}
