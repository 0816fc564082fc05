package plan

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

// peer is a component, with what decides whether it can be left out when another deploys.
type peer struct {
	desired.Component
	place  int
	reads  *placeholders.Set
	inputs placeholders.Inputs
	// holds are its stored objects and hooks, and next is what its deploy would bring, once that has been previewed.
	holds sets.Set[kube.Ref]
	next  observed.Foreseen
	// asked is as in a receipt.
	asked map[string]kube.Capabilities
	// readsFile says that it reads a variable that names a file.
	readsFile bool
	// commands is the text of all of them.
	commands string
	seen     *observed.Snapshot
}

func newPeer(want *desired.Desired, seen *observed.Snapshot, place int, asked map[string]kube.Capabilities) peer {
	component := want.Components[place]
	p := peer{
		Component: component, place: place, asked: asked, seen: seen,
		reads: seen.Components[component.Name].Reads, inputs: Reads(seen, component),
		holds: sets.New(observed.RefsOf(seen.Stored(component.Name))...), next: seen.Foreseen[component.Name],
	}
	for name, variable := range want.Variables {
		p.readsFile = p.readsFile || (variable.IsFile && p.inputs.HasVariable(name))
	}
	for _, action := range component.Commands() {
		p.commands += action.Cmd + "\n"
	}
	return p
}

// bondBetween says why an idle component must run because another does, or nothing.
// Each bond is a way in which a deploy of the whole package could end otherwise than one without it.
func bondBetween(running, idle peer) string {
	first, second := running, idle
	if idle.place < running.place {
		first, second = idle, running
	}
	say := func(format string, one, other peer) string { return fmt.Sprintf(format, one.Name, other.Name) }
	runsFirst := running.place < idle.place
	switch {
	case sharesRelease(first.Component, second.Component),
		idle.holds.HasAny(running.next.Holds...), idle.holds.Intersection(running.holds).Len() > 0:
		return say("%s and %s deploy the same release or object", first, second)
	case mayUseFiles(second.Component, first.Component):
		return say("%s may use or replace the files of %s", second, first)
	case first.commands != "" && len(second.Files) > 0:
		return say("a command of %s may clear the place of the files of %s", first, second)
	case second.readsFile && (first.commands != "" || len(first.Files) > 0):
		return say("%s may write the file of a variable that %s reads", first, second)
	case injectsInto(first, second):
		return say("%s may inject data into a pod of %s", first, second)
	case injectsInto(second, first):
		return say("%s may inject data into a pod of %s", second, first)
	case running.reads.Field("Pkg", "Components"):
		return say("a template of %s lists the components that run, such as %s", running, idle)
	case idle.commands != "":
		return say("a command of %s may prepare for %s, or use what it deploys", idle, running)
	case running.mayActOn(idle):
		return say("a command of %s may act on what %s deploys", running, idle)
	case idle.waitsForOthers() && (runsFirst || len(idle.Releases) == 0):
		return say("%s waits for more than its own objects, which may concern %s", idle, running)
	case runsFirst && idle.looksUpWorkOf(running):
		return say("a chart of %s looks up what %s may change", idle, running)
	case runsFirst && idle.usesAPIsOf(running):
		return say("%s uses or asks about an API that %s may change", idle, running)
	}
	return ""
}

func sharesRelease(a, b desired.Component) bool {
	return sets.New(a.Releases...).HasAny(b.Releases...)
}

// mayUseFiles says that a component may read, edit, delete or overwrite the files of an earlier one.
func mayUseFiles(later, earlier desired.Component) bool {
	if len(earlier.Files) > 0 && len(later.Commands()) > 0 {
		return true
	}
	for _, ours := range filePaths(earlier) {
		for _, theirs := range filePaths(later) {
			if strings.HasPrefix(ours, theirs) || strings.HasPrefix(theirs, ours) {
				return true
			}
		}
	}
	return false
}

// filePaths end in a slash, as any may be a folder.
func filePaths(component desired.Component) (paths []string) {
	for _, file := range component.Files {
		for _, name := range append([]string{file.Target}, file.Symlinks...) {
			paths = append(paths, path.Clean(name)+"/")
		}
	}
	return paths
}

// injectsInto holds both ways: an injection waits for a pod with this run's marker, and such a pod for its data.
func injectsInto(injector, target peer) bool {
	return len(injector.DataInjections) > 0 && target.reads.InjectionMarker()
}

var (
	// script matches a program whose text the definition does not show.
	script = regexp.MustCompile(`\.(sh|bash|py)\b|` +
		`(?m:(?:^|[;&|(])\s*(?:\./|~/|###ZARF_TEMP###/|(?:sh|bash|source|\.|python3?|make) +[\w./~$"])[\w./-]*)`)
	// edit matches a line that alters or deletes objects, and sweeping one that does not name them.
	edit = regexp.MustCompile(`\b(kubectl|k|oc|helm)\b.*` +
		`\b(delete|uninstall|patch|scale|replace|set|label|annotate|apply|edit|rollout|rollback|upgrade)\b.*`)
	sweeping = regexp.MustCompile(
		`\b(delete|uninstall|patch|scale|replace)\b.*(\s(--all|-l|--selector|-f|--filename)\b|\$|###|\{\{)` +
			`|\bdelete\s+(ns|namespaces?|crds?|customresourcedefinitions?)\b`)
	// addition matches a line that makes objects without altering any.
	addition = regexp.MustCompile(`\b(kubectl|k|oc|helm)\b.*\b(create|install)\b`)
	word     = regexp.MustCompile(`[a-z0-9][a-z0-9.-]*`)
)

