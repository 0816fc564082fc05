package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/config"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const (
	lookInterval = time.Second
	shownGoals   = 10
)

// Waiter waits for goals. It remembers the Jobs among them, which Kubernetes may delete as soon as they have ended.
type Waiter struct {
	// Terse leaves out the cluster's own words, where they may hold a secret that cannot be masked.
	Terse bool
	// Stop ends the remembering.
	Stop func()

	client *kube.Client
	// jobs holds the last state of each, by its kube.Ref.
	jobs sync.Map
}

// NewWaiter must come before whatever creates the goals' objects.
func NewWaiter(ctx context.Context, client *kube.Client, goals []Goal) *Waiter {
	ctx, cancel := context.WithCancel(ctx)
	var followers sync.WaitGroup
	w := &Waiter{client: client, Stop: func() {
		cancel()
		followers.Wait()
	}}
	for _, goal := range goals {
		if !goal.IsCheck || !goal.isJob() {
			continue
		}
		jobs := client.Dynamic.Resource(batchv1.SchemeGroupVersion.WithResource("jobs")).Namespace(goal.Namespace)
		followers.Go(func() {
			kube.Follow(ctx, jobs, goal.Name, func(job *unstructured.Unstructured) error {
				w.jobs.Store(goal.Ref, job)
				return nil
			})
		})
	}
	return w
}

// Await returns when each goal has been met or one has failed, or after the timeout. Zero stands for zarf's.
func (w *Waiter) Await(ctx context.Context, timeout time.Duration, goals []Goal) error {
	timeout = cmp.Or(timeout, config.ZarfDefaultTimeout)
	deadline := time.Now().Add(timeout)
	for {
		shortfalls := w.look(ctx, goals)
		hasFailed := slices.ContainsFunc(shortfalls, func(s shortfall) bool { return s.isFinal })
		var pending []Goal
		var sentences []string
		for i, s := range shortfalls {
			if s != (shortfall{}) && s.isFinal == hasFailed {
				pending = append(pending, goals[i])
				sentences = append(sentences, goals[i].sentence(s))
			}
		}
		goals = pending
		found := strings.Join(phrase.Abridge(sentences, shownGoals), " ")
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case len(goals) == 0:
			return nil
		case hasFailed:
			return fmt.Errorf("%s", found)
		case time.Now().After(deadline):
			return fmt.Errorf("%s The timeout of %s is over; if it is only slow, raise that", found, timeout)
		}
		select {
		case <-ctx.Done():
		case <-time.After(lookInterval):
		}
	}
}

func (w *Waiter) look(ctx context.Context, goals []Goal) []shortfall {
	if slices.ContainsFunc(goals, w.isOfUnknownKind) {
		w.client.Refresh() // Its CRD may have come since.
	}
	shortfalls := make([]shortfall, len(goals))
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i, goal := range goals {
		group.Go(func() error {
			shortfalls[i] = w.examine(ctx, goal)
			return nil
		})
	}
	_ = group.Wait()
	return shortfalls
}

func (w *Waiter) isOfUnknownKind(goal Goal) bool {
	_, err := w.client.Resource(goal.Ref)
	return meta.IsNoMatchError(err)
}

func (w *Waiter) examine(ctx context.Context, goal Goal) shortfall {
	live, err := w.client.Get(ctx, goal.Ref)
	if err != nil {
		return shortfall{verdict: "cannot be read", why: kube.Explain(err).Error(), isFinal: kube.Denied(err)}
	}
	found := goal.judge(cmp.Or(live, w.expired(goal)))
	if w.Terse {
		found.why = ""
	}
	return found
}

// expired is the last state of a Job that was meant to go when it had ended. Any other may be about to be replaced.
func (w *Waiter) expired(goal Goal) *unstructured.Unstructured {
	stored, _ := w.jobs.Load(goal.Ref)
	job, wasSeen := stored.(*unstructured.Unstructured)
	if !wasSeen {
		return nil
	}
	_, hasTTL, _ := unstructured.NestedFieldNoCopy(job.Object, "spec", "ttlSecondsAfterFinished")
	if !hasTTL && job.GetAnnotations()["helm.sh/hook-delete-policy"] == "" {
		return nil
	}
	return job
}
