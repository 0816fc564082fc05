package module

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// request is Ansible's argument object, split into its own keys and the task's parameters.
type request struct {
	control map[string]any
	args    map[string]any
	prepare func(params any)
}

func parseRequest(input []byte) (request, error) {
	object, err := params.Object(input)
	if err != nil {
		return request{}, errors.New("the arguments are not one JSON object; " +
			"run this program through Ansible, or with --help")
	}
	parsed := request{control: map[string]any{}, args: map[string]any{}}
	for key, value := range object {
		if name, isControl := strings.CutPrefix(key, "_ansible_"); isControl {
			parsed.control[name] = value
		} else {
			parsed.args[key] = value
		}
	}
	return parsed, nil
}

// choose picks the module by ZARF_ANSIBLE_MODULE, else by Ansible's name for it, else by the program's name.
func (r request) choose(modules []Module, call Call) (Module, error) {
	name := call.Env.Get("ZARF_ANSIBLE_MODULE")
	if name == "" {
		name, _ = r.control["module_name"].(string)
	}
	named := name != ""
	if !named {
		name = strings.TrimPrefix(filepath.Base(call.Program), "AnsiballZ_")
	}
	name = name[strings.LastIndex(name, ".")+1:]
	var names []string
	for _, candidate := range modules {
		if candidate.Name == name || (!named && len(modules) == 1) {
			return candidate, nil
		}
		names = append(names, candidate.Name)
	}
	return Module{}, fmt.Errorf("this program does not hold the module %q, "+
		"only %s; check wrapper_binary and ZARF_ANSIBLE_MODULE",
		name, strings.Join(names, ", "))
}

// apply copies Ansible's switches to the task. A switch that cannot be read must not pass for "off".
func (r request) apply(task *Task) (err error) {
	if sent, isSet := r.control["zarf_protocol"]; isSet && params.String(sent) != fmt.Sprint(Protocol) {
		return fmt.Errorf("protocol mismatch: the collection's plugin speaks protocol %s and this program speaks %d; "+
			"install a collection and binaries from releases with the same protocol", params.String(sent), Protocol)
	}
	for name, target := range map[string]*bool{"check_mode": &task.CheckMode, "diff": &task.WantDiff} {
		if r.control[name] == nil {
			continue
		}
		if *target, err = params.Bool(r.control[name]); err != nil {
			return fmt.Errorf("_ansible_%s: %w", name, err)
		}
	}
	if verbosity, err := params.Int(r.control["verbosity"]); err == nil {
		task.Verbosity = verbosity
	}
	return nil
}

// decode fills the common parameters and the module's own, and keeps the borrowed ones as they are.
func (r request) decode(task *Task, own any, borrowed []params.Field) error {
	args := maps.Clone(r.args)
	var problems params.Problems
	// A value that is not a mapping is reported with the other parameters below.
	more, _ := params.Dict(args["parameters"])
	defaulted, _ := r.control["zarf_optional"].([]any)
	for _, name := range slices.Sorted(maps.Keys(more)) {
		if args[name] != nil && !slices.Contains(defaulted, any(name)) {
			problems = append(problems, fmt.Errorf("%s is given both directly and in parameters; keep one", name))
		}
		args[name] = more[name]
	}
	// Every module in an action group gets every default, also those meant for the others.
	fields := slices.Concat(params.Fields(reflect.TypeFor[Common]()), params.Fields(reflect.TypeOf(own).Elem()))
	task.Given = Given{Args: maps.Clone(args), GroupDefaults: map[string]any{}, ModuleDefaults: r.moduleDefaults()}
	for _, entry := range defaulted {
		name := params.String(entry)
		if _, isOwn := more[name]; !isOwn {
			task.Given.GroupDefaults[name] = args[name]
			delete(task.Given.Args, name)
		}
		if !slices.ContainsFunc(fields, func(field params.Field) bool { return field.Name == name }) {
			delete(args, name)
		}
	}
	var others params.Problems
	if errors.As(params.ReadBeside(borrowed, args, &task.Common, own), &others) {
		problems = append(problems, others...)
	}
	if len(problems) > 0 {
		return problems
	}
	return nil
}

func (r request) moduleDefaults() map[string]map[string]any {
	byModule, _ := r.control["zarf_defaults"].(map[string]any)
	defaults := map[string]map[string]any{}
	for name, args := range byModule {
		defaults[name], _ = args.(map[string]any)
	}
	return defaults
}
