package collect

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/mask"
)

const (
	mostLogs = 120
	// mostReplicas is how many pods of one workload have their logs read.
	mostReplicas = 3
	largestLog   = 256 << 10
	// A longer line is left out whole: a cut could leave a piece of a secret that is too short to be found.
	longestLine = 16 << 10
)

// containerLog is the end of what one run of a container printed.
type containerLog struct {
	podName
	container, node string
	previous        bool
	lines           []string
}

func (l containerLog) String() string {
	which := "The log"
	if l.previous {
		which = "The previous log"
	}
	return fmt.Sprintf("%s of container %s in the pod %s/%s", which, l.container, l.namespace, l.name)
}

// readLogs takes each node apart, so that one whose kubelet hangs does not use up the time of the others.
func (c *collector) readLogs(ctx context.Context) {
	c.logs = c.chooseLogs()
	byNode := map[string][]*containerLog{}
	for i, log := range c.logs {
		byNode[log.node] = append(byNode[log.node], &c.logs[i])
	}
	var nodes sync.WaitGroup
	for _, logs := range byNode {
		nodes.Go(func() { inParallel(logs, func(log *containerLog) { c.readLog(ctx, log) }) })
	}
	nodes.Wait()
	c.logs = slices.DeleteFunc(c.logs, func(log containerLog) bool { return log.lines == nil })
}

// chooseLogs puts zarf's first, and then one pod of each workload before the second of any.
func (c *collector) chooseLogs() []containerLog {
	var rounds [1 + mostReplicas][]containerLog
	replicas, alike := map[podName]int{}, 0
	for _, namespace := range c.troubled() {
		for _, object := range c.objects[place{namespace, "pods"}] {
			pod, err := typed[corev1.Pod](object)
			if err != nil || !c.secrets.known[namespace] {
				continue
			}
			logs := c.safeLogsOf(pod, object)
			workload := podName{namespace, cmp.Or(pod.GenerateName, pod.Name)}
			switch {
			case len(logs) == 0:
			case replicas[workload] == mostReplicas:
				alike++
			case namespace == zarfNamespace:
				replicas[workload]++
				rounds[0] = append(rounds[0], logs...)
			default:
				replicas[workload]++
				rounds[replicas[workload]] = append(rounds[replicas[workload]], logs...)
			}
		}
	}
	if c.LogLines == 0 {
		c.noteLeftOut("All logs, since log_lines is 0.")
		return nil
	}
	if alike > 0 {
		c.noteLeftOut("The logs of %d pods, beyond %d of each workload.", alike, mostReplicas)
	}
	logs := slices.Concat(rounds[:]...)
	if len(logs) > mostLogs {
		c.noteLeftOut("%d logs, beyond the first %d. Use namespaces to choose.", len(logs)-mostLogs, mostLogs)
	}
	return logs[:min(len(logs), mostLogs)]
}

// safeLogsOf leaves out a run that was given a Secret which has changed since, as the masker cannot know what it held.
func (c *collector) safeLogsOf(pod *corev1.Pod, object map[string]any) (logs []containerLog) {
	name := podName{pod.Namespace, pod.Name}
	for _, container := range containersOf(pod) {
		for i, run := range []corev1.ContainerState{container.State, container.LastTerminationState} {
			started, hasRun := startOf(run)
			if !hasRun {
				continue
			}
			log := containerLog{podName: name, container: container.Name, node: pod.Spec.NodeName, previous: i > 0}
			changed := c.secrets.changedSince(object, pod.Namespace, started)
			if changed == "" {
				logs = append(logs, log)
				continue
			}
			c.secrets.outdated[name] = true
			if c.LogLines > 0 {
				c.noteUnread("%s is left out: the Secret %s has changed or gone since it started, "+
					"so what that held cannot be masked. Restart the pod to get a log.", log, changed)
			}
		}
	}
	return logs
}

func startOf(run corev1.ContainerState) (started time.Time, hasRun bool) {
	switch {
	case run.Running != nil:
		return run.Running.StartedAt.Time, true
	case run.Terminated != nil:
		return run.Terminated.StartedAt.Time, true
	}
	return started, false
}

// readLog sets no limit in bytes on the request, since the server would then keep the start, and cut inside a line.
func (c *collector) readLog(ctx context.Context, log *containerLog) {
	ctx, cancel := context.WithTimeout(ctx, c.requestLimit())
	defer cancel()
	stream, err := c.Client.Typed.CoreV1().Pods(log.namespace).GetLogs(log.name, &corev1.PodLogOptions{
		Container: log.container, Previous: log.previous, Timestamps: true, TailLines: new(int64(c.LogLines)),
	}).Stream(ctx)
	if err != nil {
		c.cannotRead(log.String(), err)
		return
	}
	defer stream.Close()
	log.lines, err = lastLines(stream, c.LogLines)
	if err != nil {
		c.cannotRead("The end of t"+log.String()[1:], err)
	}
}

// lastLines returns whole lines only, even beside an error.
func lastLines(stream io.Reader, most int) ([]string, error) {
	reader := bufio.NewReaderSize(stream, longestLine)
	lines, size := []string{}, 0
	for {
		read, err := reader.ReadSlice('\n')
		line := strings.TrimSuffix(string(read), "\n")
		for errors.Is(err, bufio.ErrBufferFull) {
			line = fmt.Sprintf("(a line of over %d KiB is left out)", longestLine>>10)
			_, err = reader.ReadSlice('\n')
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return lines, err
		}
		if err == nil || line != "" {
			lines = append(lines, line)
			size += len(line) + 1
		}
		for len(lines) > most || size > largestLog {
			size -= len(lines[0]) + 1
			lines = lines[1:]
		}
		if errors.Is(err, io.EOF) {
			return lines, nil
		}
	}
}

// masked takes the kubelet's times off the lines first, since they would stand in the middle of a wrapped secret.
func (l containerLog) masked(masker *mask.Masker) []string {
	times, printed := make([]string, len(l.lines)), slices.Clone(l.lines)
	for i, line := range l.lines {
		stamp, rest, _ := strings.Cut(line, " ")
		if at, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
			times[i], printed[i] = at.UTC().Format("2006-01-02T15:04:05.000Z "), rest
		}
	}
	shown := strings.Split(masker.Log(strings.Join(printed, "\n")), "\n")
	for i := range times {
		times[i] += shown[i]
	}
	return times
}
