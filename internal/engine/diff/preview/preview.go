// Package preview turns changes to objects into Ansible's diffs, with secrets masked.
package preview

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// Diffs gives a before and an after for each change.
func (m Masker) Diffs(changes []drift.Change) ([]module.Diff, error) {
	recorded := m.Fields.byObject()
	diffs := make([]module.Diff, 0, len(changes))
	for _, change := range changes {
		before, after := tidy(change.Before), tidy(change.After)
		dropHelmMarks(before, after)
		unnamed := fieldpath.ObjectKey(change.Ref.Kind, change.Ref.Group, fieldpath.AnyName)
		m.rulesFor(change.Ref, slices.Concat(recorded[objectKey(change.Ref)], recorded[unnamed])).Mask(before, after)

		diff := module.Diff{
			BeforeHeader: change.Ref.String(), AfterHeader: fmt.Sprintf("%s (%s)", change.Ref, change.Action),
		}
		var err error
		if diff.Before, err = text(before); err == nil {
			diff.After, err = text(after)
		}
		if err != nil {
			return nil, fmt.Errorf("showing %s: %w", change.Ref, err)
		}
		diffs = append(diffs, diff)
	}
	return diffs, nil
}

// Incomplete is the diff that says what a preview of subject could not know.
func Incomplete(subject string, unknowns []string) module.Diff {
	return module.Diff{
		Prepared: fmt.Sprintf("The diff of %s is incomplete: it depends on %s.\n",
			subject, strings.Join(unknowns, "; ")),
	}
}

func text(object map[string]any) (string, error) {
	if object == nil {
		return "", nil
	}
	encoded, err := textfile.Marshal(object)
	return string(encoded), err
}

// bookkeeping lists the annotations that tools and controllers keep for themselves.
// The first holds a copy of the whole object, secrets included.
var bookkeeping = []string{
	"kubectl.kubernetes.io/last-applied-configuration",
	"deployment.kubernetes.io/revision",
	"deprecated.daemonset.template.generation",
}

func tidy(object *unstructured.Unstructured) map[string]any {
	if object == nil {
		return nil
	}
	content := kube.Content(object).Object
	for _, annotation := range bookkeeping {
		dropMetadata(content, "annotations", annotation)
	}
	return content
}

// dropHelmMarks hides what Helm puts on every object, unless that is the change.
func dropHelmMarks(before, after map[string]any) {
	for _, mark := range [][2]string{
		{"labels", "app.kubernetes.io/managed-by"},
		{"annotations", "meta.helm.sh/release-name"},
		{"annotations", "meta.helm.sh/release-namespace"},
	} {
		old, updated := metadata(before, mark[0])[mark[1]], metadata(after, mark[0])[mark[1]]
		if before == nil || after == nil || reflect.DeepEqual(old, updated) {
			dropMetadata(before, mark[0], mark[1])
			dropMetadata(after, mark[0], mark[1])
		}
	}
}

func metadata(object map[string]any, section string) map[string]any {
	all, _ := object["metadata"].(map[string]any)
	entries, _ := all[section].(map[string]any)
	return entries
}

func dropMetadata(object map[string]any, section, key string) {
	entries := metadata(object, section)
	delete(entries, key)
	if len(entries) == 0 {
		unstructured.RemoveNestedField(object, "metadata", section)
	}
}
