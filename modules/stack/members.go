package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// settleTime bounds the last write of the members, which goes on after an interrupt.
const settleTime = time.Minute

// homeArguments lead to the stack's own cluster: that of an item which names none.
func (s *stack) homeArguments() map[string]any {
	args := s.arguments(&item{}, nil, commonFields)
	delete(args, "status_file")
	return args
}

func clusterKey(args map[string]any) string {
	return text(args["kubeconfig"]) + "\x00" + text(args["context"])
}

// atHome connects afresh each time, since an item may create the cluster.
func (s *stack) atHome(ctx context.Context, work func(context.Context, *kube.Client) error) error {
	return s.visit(ctx, s.homeArguments(), work)
}

// visit works on the cluster to which some common parameters lead.
func (s *stack) visit(
	ctx context.Context, args map[string]any, work func(context.Context, *kube.Client) error,
) (err error) {
	visitor := module.Define(module.Spec{Name: "zarf_stack"},
		func(ctx context.Context, task *module.Task, _, _ *struct{}) error {
			config, configErr := task.RESTConfig()
			if err = configErr; err != nil {
				return err
			}
			var client *kube.Client
			if client, err = kube.New(config); err == nil {
				err = kube.Explain(work(ctx, client))
			}
			return err
		})
	if answer := s.task.Run(ctx, module.Subtask{Module: visitor, Args: args}); answer.Failed && err == nil {
		err = errors.New(answer.Msg)
	}
	return err
}

func isClusterAway(err error) bool {
	return errors.Is(err, kubeconfig.ErrNotFound) || kube.Unreachable(err)
}

// hasMembers is false for a stack with no name, and for one that may have nothing to do with the host's kubeconfig.
func (s *stack) hasMembers() bool { return s.params.Name != "" && s.usesHome() }

func (s *stack) usesHome() bool {
	home := clusterKey(s.homeArguments())
	isAtHome := func(it *item) bool { return it.node.Cluster == home && (it.pkg.needsCluster || it.byName()) }
	return s.params.Prune || s.task.NamesCluster() || len(s.items) == 0 || slices.ContainsFunc(s.items, isAtHome)
}

func (s *stack) observeMembers(ctx context.Context, listing membership.Listing) (seen membership.Snapshot, err error) {
	err = s.atHome(ctx, func(ctx context.Context, client *kube.Client) (err error) {
		seen, err = s.observer.Observe(ctx, client, listing)
		return err
	})
	if err != nil {
		return membership.Snapshot{Own: membership.Stack{Name: s.params.Name}},
			fmt.Errorf("cannot read which packages the stack has deployed: %w", err)
	}
	return seen, nil
}

// id is by the namespace that the package was opened with, which zarf_config may have given.
func (it *item) id() membership.ID {
	if it.byName() {
		return membership.ID{Package: it.pkg.name, Namespace: it.node.Namespace}
	}
	return membership.ID{Package: it.pkg.name, Namespace: it.pkg.namespace}
}

// listing describes the items as they now stand, with the phases of a package as one entry.
func (s *stack) listing() (listing membership.Listing) {
	home := clusterKey(s.homeArguments())
	listing.Partial = s.params.Positions != nil
	listing.Bundle = s.bundle
	for _, it := range s.items {
		switch {
		case it.dropped != nil, it.superseded:
		case it.unread != nil || it.pkg.name == "":
			listing.Partial = true
		case it.node.Cluster != home:
			listing.Spared = append(listing.Spared, it.id())
		case s.params.Positions == nil || slices.Contains(s.params.Positions, it.position):
			at := slices.IndexFunc(listing.Entries, func(e membership.Entry) bool { return e.ID == it.id() })
			if at < 0 {
				at = len(listing.Entries)
				listing.Entries = append(listing.Entries, membership.Entry{Member: membership.Member{ID: it.id()}})
			}
			s.addPhase(&listing.Entries[at], it)
		}
	}
	if s.params.State == absent {
		slices.Reverse(listing.Entries)
	}
	return listing
}

