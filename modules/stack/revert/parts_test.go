package revert

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
)

func TestWhatGoesBackAndInWhichOrder(t *testing.T) {
	id := func(name string) membership.ID { return membership.ID{Package: name} }
	// The stack had db and shop, and has since put cache between them.
	for name, row := range map[string]struct {
		edit func(then *stackhistory.Run, now *membership.Snapshot)
		want string
	}{
		"an added package goes in its turn": {func(*stackhistory.Run, *membership.Snapshot) {}, "shop, cache goes, db"},
		"one that was there before stays": {func(then *stackhistory.Run, _ *membership.Snapshot) {
			then.Others = []stackhistory.ID{{Name: "cache"}}
		}, "shop, cache stays, db"},
		"and so does one that another stack lists": {func(_ *stackhistory.Run, now *membership.Snapshot) {
			now.Others = []membership.Stack{{Members: []membership.Member{{ID: id("cache"), Listed: true}}}}
		}, "shop, cache stays, db"},
		"or needs": {func(_ *stackhistory.Run, now *membership.Snapshot) {
			now.Deployed[id("blog")] = membership.Deployment{}
			now.Others = []membership.Stack{{Members: []membership.Member{{ID: id("blog"), Needs: []membership.ID{id("cache")}}}}}
		}, "shop, cache stays, db"},
		"or that someone has since deployed by hand": {func(_ *stackhistory.Run, now *membership.Snapshot) {
			now.Deployed[id("cache")] = membership.Deployment{Stamp: "theirs"}
		}, "shop, cache stays, db"},
		"an init stays": {func(then *stackhistory.Run, _ *membership.Snapshot) { then.Packages[0].Init = true }, "shop, cache goes, db stays"},
		"a package that has moved to another stack": {func(_ *stackhistory.Run, now *membership.Snapshot) {
			now.Others = []membership.Stack{{Members: []membership.Member{now.Own.Members[2]}}}
			now.Own.Members = now.Own.Members[:2]
		}, "cache goes, db, shop stays"},
	} {
		then, now := &stackhistory.Run{}, membership.Snapshot{Deployed: map[membership.ID]membership.Deployment{}}
		for _, name := range []string{"db", "cache", "shop"} {
			now.Own.Members = append(now.Own.Members, membership.Member{ID: id(name), Listed: true, Owned: true, Stamp: "ours"})
			now.Deployed[id(name)] = membership.Deployment{Stamp: "ours"}
			if name != "cache" {
				then.Packages = append(then.Packages, stackhistory.Package{Deploy: stackhistory.Deploy{ID: stackhistory.ID{Name: name}}, Mark: "m"})
			}
		}
		row.edit(then, &now)
		var fates []string
		for _, p := range partsOf(then, now, listingOf(then, nil)) {
			switch {
			case !p.isActive():
				fates = append(fates, p.id.Package+" stays")
			case p.then == nil:
				fates = append(fates, p.id.Package+" goes")
			default:
				fates = append(fates, p.id.Package)
			}
		}
		assert.Check(t, cmp.Equal(strings.Join(fates, ", "), row.want), name)
	}
}

func TestWhichRunATaskReturnsTo(t *testing.T) {
	past := &stackhistory.History{Name: "platform"}
	for i, run := range []stackhistory.Summary{
		{Label: "v3", Outcome: stackhistory.Failed}, {Label: "v2", Outcome: stackhistory.RolledBack},
		{Label: "v2", Outcome: stackhistory.Succeeded, LaterLabels: []string{"v2.1"}}, {Label: "v2", Outcome: stackhistory.Succeeded},
	} {
		run.Number = 4 - i
		past.Runs = append(past.Runs, &stackhistory.Run{Summary: run})
	}
	for to, want := range map[Destination]string{
		{Label: "v2"}: "run 2", {Label: "v2.1"}: "run 2", {Number: new(1)}: "run 1",
		{Label: "v3"}: "has succeeded", {Number: new(9)}: "These succeeded: run 2 (v2, v2.1), run 1 (v2)", {Number: new(0)}: "state: absent",
	} {
		run, err := target(past, to)
		if err != nil {
			assert.Check(t, !strings.HasPrefix(want, "run ") && strings.Contains(err.Error(), want), "%v: %v", to, err)
		} else {
			assert.Check(t, cmp.Equal(nameOf(run.Number, ""), want))
		}
	}
}

func TestAnUndoKnowsAnothersWork(t *testing.T) {
	// The stack had version 1, and its task lists 2.
	for name, row := range map[string]struct {
		stamp, version string
		isAnothers     bool
	}{
		"as a run left it":             {"now", "2", false},
		"deployed since a run left it": {"earlier", "2.1", true},
		"a run was killed at work":     {"", "2", false},
		"and has been undone":          {"", "1", false},
		"and someone has mended it":    {"", "2.1", true},
	} {
		p := &part{then: &stackhistory.Package{}, now: membership.Deployment{Record: "uid", Stamp: "now", Version: row.version}}
		p.then.Version = "1"
		assert.Check(t, p.isAnothersWork(row.stamp, "2") == row.isAnothers, name)
	}
}
