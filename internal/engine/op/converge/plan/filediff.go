package plan

import (
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// fileChanges lists the host files that a deploy writes anew, and says of each what secrets the old one may hold.
func fileChanges(
	want *desired.Desired, seen *observed.Snapshot, deploying []desired.Component,
) (changes []preview.FileChange) {
	sensitive := hasSecrets(want, seen, want.Components)
	for _, component := range deploying {
		have := seen.Receipts.Receipts[seen.Components[component.Name].HostKey]
		isVouched := have != nil && !have.Void
		// The task cannot search for a secret that it no longer knows, and the new file does not
		// show where an emptied one stood.
		forgotten := droppedSensitiveVariable(want, seen) ||
			slices.ContainsFunc(ChangedInputs(want, seen, []string{component.Name}),
				func(input string) bool { return mayHaveBeenSecret(want, input, sensitive) })
		for _, change := range seen.Preview.Components[component.Name].FileChanges {
			switch {
			case isVouched && slices.Contains(have.Files, change.After.File): // The last deploy wrote the very same.
				change.Old = preview.SameSecrets
			case forgotten:
				change.Old = preview.AnySecrets
			case !sensitive && change.After.Text == change.After.Blind:
				change.Old = preview.SameSecrets
			case isVouched:
				change.Old = preview.OtherSecrets
			default:
				change.Old = preview.AnySecrets
			}
			changes = append(slices.DeleteFunc(changes,
				func(earlier preview.FileChange) bool { return earlier.After.Path == change.After.Path }), change)
		}
	}
	return changes
}

func droppedSensitiveVariable(want *desired.Desired, seen *observed.Snapshot) bool {
	return seen.Record != nil &&
		slices.ContainsFunc(seen.Record.Data.Variables, func(earlier v1alpha1.InteractiveVariable) bool {
			return earlier.Sensitive &&
				!slices.ContainsFunc(want.Definition.Variables, func(now v1alpha1.InteractiveVariable) bool {
					return now.Name == earlier.Name && now.Sensitive
				})
		})
}

// mayHaveBeenSecret judges an input that has changed, by its name in a receipt.
func mayHaveBeenSecret(want *desired.Desired, input string, hasSecrets bool) bool {
	listed, values := want.Params.Sensitive(), want.ValueKeys()
	if name, isVariable := strings.CutPrefix(input, desired.VariablePrefix); isVariable {
		at := slices.IndexFunc(want.Definition.Variables,
			func(declared v1alpha1.InteractiveVariable) bool { return declared.Name == name })
		if at >= 0 {
			return want.IsSensitive(want.Definition.Variables[at])
		}
		_, isGiven := want.Variables[name]
		return !isGiven || listed.MayBeSecret(v1alpha1.Variable{Name: name})
	}
	path, isValue := strings.CutPrefix(input, values.Prefix)
	if !isValue {
		return redact.IsSecretName(input) || (hasSecrets && input == desired.ValuesInput)
	}
	// A section, a list or a value that is gone may have had a secret below it.
	text := values.Text(input)
	isScalar := text != "" && text != "null" && text[0] != '{' && text[0] != '['
	return redact.IsSecretName(path) || (hasSecrets && !isScalar) ||
		slices.ContainsFunc(listed.Paths(), func(above string) bool {
			return above == "" || strings.HasPrefix(path+".", above+".")
		})
}
