package server

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
)

const (
	// maxPasses has one to sweep and one to prove it, and allows for the autoscaler, which may remove the pod.
	maxPasses  = 4
	retryPause = 2 * time.Second
)

// collector is the registry's own command line, collecting in place of serving. It has no --delete-untagged, which
// would destroy the images that are pinned by digest.
func (s *Server) collector() []string {
	command := slices.Concat(s.Container().Command, s.Container().Args)
	if len(command) != 3 || command[1] != "serve" {
		return nil
	}
	return []string{command[0], "garbage-collect", command[2]}
}

// Rehearse tries the rights that a collection takes, and changes nothing.
func (s *Server) Rehearse(ctx context.Context, client *kube.Client) error {
	if err := s.Registry.Rehearse(ctx, client.Typed, s.IsTiedToNode()); err != nil {
		return err
	}
	return s.run(ctx, client, []string{s.collector()[0], "--version"}, func(string) {})
}

// Collect runs a collection in a registry that is read-only. It returns the digests of the blobs that went.
func Collect(ctx context.Context, client *kube.Client, timeout time.Duration) (removed map[string]bool, err error) {
	return untilSilent(ctx, timeout, func(ctx context.Context, printed func(string)) error {
		return collect(ctx, client, printed)
	})
}

// untilSilent is untilClean for as long as the passes keep printing, so that a large store has no limit.
func untilSilent(
	ctx context.Context, timeout time.Duration, pass func(context.Context, func(string)) error,
) (map[string]bool, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := time.AfterFunc(timeout, func() {
		stop(fmt.Errorf("the registry's collection printed nothing for the timeout of %s; "+
			"see to its pod and its volume, or raise timeout if its store is very large", timeout))
	})
	defer silence.Stop()
	removed, err := untilClean(ctx, retryPause, func(printed func(string)) error {
		return pass(ctx, func(line string) {
			silence.Reset(timeout)
			printed(line)
		})
	})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return removed, nil
}

// noneLeft is the count that a pass prints before it sweeps, when it has nothing to sweep.
var noneLeft = regexp.MustCompile(`^\d+ blobs marked, 0 blobs `)

var errUnproven = errors.New("no pass of the registry's collection reported that no garbage is left, " +
	"as when its output is cut off; check for a proxy or load balancer that closes connections to the API server")

// onePass runs the collector, and passes on each line that it prints.
type onePass func(printed func(line string)) error

// untilClean repeats a pass until one counts no garbage. Nothing else proves a collection: a pass prints no last line,
// and client-go takes some dropped connections for a command that has succeeded.
func untilClean(ctx context.Context, pause time.Duration, pass onePass) (map[string]bool, error) {
	removed := map[string]bool{}
	for count := 1; ; count++ {
		isClean := false
		err := pass(func(line string) {
			isClean = isClean || noneLeft.MatchString(line)
			if digest, found := strings.CutPrefix(line, "blob eligible for deletion: "); found {
				removed[digest] = true
			}
		})
		switch {
		case err == nil && isClean:
			return removed, nil
		case count == maxPasses:
			return nil, cmp.Or(err, errUnproven)
		case err == nil:
			continue
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

func collect(ctx context.Context, client *kube.Client, printed func(line string)) error {
	registry, err := maintenance.Observe(ctx, client.Typed)
	if err != nil {
		return err
	}
	if !registry.IsReadOnly() {
		return errors.New("something has made the registry writable again, " +
			"and a collection could then take a push's layers; let that work finish")
	}
	s := &Server{Registry: registry}
	return s.run(ctx, client, s.collector(), printed)
}

// run runs a command in one of the registry's pods, and passes on each line that it prints.
func (s *Server) run(ctx context.Context, client *kube.Client, command []string, printed func(line string)) error {
	serving := s.Serving()
	if len(serving) == 0 {
		return errors.New("no pod of the Deployment " + name + " is ready; see why in its events")
	}
	executor, err := kube.Executor(client.Zarf, &serving[0], &corev1.PodExecOptions{
		Container: s.Container().Name, Command: command, Stdout: true, Stderr: true,
	})
	if err != nil {
		return err
	}
	output, stdout := io.Pipe()
	stderr, ended := &lastLine{}, make(chan error, 1)
	go func() {
		ended <- executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: stdout, Stderr: stderr})
		_ = stdout.Close()
	}()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		printed(lines.Text())
	}
	_, _ = io.Copy(io.Discard, output)
	if err := <-ended; err != nil {
		if strings.Contains(err.Error(), "exit code 137") {
			err = fmt.Errorf("%w, as when it runs out of memory; raise REGISTRY_MEM_LIMIT in zarf_init's set_variables",
				err)
		}
		return fmt.Errorf("running %s in the pod %s/%s: %w%s",
			strings.Join(command, " "), maintenance.Namespace, serving[0].Name, kube.Explain(err), stderr)
	}
	return nil
}

// lastLine keeps the end of a log, where the registry puts its error.
type lastLine struct{ text string }

func (l *lastLine) Write(data []byte) (int, error) {
	l.text += string(data)
	l.text = l.text[strings.LastIndex(strings.TrimSpace(l.text), "\n")+1:]
	return len(data), nil
}

func (l *lastLine) String() string {
	if text := strings.TrimSpace(l.text); text != "" {
		return ": " + text
	}
	return ""
}
