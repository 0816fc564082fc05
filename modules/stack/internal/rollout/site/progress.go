package site

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
)

// subjects lists each package of the stack once, in order.
func (s *Stack) subjects() (subjects []receipt.Subject) {
	for _, m := range s.Members {
		if !slices.Contains(subjects, m.Subject) {
			subjects = append(subjects, m.Subject)
		}
	}
	return subjects
}

// makesCluster says that an error is only that of a cluster which the stack has yet to create.
func (s *Stack) makesCluster(err error) bool {
	isNewInit := func(m Member) bool { return m.IsInit && m.Line.Changes() && m.DeployedVersion == "" }
	changes := slices.ContainsFunc(s.Head.Packages, planfile.Package.Changes)
	return (changes && errors.Is(err, kubeconfig.ErrNotFound)) ||
		(kube.Unreachable(err) && slices.ContainsFunc(s.Members, isNewInit))
}

func (r *run) entryOf(subject receipt.Subject) *unproven {
	if at := slices.IndexFunc(r.unproven, func(u unproven) bool { return u.subject() == subject }); at >= 0 {
		return &r.unproven[at]
	}
	return nil
}

// readProgress finds which of the stack's packages are unproven.
func (r *run) readProgress(ctx context.Context) error {
	r.unproven = nil
	return r.stack.Visit(ctx, func(ctx context.Context, client *kube.Client) error {
		stored, _, err := loadNote(ctx, client.Typed)
		if err != nil {
			return err
		}
		subjects := r.stack.subjects()
		for _, entry := range stored.Packages {
			if !slices.Contains(subjects, entry.subject()) {
				continue
			}
			recorded, err := record.Load(ctx, client.Zarf, entry.subject())
			if err != nil {
				return err
			}
			if entry.holds(recorded) {
				r.unproven = append(r.unproven, entry)
			}
		}
		return nil
	})
}

// storeProgress makes the cluster's note of the stack's packages equal to r.unproven.
func (r *run) storeProgress(ctx context.Context) error {
	return r.stack.Visit(ctx, func(ctx context.Context, client *kube.Client) error {
		return editNote(ctx, client.Typed, func(n *note) { n.replace(r.stack.subjects(), r.unproven) })
	})
}

// begin notes the packages before the stack changes any, so that no kill can leave one that passes for done.
// A package that is still unproven keeps the state that it would go back to.
func (r *run) begin(ctx context.Context) error {
	err := r.readProgress(ctx)
	r.isResumed = len(r.unproven) > 0
	if err == nil {
		err = r.stack.Visit(ctx, r.addEntries)
	} else if r.stack.makesCluster(err) {
		return r.addEntries(ctx, nil)
	}
	if err != nil {
		return err
	}
	return r.storeProgress(ctx)
}

// addEntries takes a nil client for a cluster that does not exist yet.
func (r *run) addEntries(ctx context.Context, client *kube.Client) (err error) {
	for _, m := range r.stack.Members {
		if m.Line.Action == planfile.OK || m.isPruned() {
			continue
		}
		if r.entryOf(m.Subject) == nil {
			entry := unproven{Package: m.Subject.Package, Namespace: m.Subject.Namespace}
			if entry.Before, err = observeBefore(ctx, client, m.Subject); err != nil {
				return err
			}
			r.unproven = append(r.unproven, entry)
		}
		if entry := r.entryOf(m.Subject); !slices.Contains(entry.Versions, m.Version) {
			entry.Versions = append(entry.Versions, m.Version)
		}
	}
	for i := range r.unproven {
		entry := &r.unproven[i]
		// A resumed run has another digest, and is still bound to the plan that it began with.
		if planned := r.params.Order.Reviewed; planned != "" {
			entry.PlanDigest = planned
		} else if entry.PlanDigest == "" {
			entry.PlanDigest = r.stack.Head.Digest
		}
		entry.Time = time.Now().UTC().Format(time.RFC3339)
	}
	return nil
}

func observeBefore(ctx context.Context, client *kube.Client, subject receipt.Subject) (was before, _ error) {
	if client == nil {
		return was, nil
	}
	recorded, err := record.Load(ctx, client.Zarf, subject)
	if err != nil || recorded == nil {
		return was, err
	}
	past, err := history.Load(ctx, client, subject)
	if err != nil {
		return was, err
	}
	was = before{Deployed: true, Version: recorded.Data.Metadata.Version}
	if len(past.Entries) > 0 {
		was.Deploy = past.Entries[0].Number
	}
	return was, nil
}
