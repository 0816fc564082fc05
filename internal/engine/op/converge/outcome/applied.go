package outcome

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

// learn fills in what the finished components applied.
func (out *Outcome) learn(
	ctx context.Context, o *observed.Observer, seen *observed.Snapshot, p *plan.Plan, used *state.State,
) (err error) {
	out.State = placeholders.StateInputs(used)
	if seen.Rules.Next != nil {
		out.State = stateAsUsed(cmp.Or(used, out.After.State), out.After.State)
	}
	if out.Variables, err = variablesAsUsed(o.Access); err != nil {
		return err
	}
	out.Releases = map[kube.ReleaseName]observed.Release{}
	out.Files = map[string][]drift.File{}
	out.Sensitive = map[string]preview.Fields{}
	for _, name := range p.Deploy {
		stored := preview.SensitiveFields(o.Task.Secrets, out.After.Stored(name)...)
		out.Sensitive[name] = union(seen.Preview.Components[name].Sensitive, stored)
	}

	written := map[kube.ReleaseName]int{}
	started := o.Desired.Named(out.Started...)
	for i, component := range o.Desired.Named(out.Finished...) {
		rendering := seen.Preview.Components[component.Name].Rendering
		for j, before := range seen.Releases(component.Name) {
			written[before.ReleaseName]++
			expected := expectedRevision{
				number:           written[before.ReleaseName],
				mayBeReinstalled: runCommands(started[:i]) || len(component.CommandsBefore()) > 0,
			}
			if before.Latest != nil {
				expected.number += before.Latest.Revision
			}
			if j < len(rendering.Releases) {
				expected.hash = rendering.Releases[j].Hash
			}
			out.Releases[before.ReleaseName], err = expected.find(ctx,
				o.Client, out.After.Releases(component.Name)[j])
			if err != nil {
				return err
			}
		}
		found, err := drift.ObserveFiles(rendering.Files)
		if err != nil {
			return err
		}
		out.Files[component.Name] = found
		if filesAreAsRendered(component, started[i+1:]) {
			out.Files[component.Name] = withRenderedContent(rendering.Files, found)
		}
	}
	return nil
}

func union(fields ...preview.Fields) preview.Fields {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(fields...))))
}

func runCommands(components []desired.Component) bool {
	return slices.ContainsFunc(components, func(c desired.Component) bool { return len(c.Commands()) > 0 })
}

// variablesAsUsed takes in the files that the run itself has made.
// One that was edited meanwhile keeps its earlier hash.
func variablesAsUsed(o *observed.Access) (map[string]inputs.Variable, error) {
	variables := maps.Clone(o.Desired.Variables)
	for name, variable := range variables {
		if variable.IsFile && variable.FileHash == "" {
			now, err := o.Desired.Params.SetVariables.Resolve(o.Task, o.Desired.Definition)
			if err != nil {
				return nil, err
			}
			variables[name] = now[name]
		}
	}
	return variables, nil
}

// expectedRevision describes the revision that zarf writes: the next after those that were observed.
type expectedRevision struct {
	number int
	// hash is that of the render, which a chart's random values keep from matching.
	hash string
	// mayBeReinstalled says that an earlier action may have uninstalled the release, so that its numbers began again.
	mayBeReinstalled bool
}

// isLatest says that the latest revision is the one that zarf wrote, without a look at any other.
func (e expectedRevision) isLatest(latest observed.Release) bool {
	if latest.Latest == nil {
		return false
	}
	return latest.Latest.Revision == e.number ||
		(latest.Latest.Revision < e.number && (e.mayBeReinstalled || latest.Hash == e.hash))
}

// find returns the revision that zarf wrote. If that is gone, it has only the render's hash.
func (e expectedRevision) find(
	ctx context.Context, client *kube.Client, latest observed.Release,
) (ours observed.Release, err error) {
	if e.isLatest(latest) {
		return latest, nil
	}
	ours = observed.Release{ReleaseName: latest.ReleaseName, Hash: e.hash}
	if client != nil {
		ours.Latest, err = client.Revision(ctx, latest.ReleaseName, e.number)
	}
	if ours.Latest != nil {
		ours.Hash, err = kube.Hash(ours.Latest.Objects)
	}
	// Then the stranger's revision came before zarf's, and not after it.
	if ours.Hash != e.hash && latest.Hash == e.hash {
		return latest, err
	}
	return ours, err
}

// filesAreAsRendered says that nothing in the run can have left other content in a component's files than its render:
// no later action, no later file in the same place, and no random value in a template.
func filesAreAsRendered(component desired.Component, later []desired.Component) bool {
	writesFiles := func(c desired.Component) bool { return len(c.Files) > 0 }
	return len(component.CommandsAfter()) == 0 && !runCommands(later) && !slices.ContainsFunc(later, writesFiles) &&
		!slices.ContainsFunc(component.Files, v1alpha1.ZarfFile.IsTemplate)
}

// withRenderedContent keeps the modes that were found, since the umask and an earlier file have a say in them.
func withRenderedContent(rendered, found []drift.File) []drift.File {
	byPath := map[string]drift.File{}
	for _, file := range found {
		byPath[file.Path] = file
	}
	files := slices.Clone(rendered)
	for i, file := range files {
		if now, exists := byPath[file.Path]; exists && now.Mode.Type() == file.Mode.Type() {
			files[i].Mode = now.Mode
			files[i].SHA256 = cmp.Or(file.SHA256, now.SHA256)
		}
	}
	return files
}
