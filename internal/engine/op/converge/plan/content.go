package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// A component that a new build leaves as it was is carried over: its receipts and zarf's record come to name the new
// build, and nothing of it deploys. An init's never are, as zarf does much for them that their content does not show.

// Reads lists the variables and values that a component may read. The snapshot must have its Reads.
func Reads(seen *observed.Snapshot, component desired.Component) placeholders.Inputs {
	reads := seen.Components[component.Name].Reads.Inputs()
	if len(component.Commands()) > 0 {
		reads.Variables = []string{placeholders.AnyName}
	}
	return reads
}

// Vouch has a new receipt say what the component holds and reads, given the releases that it has.
func Vouch(
	want *desired.Desired, seen *observed.Snapshot, component desired.Component, releases []observed.Release,
	made *receipt.Receipt,
) {
	if seen.Components[component.Name].Content == nil {
		return
	}
	made.Reads = Reads(seen, component)
	made.SetInput(desired.ReadValuesInput, made.Reads.ValuesText(want.Values))
	made.SetInput(desired.ContentInput, contentOf(want, seen, component, releases))
}

// readsOf is everything for a receipt that does not say. An older module keeps the field, and drops the input.
func readsOf(have *receipt.Receipt) placeholders.Inputs {
	if have.Inputs[desired.ReadValuesInput] == "" {
		return placeholders.Inputs{Variables: []string{placeholders.AnyName}, Values: [][]string{{}}}
	}
	return have.Reads
}

// contentOf adds to a component's own content what the others in its build decide about it.
func contentOf(
	want *desired.Desired, seen *observed.Snapshot, component desired.Component, releases []observed.Release,
) string {
	content, reads := seen.Components[component.Name].Content, Reads(seen, component)
	parts := append([]string{content.Digest}, imagesNamed(content.OthersImages, releases)...)
	at := slices.IndexFunc(want.Components, func(other desired.Component) bool { return other.Name == component.Name })
	for _, earlier := range want.Components[:at] {
		parts = append(parts, handedOn(earlier, reads)...)
	}
	for _, later := range want.Components[at+1:] {
		if mayUseFiles(later, component) || sharesRelease(later, component) {
			parts = append(parts, "followed by "+later.Name)
		}
	}
	return strings.Join(parts, "\n")
}

// imagesNamed lists, with their digests, the images that an object mentions anywhere, under whatever registry.
func imagesNamed(digests map[string]string, releases []observed.Release) (named []string) {
	if len(digests) == 0 {
		return nil
	}
	var objects []*unstructured.Unstructured
	for _, release := range releases {
		if release.Latest != nil {
			objects = slices.Concat(objects, release.Latest.Objects, release.Latest.Hooks)
		}
	}
	encoded, _ := json.Marshal(objects) // They have been hashed in this form.
	text := string(encoded)
	for _, reference := range slices.Sorted(maps.Keys(digests)) {
		name, tag, _ := strings.Cut(path.Base(reference), ":")
		isUntagged := tag == "latest" && (strings.Contains(text, "/"+name+`"`) ||
			strings.Contains(text, `"image":"`+name+`"`))
		if isUntagged || strings.Contains(text, name+":"+tag) {
			named = append(named, fmt.Sprintf("image %s %s", reference, digests[reference]))
		}
	}
	return named
}

// handedOn names what a component's actions set, of all that another reads.
func handedOn(setter desired.Component, reads placeholders.Inputs) (names []string) {
	for _, action := range setter.Commands() {
		for _, variable := range action.SetVariables {
			if reads.HasVariable(variable.Name) {
				names = append(names, desired.VariablePrefix+variable.Name)
			}
		}
		for _, value := range action.SetValues {
			if reads.HasValue(value.Key) {
				names = append(names, "value "+value.Key)
			}
		}
	}
	return names
}

// mayCarry says that a receipt of another build can be held against this one's content.
func mayCarry(want *desired.Desired, seen *observed.Snapshot, component desired.Component, have *receipt.Receipt) bool {
	return !want.IsInit() && seen.Unreachable == nil && !have.Void && have.Inputs[desired.ContentInput] != "" &&
		!component.IsOpaque() && !slices.ContainsFunc(seen.Stored(component.Name), actsOnUpgrade)
}

// actsOnUpgrade also counts a Job, which runs again if it is gone, or if its name is new each time.
func actsOnUpgrade(release *kube.Release) bool {
	isUpgradeHook := func(hook *unstructured.Unstructured) bool {
		return strings.Contains(strings.ToLower(hook.GetAnnotations()["helm.sh/hook"]), "-upgrade")
	}
	isJob := func(object *unstructured.Unstructured) bool { return object.GetKind() == "Job" }
	return slices.ContainsFunc(release.Hooks, isUpgradeHook) || slices.ContainsFunc(release.Objects, isJob)
}

// isUnchanged says that this build has the component just as the receipt's had.
func isUnchanged(
	want *desired.Desired, seen *observed.Snapshot, component desired.Component, have *receipt.Receipt,
) bool {
	if !mayCarry(want, seen, component, have) {
		return false
	}
	// Only an upgrade shows which hooks a chart has for one.
	isInstall := func(release *kube.Release) bool {
		return release.Revision == 1 || strings.HasPrefix(release.Description, "Rollback")
	}
	if seen.Components[component.Name].Reads.MayHideUpgradeHook() &&
		slices.ContainsFunc(seen.Stored(component.Name), isInstall) {
		return false
	}
	return have.HasInput(desired.ContentInput, contentOf(want, seen, component, seen.Releases(component.Name)))
}

// ofOtherBuilds lists those of a component's receipts that name another build than the task's.
func ofOtherBuilds(want *desired.Desired, seen *observed.Snapshot, component desired.Component) []*receipt.Receipt {
	var others []*receipt.Receipt
	for _, key := range seen.ReceiptKeys(component) {
		if have := seen.Receipt(key.Key); have != nil && have.Identity != want.Identity {
			others = append(others, have)
		}
	}
	return others
}

// requestContent asks what the component holds and reads, as far as its receipts will say. It reports whether that is
// known.
func (p *Plan) requestContent(want *desired.Desired, seen *observed.Snapshot, component string) bool {
	known := p.requestReads(seen, component)
	if want.IsInit() || seen.Components[component].Content != nil {
		return known
	}
	if !slices.Contains(p.Request.Contents, component) {
		p.Request.Contents = append(p.Request.Contents, component)
	}
	return false
}

// checkUnused warns of a new variable or value that makes nothing deploy because it is misspelt.
func (p *Plan) checkUnused(want *desired.Desired, seen *observed.Snapshot) {
	isNew := func(input, text string) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Values(seen.Receipts.Receipts)),
			func(have *receipt.Receipt) bool { return have.HasInput(input, text) })
	}
	mayBeMisspelt := len(want.Overrides) > 0 && isNew(desired.ValuesInput, want.ValuesJSON)
	for name, text := range want.Params.SetVariables {
		declares := func(variable v1alpha1.InteractiveVariable) bool { return variable.Name == name }
		if !slices.ContainsFunc(want.Definition.Variables, declares) && !slices.Contains(want.Shared, name) {
			mayBeMisspelt = mayBeMisspelt || isNew(desired.VariablePrefix+name, text)
		}
	}
	switch {
	case !mayBeMisspelt, want.IsInit(), len(p.Adopt) > 0, len(want.Components) == 0:
	case seen.Unused == nil:
		p.Request.Unused = true
	default:
		p.warnAll(*seen.Unused)
	}
}
