package remove

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// seed shares its Helm release with the permanent registry, which takes it over.
const seed = "zarf-seed-registry"

// inventory is all that is known of a package's components.
type inventory struct {
	name string
	// components are in the order of deployment. They include some that are not deployed.
	components []component
	// hasRecord is also set for a record that lists no component.
	hasRecord, fromSource bool
}

type component struct {
	v1alpha1.ZarfComponent
	// defined is false if only its name is known, and so not its removal actions.
	defined bool
	// recorded says that zarf's record lists it, and onHost that only this host's receipt may.
	recorded, onHost bool
	releases         []release
}

func (c component) present() bool { return c.recorded || c.onHost || len(c.releases) > 0 }

// runsCommands says that its removal has effects that cannot be observed. Waits only read.
func (c component) runsCommands() bool {
	actions := c.Actions.OnRemove
	return slices.ContainsFunc(slices.Concat(actions.Before, actions.After, actions.OnSuccess),
		func(action v1alpha1.ZarfComponentAction) bool { return action.Wait == nil })
}

type release struct {
	namespace, name string
	// latest is nil if Helm no longer has it.
	latest *kube.Release
	// current says that the component still defines it, rather than only an earlier build.
	current bool
	// takenBy names another package that has since deployed it.
	takenBy string
}

func (r release) String() string { return r.namespace + "/" + r.name }

type request struct {
	components []string
	force      bool
}

// plan is what a run would do.
type plan struct {
	// steps are the components to remove, last deployed first, each with only the releases that go with it.
	steps []component
	// remaining names the components that stay deployed.
	remaining []string
	reasons   []module.Reason
	warnings  []string
}

func (p plan) empty() bool { return len(p.reasons) == 0 }

func decide(have inventory, asked request) (plan, error) {
	deployed := have.hasRecord || slices.ContainsFunc(have.components, component.present)
	selected, err := selection(have, asked.components, deployed || have.fromSource)
	if err != nil {
		return plan{}, err
	}
	var p plan
	var staying []component
	for _, candidate := range have.components {
		if candidate.present() && !selected[candidate.Name] {
			staying, p.remaining = append(staying, candidate), append(p.remaining, candidate.Name)
		}
	}
	for _, candidate := range slices.Backward(have.components) {
		forced := asked.force && have.fromSource && candidate.runsCommands() && !candidate.RequiresCluster() && candidate.runsHere()
		if !selected[candidate.Name] || (!candidate.present() && !forced) {
			continue
		}
		if err := vet(have.name, candidate, asked.force); err != nil {
			return plan{}, err
		}
		p.reasons = append(p.reasons, reasonFor(candidate))
		candidate.releases = p.releasesToGo(candidate, staying)
		p.steps = append(p.steps, candidate)
	}
	if have.hasRecord && len(p.steps)+len(staying) == 0 {
		p.reasons = []module.Reason{{Reason: "record", Detail: "zarf's record of the package is left, with no component"}}
	}
	return p, nil
}

func (c component) runsHere() bool { return c.Only.LocalOS == "" || c.Only.LocalOS == runtime.GOOS }

func vet(pkg string, candidate component, force bool) error {
	switch {
	case !candidate.runsHere():
		return fmt.Errorf("component %s is for %s alone; remove it from such a host, or exclude it in components", candidate.Name, candidate.Only.LocalOS)
	case candidate.onHost && !candidate.defined && !force:
		return fmt.Errorf("component %s of %s is deployed on this host, and no cluster records its removal actions; "+
			"set package to the package's file or address, or set force: true to forget it without running them", candidate.Name, pkg)
	}
	return nil
}

func reasonFor(going component) module.Reason {
	reason := module.Reason{Component: going.Name, Reason: "deployed", Detail: "component " + going.Name + " is deployed"}
	switch {
	case going.recorded:
	case going.onHost:
		reason.Detail += " on this host"
	case going.present():
		reason.Detail += ", though zarf's record has lost it"
	default:
		reason.Reason, reason.Detail = "forced", "force is set"
	}
	return reason
}

// releasesToGo spares the releases that something else lives on, which zarf would uninstall.
func (p *plan) releasesToGo(going component, staying []component) []release {
	var doomed []release
	for _, candidate := range going.releases {
		heir := candidate.takenBy
		for _, other := range staying {
			shares := slices.ContainsFunc(other.releases, func(r release) bool { return r.current && r.String() == candidate.String() })
			if shares && other.Name == seed {
				p.warnings = append(p.warnings, fmt.Sprintf("%s shares Helm release %s with %s, and loses it too", seed, candidate, going.Name))
			} else if shares {
				heir = "component " + other.Name
			}
		}
		if heir == "" {
			doomed = append(doomed, candidate)
		} else {
			p.warnings = append(p.warnings, fmt.Sprintf("Helm release %s stays, because %s deploys it too", candidate, heir))
		}
	}
	return doomed
}

// selection reads the patterns as zarf does. If strict, each must match a component: zarf would ignore a misspelt one.
func selection(have inventory, patterns []string, strict bool) (map[string]bool, error) {
	isInclusion := func(pattern string) bool { return !strings.HasPrefix(pattern, "-") }
	if len(patterns) > 0 && !slices.ContainsFunc(patterns, isInclusion) {
		return nil, errors.New(`components only excludes, and so selects nothing; to remove all the others, add "*"`)
	}
	var names []string
	included, excluded := map[string]bool{}, map[string]bool{}
	for _, known := range have.components {
		names, included[known.Name] = append(names, known.Name), len(patterns) == 0
	}
	for _, pattern := range patterns {
		glob, matched := strings.ToLower(strings.TrimPrefix(pattern, "-")), false
		if _, err := path.Match(glob, ""); err != nil {
			return nil, fmt.Errorf("components: %q is neither a name nor a glob: %w", pattern, err)
		}
		for _, name := range names {
			if matches, _ := path.Match(glob, name); matches {
				matched, included[name], excluded[name] = true, true, excluded[name] || !isInclusion(pattern)
			}
		}
		if strict && !matched {
			return nil, unknownComponent(have, pattern, names)
		}
	}
	for name := range excluded {
		included[name] = !excluded[name]
	}
	return included, nil
}

func unknownComponent(have inventory, pattern string, names []string) error {
	cure := "Correct it"
	if !have.fromSource {
		cure += ", or if it is a component that was never deployed, set package to the package's file or address"
	}
	return fmt.Errorf("components: %q matches no component of %s, which has: %s. Nothing was removed. %s",
		pattern, have.name, strings.Join(names, ", "), cure)
}
