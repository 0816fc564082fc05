package stack

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// imported is a variable that takes its value from another item's output.
type imported struct {
	variable, output string
	from             *item
}

// cutImport splits at the last dot, since an item's name may have one and a variable's may not.
func cutImport(reference string) (name, output string) {
	dot := strings.LastIndex(reference, ".")
	if dot < 0 {
		return "", ""
	}
	return strings.TrimSpace(reference[:dot]), strings.ToUpper(strings.TrimSpace(reference[dot+1:]))
}

func (it *item) importedFrom() (names []string) {
	for _, variable := range slices.Sorted(maps.Keys(it.keys.Imports)) {
		if name, _ := cutImport(it.keys.Imports[variable]); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// linkImports finds each import's item, the last of its phases, and has that return the output.
func (s *stack) linkImports(nodes []graph.Node) error {
	var problems []error
	for i, it := range s.items {
		names := nodes[i].Imports
		for _, variable := range slices.Sorted(maps.Keys(it.keys.Imports)) {
			name, output := cutImport(it.keys.Imports[variable])
			if name == "" || output == "" {
				problems = append(problems, fmt.Errorf("%s: imports.%s must be a package's name, "+
					"a dot and one of its variables, such as db.DB_HOST", it.name(), variable))
				break
			}
			provider, err := graph.Provider(nodes, i, names[0])
			if err != nil {
				problems = append(problems, err)
				break
			}
			from := s.items[provider]
			// A value in set_variables stands in for the import, as when overrides points a
			// package at another database.
			isGiven := hasVariable(it.own["set_variables"], variable)
			names = names[1:]
			if !it.absent && !isGiven {
				it.imports = append(it.imports, imported{strings.ToUpper(variable), output, from})
				from.exports = append(from.exports, output)
			}
		}
	}
	return errors.Join(problems...)
}

// providers lists the places of the items whose outputs the one at a place takes.
func (s *stack) providers(at int) (places []int) {
	it := s.items[at]
	for place, other := range s.items[:at] {
		imports := slices.ContainsFunc(it.imports, func(i imported) bool { return i.from == other })
		if imports || (it.Late != nil && !it.absent && !other.absent && len(other.exports) > 0) {
			places = append(places, place)
		}
	}
	return places
}

// call is an item's arguments, with what its subtask must know of them.
type call struct {
	// listing is set for the removal of a dropped package, which is judged by it once more.
	listing         membership.Listing
	args            map[string]any
	shared, pending []string
}

// call gives the item what the items before it have returned so far.
func (s *stack) call(at int) (c call, _ error) {
	it, late := s.items[at], Late{}
	if it.dropped != nil {
		return call{args: s.pruneArguments(it)}, nil
	}
	values, sensitive := map[string]any{}, []string{}
	for _, i := range it.imports {
		output := i.from.outputs()[i.output]
		values[i.variable] = output.Value
		if output.Unknown {
			c.pending = append(c.pending, i.variable)
		}
		if output.Sensitive {
			sensitive = append(sensitive, i.variable)
		}
	}
	if it.Late != nil && !it.absent {
		earlier := map[string]map[string]stackitem.Output{}
		for _, place := range s.providers(at) {
			// A later phase adds to the outputs of those before it.
			from, outputs := s.items[place], map[string]stackitem.Output{}
			maps.Copy(outputs, earlier[from.name()])
			maps.Copy(outputs, from.outputs())
			earlier[from.name()] = outputs
		}
		var err error
		if late, err = it.Late(earlier, values); err != nil {
			return c, err
		}
	}
	_, own := split(s.overridden(it, late.Args), itemKeyFields)
	if len(values) > 0 {
		own = merge(own, map[string]any{"set_variables": values, "sensitive_variables": anyList(sensitive)})
	}
	c.args = s.arguments(it, own, it.module().Parameters())
	if len(it.exports) > 0 && !it.absent {
		c.args["outputs"] = join(c.args["outputs"], anyList(it.exports))
	}
	if !it.absent {
		it.addSecrets(c.args)
	}
	variables, _ := params.Dict(c.args["set_variables"])
	for _, name := range late.Pending {
		// An override may have taken the stand-in's place.
		if value, isGiven := variables[name]; !isGiven ||
			render.HasMarker(text(value)+text(c.args["chart_overrides"])) {
			c.pending = append(c.pending, name)
		}
	}
	forAll, _ := params.Dict(s.task.Given.Args["set_variables"])
	secrets, _ := params.List(s.arguments(it, nil, it.module().Parameters())["sensitive_variables"])
	for _, given := range slices.Concat(anyList(slices.Collect(maps.Keys(forAll))), secrets) {
		// One that no package declares may be misspelt, and keeps its warning.
		name := variableName(given)
		if slices.ContainsFunc(s.items, func(other *item) bool { return other.pkg.declares(name) }) {
			c.shared = append(c.shared, name)
		}
	}
	c.shared = append(c.shared, late.Shared...)
	return c, nil
}

// outputs has a stand-in for each that the item's task has not returned, as when it failed.
func (it *item) outputs() map[string]stackitem.Output {
	outputs := map[string]stackitem.Output{}
	for _, name := range slices.Concat(it.exports, it.ownOutputs()) {
		outputs[name] = stackitem.Output{Value: render.ActionMarker(name), Unknown: true}
	}
	if it.latest != nil {
		maps.Copy(outputs, it.latest.summary.Outputs)
	}
	return outputs
}

func (it *item) ownOutputs() (names []string) {
	given, _ := params.List(it.own["outputs"])
	for _, name := range given {
		names = append(names, variableName(name))
	}
	return names
}

// unknownImport is the refusal of an item that imports what a skipped one has never stored.
func (s *stack) unknownImport(at int, c call) error {
	for _, place := range s.providers(at) {
		from := s.items[place]
		for _, name := range slices.Sorted(maps.Keys(from.outputs())) {
			uses := s.items[at].Late != nil || slices.ContainsFunc(s.items[at].imports, func(i imported) bool {
				return i.from == from && i.output == name
			})
			if from.skipped && len(c.pending) > 0 && uses && from.outputs()[name].Unknown &&
				(s.params.Positions == nil || !s.task.CheckMode) {
				return fmt.Errorf("it imports %s from %s, which is skipped and cannot tell it without a run (%s); "+
					"leave %[2]s in, or give the value in overrides",
					name, from.name(), cmp.Or(from.latest.answer.Msg, "it is not deployed"))
			}
		}
	}
	return nil
}
