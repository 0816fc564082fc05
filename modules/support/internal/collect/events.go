package collect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const mostEvents = 3000

// quotingReasons are those of a failed probe or hook, whose message is what the container printed.
var quotingReasons = []string{"Unhealthy", "ProbeWarning", "FailedPostStartHook", "FailedPreStopHook"}

type event struct {
	namespace, kind, name     string
	severity, reason, message string
	last                      time.Time
	count                     int32
}

// readEvents keeps all the warnings, and the other events where something is wrong or is zarf's.
func (c *collector) readEvents(ctx context.Context) {
	troubled := append(c.troubled(), zarfNamespace)
	c.listWanted(ctx, core("events"), func(object *unstructured.Unstructured) {
		seen, err := typed[corev1.Event](object.Object)
		if err != nil {
			c.noteUnread("An event in %s could not be read, as it has a form that is not known.", object.GetNamespace())
			return
		}
		if seen.Type != corev1.EventTypeWarning && !slices.Contains(troubled, seen.Namespace) {
			return
		}
		kept := event{
			namespace: seen.Namespace, kind: seen.InvolvedObject.Kind, name: seen.InvolvedObject.Name,
			severity: seen.Type, reason: seen.Reason, message: seen.Message, count: max(seen.Count, 1),
			last: cmp.Or(seen.LastTimestamp.Time, seen.EventTime.Time, seen.CreationTimestamp.Time),
		}
		if seen.Series != nil {
			kept.last, kept.count = seen.Series.LastObservedTime.Time, seen.Series.Count
		}
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.events = append(c.events, kept)
	})
	slices.SortFunc(c.events, func(a, b event) int {
		return cmp.Or(a.last.Compare(b.last), strings.Compare(a.name, b.name), strings.Compare(a.message, b.message))
	})
	if older := len(c.events) - mostEvents; older > 0 {
		c.events = c.events[older:]
		c.noteLeftOut("The %d oldest events.", older)
	}
}

// eventLines has the events of each namespace, oldest first.
func (c *collector) eventLines() map[string][]string {
	masker, lines := c.Learner.Masker, map[string][]string{}
	for _, seen := range c.events {
		quotesContainer := seen.kind == "Pod" && slices.Contains(quotingReasons, seen.reason)
		isOutdated := quotesContainer && c.secrets.outdated[podName{seen.namespace, seen.name}]
		message := withheld
		if c.secrets.known[seen.namespace] && !isOutdated {
			message = strings.ReplaceAll(masker.Message(strings.TrimSpace(seen.message)), "\n", "\n    ")
		}
		lines[seen.namespace] = append(lines[seen.namespace], fmt.Sprintf("%s %s %s %s/%s (x%d): %s",
			seen.last.UTC().Format(time.RFC3339), masker.Name(seen.severity), masker.Name(seen.reason),
			masker.Name(seen.kind), masker.Name(seen.name), seen.count, message))
	}
	return lines
}