func (p peer) runsScript() bool {
	return slices.ContainsFunc(script.FindAllString(p.commands, -1), func(program string) bool {
		return !strings.HasSuffix(program, "./zarf")
	})
}

func (p peer) runsJob() bool {
	isJob := func(ref kube.Ref) bool { return ref.Kind == "Job" }
	return slices.ContainsFunc(p.next.Holds, isJob)
}

// mayActOn goes by the words of the commands, since nothing else is known of them.
func (p peer) mayActOn(other peer) bool {
	if p.commands == "" || len(other.Releases) == 0 {
		return false
	}
	names := sets.New[string]()
	for ref := range other.holds {
		names.Insert(ref.Name)
	}
	for _, release := range other.Releases {
		names.Insert(release.Name)
	}
	lines := edit.FindAllString(strings.ReplaceAll(p.commands, "\\\n", " "), -1)
	return p.runsScript() || slices.ContainsFunc(lines, func(line string) bool {
		return sweeping.MatchString(line) || names.HasAny(word.FindAllString(line, -1)...)
	})
}

// waitsForOthers says that a health check or a wait is for something that the component does not deploy itself.
func (p peer) waitsForOthers() bool {
	isOwn := func(kind, namespace, name string) bool {
		return slices.ContainsFunc(p.holds.UnsortedList(), func(ref kube.Ref) bool {
			return ref.Name == name && (namespace == "" || ref.Namespace == namespace) &&
				(strings.EqualFold(ref.Kind, kind) || strings.EqualFold(ref.Kind+"s", kind))
		})
	}
	checksOthers := func(check v1alpha1.NamespacedObjectKindReference) bool {
		return !isOwn(check.Kind, check.Namespace, check.Name)
	}
	awaitsOthers := func(action v1alpha1.ZarfComponentAction) bool {
		wait := action.Wait
		return wait != nil &&
			(wait.Cluster == nil || !isOwn(wait.Cluster.Kind, wait.Cluster.Namespace, wait.Cluster.Name))
	}
	actions := p.Actions.OnDeploy
	return slices.ContainsFunc(p.HealthChecks, checksOthers) ||
		slices.ContainsFunc(slices.Concat(actions.Before, actions.After, actions.OnSuccess), awaitsOthers)
}

// looksUpWorkOf is false only of objects that another component holds. A hook, a command or a controller may make or
// alter any of the rest.
func (p peer) looksUpWorkOf(running peer) bool {
	for _, asked := range p.asked {
		if asked.Lookups == nil {
			continue
		}
		for _, lookup := range asked.Lookups.Asked {
			if holder := p.holderOf(lookup); holder == "" || holder == running.Name {
				return true
			}
		}
	}
	return false
}

// holderOf names the component whose stored releases have the one object that a lookup is for, if any has.
func (p peer) holderOf(lookup kube.Lookup) (holder string) {
	isIt := func(ref kube.Ref) bool {
		return ref.Kind == lookup.Kind && ref.Name == lookup.Name &&
			cmp.Or(ref.Namespace, lookup.Namespace) == lookup.Namespace
	}
	if slices.ContainsFunc(p.holds.UnsortedList(), isIt) {
		return p.Name
	}
	for name := range p.seen.Components {
		if slices.ContainsFunc(observed.RefsOf(p.seen.Stored(name)), isIt) {
			holder = max(holder, name) // Those that share an object run together, so any one will do.
		}
	}
	return holder
}

// usesAPIsOf covers the component's custom resources, and what its charts ask through .Capabilities.
func (p peer) usesAPIsOf(running peer) bool {
	groups := sets.New[string]()
	for _, name := range running.next.APIs {
		_, group, _ := strings.Cut(name, ".")
		groups.Insert(group)
	}
	commands := strings.ReplaceAll(running.commands, "\\\n", " ")
	// Many charts install their CRDs from a Job.
	mayAddAny := running.next.IsPartial || running.runsScript() || edit.MatchString(commands) ||
		addition.MatchString(commands) || running.runsJob()
	for _, asked := range p.asked {
		if asked.AllAPIs && (mayAddAny || len(groups) > 0) {
			return true
		}
		for api, isServed := range asked.APIs {
			group, _, _ := strings.Cut(api, "/")
			if groups.Has(group) || (mayAddAny && !isServed) {
				return true
			}
		}
	}
	return slices.ContainsFunc(p.holds.UnsortedList(), func(ref kube.Ref) bool { return groups.Has(ref.Group) })
}