func (s *stack) addPhase(entry *membership.Entry, it *item) {
	entry.Absent, entry.Skipped = it.whole || (it.absent && !it.node.Partly), entry.Skipped || it.skipped
	switch changed := it.status != "" && it.latest != nil && it.latest.answer.Changed; {
	case it.absent && !entry.Absent: // Removing a part of a package does not make the rest the stack's.
	case it.status == "" && it.started && !it.absent:
		entry.Progress = membership.Deploying
	case it.status == statusOK || it.status == statusChanged || (changed && !it.absent):
		entry.Progress = max(entry.Progress, membership.Converged)
		entry.Failed = entry.Failed || it.status == statusFailed
	case it.status == statusFailed:
		entry.Failed = true
	}
	if it.byName() {
		return
	}
	entry.Init = it.isInit()
	entry.Version = it.pkg.version
	entry.Requires = it.node.Requires
	entry.ProvidesCRDs = it.node.Provides.CRDs
	if name := it.keys.Name; name != "" && !entry.Is(name) {
		entry.Names = append(entry.Names, name)
	}
	for _, other := range s.items {
		isNeeded := slices.ContainsFunc(slices.Concat(it.node.Needs, it.node.Imports), other.node.Is)
		if isNeeded && other.dropped == nil && other.id() != entry.ID && !slices.Contains(entry.Needs, other.id()) {
			entry.Needs = append(entry.Needs, other.id())
		}
	}
}

func (s *stack) progress() membership.Run {
	before, _ := s.members()
	run := membership.Run{Listing: s.listing(), Before: before.Own}
	for _, it := range s.items {
		if it.dropped != nil && it.started &&
			(it.status == "" || (it.status == statusFailed && it.latest.answer.Changed)) {
			run.Removing = append(run.Removing, it.dropped.ID)
		}
	}
	return run
}

// storeMembers brings the cluster's note of the stack up to date with the run.
func (s *stack) storeMembers(ctx context.Context) error {
	run := s.progress()
	return s.atHome(ctx, func(ctx context.Context, client *kube.Client) error {
		return s.observer.Update(ctx, client, run.Listing, func(seen membership.Snapshot) (membership.Stack, bool) {
			if s.undone != nil {
				return membership.Returned(seen, s.returned())
			}
			return membership.Next(seen, run)
		})
	})
}

// findJoiners marks the items that another stack could be pruning at this moment, as this one has yet to list them.
// Each is stored as listed and then takes its package's lock, under which a prune looks at the lists again. So either
// the prune sees that it is listed, or the item sees that it has gone.
func (s *stack) findJoiners() {
	if !s.hasMembers() {
		return
	}
	seen, _ := s.members() // Where they cannot be read, nothing can be stored either.
	home := clusterKey(s.homeArguments())
	for _, it := range s.items {
		isOwned := func(other membership.Stack) bool { return other.Member(it.id()).Owned }
		isListed := seen.Own.Member(it.id()).Listed
		it.joins = !it.absent && !it.skipped && !it.isInit() && it.node.Cluster == home &&
			!isListed && slices.ContainsFunc(seen.Others, isOwned)
	}
}

// claim stores that the stack is about to change a package, before it does, so that no kill can
// leave one that it does not know of.
// Only a stack that prunes stops at a failure.
func (s *stack) claim(ctx context.Context, it *item) error {
	it.started = true
	isClaimed := !it.absent && !it.isInit() && it.pkg.needsCluster && it.node.Cluster == clusterKey(s.homeArguments())
	if !s.hasMembers() || (!isClaimed && it.dropped == nil) || s.isRefusedAgain(it) {
		return nil
	}
	if err := s.storeMembers(ctx); s.params.Prune && (it.dropped != nil || !isClusterAway(err)) {
		return err
	}
	return nil
}

// isRefusedAgain says that the item will write nothing: with no change since its preview and no wait, a refusal stands.
func (s *stack) isRefusedAgain(it *item) bool {
	return it.latest.answer.Failed && !s.task.Changed && s.prerequisitesWait(it) == 0
}

// settleMembers ends a real run. One that applied nothing reads nothing more, unless it has something to store.
func (s *stack) settleMembers(ctx context.Context) {
	if !s.hasMembers() {
		return
	}
	if !slices.ContainsFunc(s.items, func(it *item) bool { return it.started }) {
		seen, err := s.members()
		if _, differs := membership.Next(seen, s.progress()); err != nil || !differs {
			return
		}
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), settleTime)
	defer stop()
	if err := s.storeMembers(ctx); err != nil && !isClusterAway(err) {
		s.task.Warn("%v; until a run has stored it, a prune may leave out what this one deployed", err)
	}
}
