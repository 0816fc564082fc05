package drift

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// OwnAdditions are the fields that kubectl has added and that are no drift: a package's own actions or hooks did it,
// or the object had them when it was adopted.
type OwnAdditions struct {
	// Known are from Additions.
	Known []string
	// Unsure says that actions or hooks have run, and that nobody noted what they added.
	Unsure bool
	// ComeBack says that the predicted operation runs those actions again, as a deploy does and a rollback does not.
	ComeBack bool
}

// Additions names the fields that the objects of some releases have from kubectl and its like, as digests.
func Additions(ctx context.Context, client *kube.Client, releases ...*kube.Release) ([]string, error) {
	targets, err := locateAll(client, releases)
	if err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	var names []string
	err = new(Report).inspect(ctx, targets,
		func(_ context.Context, t target, live *unstructured.Unstructured) (Report, error) {
			mutex.Lock()
			defer mutex.Unlock()
			for path := range t.setByHand(live) {
				names = append(names, additionName(t.ref, path))
			}
			return Report{}, nil
		})
	return names, err
}

func additionName(ref kube.Ref, path fieldpath.Path) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, ref.Group, ref, path)))
}

// isFromHand leaves out a debugging container, which is no part of a Pod's description and can never be removed.
func isFromHand(entry metav1.ManagedFieldsEntry) bool {
	return isByHand(entry.Manager) && entry.Subresource != "ephemeralcontainers"
}

// setByHand yields each field that only a person's tool manages, and that the package does not set, with its manager.
func (t target) setByHand(object *unstructured.Unstructured) iter.Seq2[fieldpath.Path, string] {
	return func(yield func(fieldpath.Path, string) bool) {
		if object == nil || !slices.ContainsFunc(object.GetManagedFields(), isFromHand) {
			return
		}
		others := managedBy(func(entry metav1.ManagedFieldsEntry) bool { return !isFromHand(entry) }, object)
		for _, entry := range slices.DeleteFunc(object.GetManagedFields(), negate(isFromHand)) {
			isSame := func(other metav1.ManagedFieldsEntry) bool { return other.Manager == entry.Manager }
			own := managedBy(isSame, object)
			var paths []fieldpath.Path
			own.Leaves().Iterate(func(path fieldpath.Path) { paths = append(paths, path.Copy()) })
			for _, path := range paths {
				isAdded := valueOn(object, path) != nil && !reaches(others, path) && !t.declares(path)
				if isAdded && !yield(path, entry.Manager) {
					return
				}
			}
		}
	}
}

// additions takes out what was added by hand.
// An addition goes whole: a list's item, or a mapping that holds nothing else.
func (c *Checker) additions(t target, object *unstructured.Unstructured) []edit {
	var removals []edit
	staying := fieldpath.NewSet()
	for path, manager := range t.setByHand(object) {
		pointer := pointerTo(object, path)
		if isMetadata(pointer) || c.Ignore.ignoreField(t.ref, pointer) ||
			slices.Contains(c.Own.Known, additionName(t.ref, path)) {
			staying.Insert(path)
		} else {
			removals = append(removals, edit{path: path, addedBy: manager})
		}
	}
	if len(removals) == 0 {
		return nil
	}
	packaged := managedBy(isZarf, object)
	staying = staying.Union(managedBy(negate(isFromHand), object))
	for i, removal := range removals {
		for depth := 1; depth < len(removal.path); depth++ {
			whole := removal.path[:depth]
			isItem := whole[depth-1].FieldName == nil
			if !reaches(packaged, whole) && !t.declares(whole) && (isItem || !reaches(staying, whole)) {
				removals[i].path = whole
				break
			}
		}
	}
	slices.SortStableFunc(removals, func(a, b edit) int { return a.path.Compare(b.path) })
	return slices.CompactFunc(removals, func(a, b edit) bool { return a.path.Equals(b.path) })
}

// isMetadata covers the object's own, and the labels and annotations of a template.
func isMetadata(pointer string) bool {
	return covers("/metadata", pointer) ||
		strings.Contains(pointer, "/metadata/labels") || strings.Contains(pointer, "/metadata/annotations")
}

// reaches reports whether a set has the field at path, or any within it.
func reaches(fields *fieldpath.Set, path fieldpath.Path) bool {
	within := fields
	for _, element := range path {
		within = within.WithPrefix(element)
	}
	return fields.Has(path) || !within.Empty()
}

// declares reports whether the manifest sets a field. On the client side, zarf manages only those that it has changed.
func (t target) declares(path fieldpath.Path) bool {
	var current any = kube.Content(t.manifest).Object
	for _, element := range path {
		child, _ := follow(current, element)
		// The server completes the key of a port with its protocol.
		if child == nil && element.Key != nil && len(*element.Key) > 1 {
			stated := slices.DeleteFunc(slices.Clone(*element.Key), func(key value.Field) bool {
				return key.Name == "protocol" && value.Equals(key.Value, value.NewValueInterface("TCP"))
			})
			child, _ = follow(current, fieldpath.PathElement{Key: &stated})
		}
		current = child
	}
	return current != nil
}

func negate[T any](test func(T) bool) func(T) bool {
	return func(item T) bool { return !test(item) }
}
