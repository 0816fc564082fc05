package stack

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// notPassedOn are the task's parameters that are the stack's own, though an item's module has one of that name.
var notPassedOn = []string{"package", "init_package", "shasum", "plan_digest", "status_file", "parameters"}

// overridden is the item's own keys, with what comes late and then with the overrides of its
// package's name and of its own.
func (s *stack) overridden(it *item, late map[string]any) map[string]any {
	args := merge(flatten(it.Args), late)
	names := []string{it.pkg.name}
	if name := args["name"]; isSet(name) && name != it.pkg.name {
		names = append(names, params.String(name))
	}
	for _, name := range names {
		args = merge(args, flatten(s.params.Overrides[name]))
	}
	maps.DeleteFunc(args, func(_ string, value any) bool { return !isSet(value) })
	return args
}

var itemKeyFields = params.Fields(reflect.TypeFor[itemKeys]())

func has(fields []params.Field, name string) bool {
	return slices.ContainsFunc(fields, func(field params.Field) bool { return field.Name == name })
}

// split parts an item's arguments into those that the fields take, and the others.
func split(args map[string]any, fields []params.Field) (taken, others map[string]any) {
	taken, others = map[string]any{}, map[string]any{}
	for name, value := range args {
		if has(fields, name) {
			taken[name] = value
		} else {
			others[name] = value
		}
	}
	return taken, others
}

// resolve reads the item's keys. Call it again when its package's name is known, for that name's overrides.
func (s *stack) resolve(it *item) error {
	var keys map[string]any
	keys, it.own = split(s.overridden(it, nil), itemKeyFields)
	it.keys = itemKeys{}
	err := params.Read(keys, &it.keys)
	it.whole = it.keys.State == "" && s.params.State == absent
	it.absent = it.whole || it.keys.State == absent
	return err
}

// arguments are those for a module that takes these fields: module_defaults, then the task's, then the item's own.
func (s *stack) arguments(it *item, own map[string]any, fields []params.Field) map[string]any {
	given, args := s.task.Given, map[string]any{}
	for _, layer := range []map[string]any{
		given.GroupDefaults, flatten(given.ModuleDefaults[it.module().Name]), given.Args,
	} {
		for name, value := range layer {
			if isSet(value) && !slices.Contains(notPassedOn, name) && (name != "components" || !it.absent) {
				args[name] = value
			}
		}
	}
	// These are relative to the task's directory, which the item's need not be.
	for name, path := range map[string]string{
		"directory": s.task.Common.Directory, "tmpdir": s.task.Common.Tmpdir,
		"log_file": s.task.Common.LogFile, "kubeconfig": s.task.Common.Kubeconfig.Path,
	} {
		if path != "" && (isSet(given.Args[name]) || !isSet(given.ModuleDefaults[it.module().Name][name])) {
			args[name] = path
		}
	}
	inherited := map[string]any{
		"set_variables": given.Args["set_variables"], "sensitive_variables": args["sensitive_variables"],
		"sensitive_values": args["sensitive_values"],
	}
	maps.Copy(args, own)
	for name, value := range merge(inherited, own) {
		if isSet(value) {
			args[name] = value
		}
	}
	if it.whole && s.isFirstPhase(it) {
		delete(args, "components")
	}
	if own["prune"] == nil && excludes(args["components"]) && slices.ContainsFunc(s.items, it.isPhaseWith) {
		// What one phase excludes another may deploy, and a prune would remove it on every run.
		delete(args, "prune")
	}
	args["package"], args["init_package"] = it.source(), it.source()
	args, _ = split(args, fields)
	if it.pkg.isInit && !it.declaresInit() && args["directory"] == nil {
		s.anchor(args, fields)
	}
	return args
}

// isFirstPhase is true of a package's only item too. Removed last, it takes whatever the later phases have left.
func (s *stack) isFirstPhase(it *item) bool {
	return !slices.ContainsFunc(s.items, func(other *item) bool {
		return other.position < it.position && it.isPhaseWith(other)
	})
}

func (it *item) isPhaseWith(other *item) bool {
	differs := func(key string) bool { return !reflect.DeepEqual(other.own[key], it.own[key]) }
	return other.position != it.position && other.dropped == nil && other.pkg.name == it.pkg.name &&
		!slices.ContainsFunc([]string{"namespace", "kubeconfig", "context"}, differs)
}

func excludes(components any) bool {
	var selection zarfcli.Components
	return components != nil && selection.UnmarshalParam(components) == nil &&
		slices.ContainsFunc(selection, func(pattern string) bool { return strings.HasPrefix(pattern, "-") })
}

// anchor keeps paths relative to the task's directory, as for every other item, though zarf_init
// works in its package's folder.
func (s *stack) anchor(args map[string]any, fields []params.Field) {
	absolute := func(value any) any {
		path := params.String(value)
		if strings.Contains(path, "://") || strings.Contains(path, "-----BEGIN ") ||
			strings.HasPrefix(path, "~") || strings.HasPrefix(path, "$") {
			return value
		}
		return s.task.Env.Abs(path)
	}
	for _, field := range fields {
		if !field.Path || args[field.Name] == nil || field.Name == "init_package" {
			continue
		}
		if list, err := params.List(args[field.Name]); err == nil && field.Type() == "list" {
			anchored := make([]any, len(list))
			for i, path := range list {
				anchored[i] = absolute(path)
			}
			args[field.Name] = anchored
		} else {
			args[field.Name] = absolute(args[field.Name])
		}
	}
}

var commonFields = params.Fields(reflect.TypeFor[module.Common]())
