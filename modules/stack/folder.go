package stack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
)

// chooseFiles drops the folder's files that are no packages, and the versions that overrides does not name.
func (s *stack) chooseFiles() error {
	byName := map[string][]*item{}
	s.items = slices.DeleteFunc(s.items, func(it *item) bool {
		if source.IsNoPackage(it.unread) {
			s.task.Warn("%s is not a zarf package, and is left out", it.source())
			s.strays = append(s.strays, it.fileName())
			return true
		}
		byName[it.pkg.name] = append(byName[it.pkg.name], it)
		return false
	})
	if len(s.items) == 0 {
		return errors.New("none of the files is a zarf package; check the folder and patterns")
	}
	delete(byName, "")
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		files, wanted := byName[name], byName[name][0].keys.Version
		fitting := slices.DeleteFunc(slices.Clone(files), func(it *item) bool {
			if wanted == "" {
				return slices.ContainsFunc(files, it.isBaseOf)
			}
			return !sameVersion(wanted, it.pkg.version)
		})
		var held []string
		for _, it := range files {
			held = append(held, fmt.Sprintf("%s (version %s)", it.fileName(), it.pkg.version))
		}
		switch {
		case len(fitting) == 1:
			fitting[0].bases = basesOf(fitting[0], files)
			s.items = slices.DeleteFunc(s.items, func(it *item) bool { return it.pkg.name == name && it != fitting[0] })
		case len(fitting) == 0 && wanted != "":
			problems = append(problems, fmt.Errorf("overrides asks for version %s of %s, "+
				"and the folder holds only %s; copy that version there, or correct it%s",
				wanted, name, strings.Join(held, " and "), quoteHint))
		default:
			problems = append(problems, fmt.Errorf("%s are each the package %s; "+
				"name the version to use in overrides, or keep one", strings.Join(held, " and "), name))
		}
	}
	return errors.Join(problems...)
}

// orderFolder puts the items in the order of their prerequisites.
// Those that overrides removes, or that cannot be read, come last.
func (s *stack) orderFolder(cluster func(*order.Stack) error) error {
	removing := s.params.State == absent
	input, byName := order.Stack{Preferred: s.params.Preferred}, map[string]*item{}
	var last []*item
	for _, it := range s.items {
		if it.unread != nil || it.pkg.invalid != nil || (it.absent && !removing) {
			last = append(last, it)
			continue
		}
		byName[it.pkg.name] = it
		input.Candidates = append(input.Candidates,
			prerequisite.CandidateOf(it.source(), it.pkg.name, it.pkg.version, it.pkg.isInit, it.pkg.prerequisites))
	}
	if err := cluster(&input); err != nil {
		return err
	}
	for _, it := range last {
		// Counting it as there leaves its own fault, or the refusal to remove it, as the one to report.
		input.Deployed = append(input.Deployed, order.Deployed{Name: it.pkg.name, Unversioned: true})
	}
	if removing || len(last) > 0 {
		input.CRDs = nil
	}
	for i := 0; removing && i < len(input.Candidates); i++ {
		// What a package needs from outside the folder is no matter for its removal.
		requires := &input.Candidates[i].Requires
		requires.Packages = slices.DeleteFunc(slices.Clone(requires.Packages), func(p document.Package) bool {
			return !slices.ContainsFunc(p.Aliases(), func(name string) bool { return byName[name] != nil })
		})
	}
	plan, err := order.Order(input)
	if err != nil {
		for _, it := range last {
			err = errors.Join(it.unread, it.pkg.invalid, err)
		}
		return err
	}
	s.items = nil
	for _, planned := range plan.Order {
		it := byName[planned.Name]
		for i := 0; !removing && i < len(it.bases); i++ {
			it.bases[i].keys.Version = "" // That of overrides chooses the differential.
			s.items = append(s.items, it.bases[i])
		}
		s.items = append(s.items, it)
	}
	s.items = append(s.items, last...)
	for _, omission := range plan.LeftOut {
		it := byName[omission.Name]
		it.skipped, it.leftOut = true, "left out, as "+omission.Reason
		s.items = append(s.items, it)
	}
	for i, it := range s.items {
		it.position = i + 1
	}
	for i := 0; !removing && i < len(plan.Warnings); i++ {
		s.task.Warn("%s", plan.Warnings[i])
	}
	return nil
}
