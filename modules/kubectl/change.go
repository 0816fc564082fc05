package kubectl

import (
	"cmp"
	"encoding/json"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/modules/kubectl/internal/child"
)

// The words of a result's reasons.
const (
	reasonCreated  = "created"
	reasonModified = "modified"
	reasonDeleted  = "deleted"
	// reasonUnobserved is for a write, or a whole command, whose effect could not be seen.
	reasonUnobserved = "unobserved"
)

// reviewGroups answer a POST without storing anything.
var reviewGroups = []string{"/apis/authentication.k8s.io/", "/apis/authorization.k8s.io/"}

// change is what one write did to one object. An object that does not exist is nil.
type change struct {
	reason        string
	object        string
	before, after map[string]any
}

// changeOf judges a write. It reports false if the write left the cluster as it was.
func changeOf(write child.Write) (change, bool) {
	before, after := decodeObject(write.Before), decodeObject(write.Response)
	c, writesStatus := change{object: objectName(write, before, after)}, path.Base(write.Path) == "status"
	switch {
	case write.Status >= http.StatusMultipleChoices && write.Status < http.StatusInternalServerError,
		slices.ContainsFunc(reviewGroups, func(group string) bool { return strings.Contains(write.Path, group) }):
		return c, false
	case write.Status == 0, write.Status >= http.StatusInternalServerError:
		c.reason = reasonUnobserved
	case write.Method == http.MethodDelete:
		c.reason = reasonDeleted
		c.before = essence(before, writesStatus)
		return c, !wasAlreadyEnding(before, after)
	case write.Method == http.MethodPost, write.Status == http.StatusCreated:
		c.reason = reasonCreated
		c.after = essence(after, writesStatus)
	case before == nil || after == nil:
		c.reason = reasonUnobserved
	default:
		// Where a kind has no status subresource, any write can change the status, and that counts as a generation.
		writesStatus = writesStatus || metadata(before)["generation"] != metadata(after)["generation"]
		c.reason = reasonModified
		c.before = essence(before, writesStatus)
		c.after = essence(after, writesStatus)
		return c, !reflect.DeepEqual(c.before, c.after)
	}
	return c, true
}

// wasAlreadyEnding reports whether a deletion only repeated one that finalizers or a grace period are holding up.
func wasAlreadyEnding(before, after map[string]any) bool {
	was, is := metadata(before), metadata(after)
	return was["deletionTimestamp"] != nil && was["deletionTimestamp"] == is["deletionTimestamp"] &&
		was["deletionGracePeriodSeconds"] == is["deletionGracePeriodSeconds"] &&
		reflect.DeepEqual(was["finalizers"], is["finalizers"])
}

// essence strips, in place, what the server and controllers change by themselves between our read and the write.
func essence(object map[string]any, writesStatus bool) map[string]any {
	if !writesStatus {
		delete(object, "status")
	}
	meta := metadata(object)
	for _, key := range []string{"resourceVersion", "generation", "uid", "creationTimestamp"} {
		delete(meta, key)
	}
	// A server-side apply can change nothing but who owns a field, and that is a write too.
	owners := map[string]any{}
	entries, _ := meta["managedFields"].([]any)
	for _, item := range entries {
		entry, _ := item.(map[string]any)
		if entry["operation"] == "Apply" && (writesStatus || entry["subresource"] != "status") {
			manager, _ := entry["manager"].(string)
			owners[manager] = entry["fieldsV1"]
		}
	}
	if meta != nil {
		meta["managedFields"] = owners
	}
	return object
}

func metadata(object map[string]any) map[string]any {
	meta, _ := object["metadata"].(map[string]any)
	return meta
}

func decodeObject(text []byte) map[string]any {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	if decoder.Decode(&object) != nil {
		return nil
	}
	return object
}

func objectName(write child.Write, versions ...map[string]any) string {
	for _, version := range versions {
		object := unstructured.Unstructured{Object: version}
		if name := cmp.Or(object.GetName(), object.GetGenerateName()); name != "" {
			kind := object.GetKind()
			if kind == "Scale" {
				kind = "scale of " + path.Base(path.Dir(path.Dir(write.Path)))
			}
			return kind + " " + path.Join(object.GetNamespace(), name)
		}
	}
	return write.Path
}
