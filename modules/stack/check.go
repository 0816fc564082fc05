package stack

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// check finds what is wrong with an item's keys and parameters, before anything runs.
func (s *stack) check(it *item) (problems params.Problems) {
	sources := slices.DeleteFunc([]string{it.keys.Path, it.keys.Package, it.keys.InitPackage}, func(path string) bool {
		return path == ""
	})
	switch {
	case len(sources) > 1:
		problems = append(problems, errors.New("only one of path, package, init_package may be set"))
	case it.source() == "" &&
		(it.absent || !it.declaresInit() || s.arguments(it, it.own, initModule.Parameters())["directory"] == nil):
		return params.Problems{errors.New("path is required")}
	case it.keys.DelegateTo != "" && s.params.Positions == nil:
		problems = append(problems,
			errors.New("delegate_to: a task works on one host; "+
				"set delegate_to on the task, or use the deploy_packages role"))
	case it.own["plan_digest"] != nil:
		problems = append(problems, errors.New("plan_digest binds the whole stack; set it on the task"))
	}
	// An item that is turned to absent may keep the keys that deployed it.
	known := slices.Concat(itemKeyFields, it.installer().Parameters(), it.module().Parameters())
	_, unknown := split(it.own, known)
	for _, key := range slices.Sorted(maps.Keys(unknown)) {
		switch {
		case !has(initModule.Parameters(), key):
			problems = append(problems, fmt.Errorf("%s is not a key of an item or a parameter of %s; %s",
				key, it.module().Name, params.Suggest(key, namesOf(known))))
		case it.pkg.identity != "": // Without its package, an item may yet be an init.
			problems = append(problems, fmt.Errorf("%s is only for an init package", key))
		}
	}
	var own params.Problems
	errors.As(it.module().Check(s.arguments(it, it.own, it.module().Parameters()), s.task.Secrets), &own)
	return append(problems, own...)
}

func namesOf(fields []params.Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
