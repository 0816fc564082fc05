// Package collect reads a cluster into the files of a support bundle. It never writes, and never fails: what it cannot
// read, it lists.
package collect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/archive"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/learn"
	"github.com/zarf-ansible/zarf-ansible/shared/progress"
)

const (
	concurrency = 8
	// requestsInTime is how many requests can hang, one after the other, before the time is up.
	requestsInTime = 6
)

// Options say what to read.
type Options struct {
	Client  *kube.Client
	Learner learn.Learner
	// CheckUp is run beside the other reads.
	CheckUp  func(ctx context.Context) checkup.Findings
	Progress *progress.Reporter
	// Namespaces are read beside zarf's. If there are none, all are.
	Namespaces    []string
	LogLines      int
	Timeout       time.Duration
	ModuleVersion string
}

// Bundle is masked throughout.
type Bundle struct {
	// Files start with the index.
	Files    []archive.File
	Findings checkup.Findings
	// Unread has a sentence for each thing that could not be read, or could not be masked.
	Unread []string
	// Reached says that it has any object or record of the cluster.
	Reached bool
}

// collector holds what has been read, none of it masked.
type collector struct {
	Options

	serverVersion string
	findings      checkup.Findings
	stored        stored
	// namespaces are all that are known to exist.
	namespaces []string

	mutex   sync.Mutex
	objects map[place][]map[string]any
	events  []event
	secrets secrets
	logs    []containerLog
	// unread is what could not be read, and leftOut what a limit has kept out.
	unread, leftOut []string
}

// Collect reads everything before it masks anything, since the last Secret may be in the first log.
func Collect(ctx context.Context, options Options) Bundle {
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	c := &collector{Options: options, objects: map[place][]map[string]any{}, secrets: newSecrets()}
	reached := c.readVersion(ctx)
	if reached {
		found := make(chan checkup.Findings, 1)
		go func() { found <- c.CheckUp(stall.WithLimit(ctx, c.requestLimit())) }()

		c.Progress.Step("reading zarf's records")
		c.readStored(ctx)
		c.Progress.Step("reading workloads and events")
		c.readNamespaces(ctx)
		c.readObjects(ctx)
		c.readEvents(ctx)
		c.Progress.Step("learning what to mask")
		c.readSecrets(ctx)
		c.readReleases(ctx)
		c.readConfigMaps(ctx)
		c.Progress.Step("reading logs")
		c.readLogs(ctx)
		c.awaitCheckUp(ctx, found)
	}
	c.Progress.Step("masking")
	return c.bundle(reached)
}

func (c *collector) requestLimit() time.Duration { return c.Timeout / requestsInTime }

// readVersion reports whether it is worth asking the server for more.
func (c *collector) readVersion(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, c.requestLimit())
	defer cancel()
	text, err := c.Client.Typed.Discovery().RESTClient().Get().AbsPath("/version").DoRaw(ctx)
	if err == nil {
		c.serverVersion = gitVersion(text)
		return true
	}
	if _, isAnswer := errors.AsType[*apierrors.StatusError](err); isAnswer && !apierrors.IsUnauthorized(err) {
		c.cannotRead("The version of Kubernetes", err)
		return true
	}
	c.cannotRead("The whole cluster", err)
	return false
}

func (c *collector) awaitCheckUp(ctx context.Context, found <-chan checkup.Findings) {
	// Once the time is up, the check-up still has to say what it could not check.
	const lastWords = 2 * time.Second
	select {
	case c.findings = <-found:
		return
	case <-ctx.Done():
	}
	select {
	case c.findings = <-found:
	case <-time.After(lastWords):
		c.findings = checkup.Findings{{
			ID: checkup.Unchecked, Severity: checkup.Unknown, Problem: "The check-up did not finish in time.",
			Cure: "Raise timeout, or run zarf_health_info.",
		}}
	}
}

func (c *collector) cannotRead(what string, err error) {
	cause := kube.Explain(err).Error()
	if errors.Is(err, context.DeadlineExceeded) || stall.Is(err) {
		cause = "the Kubernetes API did not answer in time. If it is only slow, raise timeout."
	}
	c.noteUnread("%s could not be read: %s", what, cause)
}

func (c *collector) noteUnread(format string, args ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.unread = append(c.unread, fmt.Sprintf(format, args...))
}

func (c *collector) noteLeftOut(format string, args ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.leftOut = append(c.leftOut, fmt.Sprintf(format, args...))
}

// inParallel does the work for each item, a few at a time.
func inParallel[T any](items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(concurrency)
	for _, item := range items {
		group.Go(func() error {
			work(item)
			return nil
		})
	}
	_ = group.Wait()
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
