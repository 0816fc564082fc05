package plan

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// hadDefault says that Helm has stored a variable's earlier default wherever the renders put its next one.
// To find it just anywhere would not do: a default such as postgres is also in names and labels.
func hadDefault(seen *observed.Snapshot, earlier, next string) bool {
	var earlierDefault, nextDefault redact.Set
	if earlier != next {
		earlierDefault.Add(earlier)
	}
	nextDefault.Add(next)
	holdsEarlier := func(value any) bool { return fieldpath.Node{Value: value}.Holds(&earlierDefault) }

	isShown := false
	for component := range seen.Components {
		stored := fieldpath.Index(leavesOf(seen.Stored(component)))
		for _, leaf := range leavesOf(renderedFor(seen, component)) {
			if len(stored[leaf.Field]) == 0 || !leaf.Holds(&nextDefault) {
				continue
			}
			if !stored.Has(leaf) && !slices.ContainsFunc(stored[leaf.Field], holdsEarlier) {
				return false
			}
			isShown = true
		}
	}
	return isShown
}

// renderedFor returns the releases of a component that was rendered, either to deploy it or to adopt it.
func renderedFor(seen *observed.Snapshot, component string) []*kube.Release {
	if prediction := seen.Preview.Components[component]; prediction != nil {
		return prediction.Rendered()
	}
	if candidates := seen.Components[component].Candidates; len(candidates) > 0 {
		return candidates[0].Rendered()
	}
	return nil
}

// leavesOf lists the scalars in the releases' values and objects. Each field starts with its release and its object.
func leavesOf(releases []*kube.Release) (leaves []fieldpath.Node) {
	add := func(place string, document map[string]any) {
		for _, leaf := range fieldpath.Leaves(document, nil) {
			leaf.Field = place + leaf.Field
			leaves = append(leaves, leaf)
		}
	}
	for _, release := range releases {
		add(release.Key(), release.Config)
		for _, object := range slices.Concat(release.Objects, release.Hooks) {
			ref := kube.RefOf(object)
			add(release.Key()+" "+fieldpath.ObjectKey(ref.Kind, ref.Group, ref.Name), object.Object)
		}
	}
	return leaves
}
