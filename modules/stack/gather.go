package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// gather makes the items, reads their packages, and checks their parameters.
func (s *stack) gather(ctx context.Context) (err error) {
	switch {
	case s.params.Bundle != "":
		s.items, err = s.bundleItems(ctx)
	case s.params.Folder != "":
		s.items, err = folderItems(s.params)
	default:
		s.items, err = listedItems(s.params.Packages)
	}
	if err != nil {
		return err
	}
	for i, it := range s.items {
		it.position = i + 1
		it.skipped = s.params.Positions != nil && !slices.Contains(s.params.Positions, it.position)
	}
	if err := s.eachItem(s.resolve); err != nil {
		return err
	}
	s.task.Progress.Step("reading %s", count(len(s.items), "package"))
	if err := s.identifyAll(ctx); err != nil || ctx.Err() != nil {
		return errors.Join(err, context.Cause(ctx))
	}
	err = s.eachItem(func(it *item) error {
		if problems := s.check(it); len(problems) > 0 {
			return problems
		}
		return nil
	})
	return errors.Join(err, s.choose(ctx))
}

func listedItems(entries []any) (items []*item, _ error) {
	for i, entry := range entries {
		it := &item{origin: fmt.Sprintf("packages[%d]", i)}
		switch typed := entry.(type) {
		case string:
			it.Args = map[string]any{"path": typed}
		case map[string]any:
			it.Args = typed
		default:
			return nil, params.Problems{fmt.Errorf("%s must be a path, or a mapping with path", it.origin)}
		}
		items = append(items, it)
	}
	return items, nil
}

func folderItems(p *parameters) (items []*item, _ error) {
	paths, err := prerequisite.Search(p.Folder, p.Patterns)
	for _, path := range paths {
		items = append(items, &item{Args: map[string]any{"path": path}})
	}
	return items, err
}

// eachItem collects the bad parameters of all items, each after the item's place or name.
func (s *stack) eachItem(find func(*item) error) error {
	var all params.Problems
	for _, it := range s.items {
		problems, _ := errors.AsType[params.Problems](find(it))
		for _, problem := range problems {
			if it.origin == "" {
				all = append(all, fmt.Errorf("%s: %w", it.name(), problem))
			} else {
				all = append(all, fmt.Errorf("%s: %w", it.origin, problem))
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	return all
}

func (s *stack) identifyAll(ctx context.Context) error {
	// Under positions the other items' packages are on other hosts, and are worth a try only if one may be named.
	anyNamed := len(s.params.Overrides)+len(s.params.Only)+len(s.params.Skip) > 0 ||
		slices.ContainsFunc(s.items, func(it *item) bool {
			return len(it.keys.Needs)+len(it.keys.Imports) > 0 || it.absent
		})
	var faults sync.Map
	var group sync.WaitGroup
	// An item looks at the others' packages to tell its phase, so each works on a copy.
	identified := make([]item, len(s.items))
	for i, it := range s.items {
		identified[i] = *it
		if !it.skipped || anyNamed {
			group.Go(func() { s.read(func() { faults.Store(it, s.identify(ctx, &identified[i])) }) })
		}
	}
	group.Wait()
	for i, it := range s.items {
		*it = identified[i]
	}
	return s.eachItem(func(it *item) error {
		fault, _ := faults.Load(it)
		err, _ := fault.(error)
		return err
	})
}

// choose applies only and skip, and refuses a name there or in overrides that stands for no item.
func (s *stack) choose(ctx context.Context) error {
	p, nodes := s.params, s.nodes()
	for i, it := range s.items {
		it.skipped = it.skipped || slices.ContainsFunc(p.Skip, nodes[i].Is) ||
			(p.Only != nil && !slices.ContainsFunc(p.Only, nodes[i].Is))
	}
	if p.Only != nil && len(p.Only) == 0 {
		s.task.Warn("only is an empty list, so every package is skipped; leave it out to select all")
	}
	if s.hasUnnamed() {
		return nil // The name may be that package's, and its own fault is the one to report.
	}
	var problems params.Problems
	for _, given := range []struct {
		parameter string
		names     []string
	}{{"overrides", slices.Sorted(maps.Keys(p.Overrides))}, {"only", p.Only}, {"skip", p.Skip}} {
		for _, name := range given.names {
			isItem := slices.ContainsFunc(nodes, func(node graph.Node) bool { return node.Is(name) })
			if !isItem && (given.parameter != "skip" || !s.wasListed(ctx, name)) {
				problems = append(problems, fmt.Errorf("%s names %s, which is no package of the stack; %s",
					given.parameter, name, graph.Suggest(name, nodes)))
			}
		}
	}
	if len(problems) > 0 {
		return problems
	}
	return nil
}

// wasListed says that a name is that of a package which the stack once listed, and which skip may keep from a prune.
func (s *stack) wasListed(ctx context.Context, name string) bool {
	if s.params.Name == "" {
		return false
	}
	seen, _ := s.observeMembers(ctx, s.listing())
	return slices.ContainsFunc(seen.Own.Members, func(member membership.Member) bool { return member.Is(name) })
}

func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
