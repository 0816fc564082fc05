package render

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"helm.sh/helm/v4/pkg/engine"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// A chart's steady render depends on nothing but its inputs and on what its lookups find of others' objects.
// All that is random is fixed, as are the time and the revision. The release's own objects are not found, so a chart
// that looks up the password that it has generated renders the same before its install and after.

// Steady is such a render.
type Steady struct {
	// Digest is empty if the chart does not render so.
	Digest  string
	objects []*unstructured.Unstructured
}

func steadyRender(run helmRun, lookup lookupFunc) (steady Steady) {
	functions := template.FuncMap{"lookup": lookup, "keys": sortedKeys}
	originals := sprig.TxtFuncMap()
	for _, name := range unrepeatable {
		functions[name] = fixed(originals[name])
	}
	// Some charts look things up only in an upgrade, and others refuse one without their own Secret.
	for _, isUpgrade := range []bool{true, false} {
		run.options.Revision = 1
		run.options.IsUpgrade = isUpgrade
		run.options.IsInstall = !isUpgrade
		p := &probe{helmRun: run, engine: engine.Engine{CustomTemplateFuncs: functions}}
		files, _, err := p.render(kube.Capabilities{})
		if err != nil {
			continue
		}
		steady.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, files)))
		for _, text := range files {
			objects, _ := kube.Parse(text) // zarf has yet to fill in its variables, so some may not parse.
			steady.objects = append(steady.objects, objects...)
		}
		break
	}
	return steady
}

// fixed stands in for a template function with one whose text depends on its arguments alone.
func fixed(function any) any {
	signature := reflect.TypeOf(function)
	return reflect.MakeFunc(signature, func(args []reflect.Value) (results []reflect.Value) {
		digest := fmt.Sprintf("%x", sha256.Sum256([]byte(argumentsOf(args))))
		for out := range signature.Outs() {
			result := reflect.New(out).Elem()
			fillText(result, digest)
			results = append(results, result)
		}
		return results
	}).Interface()
}

// fillText also fills the fields of a certificate.
func fillText(value reflect.Value, text string) {
	if value.Kind() == reflect.String && value.CanSet() {
		value.SetString(text)
	}
	for i := 0; value.Kind() == reflect.Struct && i < value.NumField(); i++ {
		fillText(value.Field(i), text)
	}
}

func sortedKeys(mappings ...map[string]any) (keys []string) {
	for _, mapping := range mappings {
		keys = append(keys, slices.Sorted(maps.Keys(mapping))...)
	}
	return keys
}

// IsStoredSince reports whether a stored revision already has all that has changed since an earlier steady render.
func (s Steady) IsStoredSince(earlier Steady, stored *kube.Release) bool {
	if s.Digest == "" || earlier.Digest == "" || stored == nil {
		return false
	}
	was, is := fieldsOf(earlier.objects), fieldsOf(s.objects)
	if was.Equal(is) {
		// Any difference is in what did not parse.
		return s.Digest == earlier.Digest
	}
	have := fieldsOf(slices.Concat(stored.Objects, stored.Hooks))
	return have.IsSuperset(is.Difference(was)) && have.Intersection(was.Difference(is)).Len() == 0
}

func fieldsOf(objects []*unstructured.Unstructured) sets.Set[string] {
	fields := sets.New[string]()
	for _, object := range objects {
		for _, leaf := range fieldpath.Leaves(object.Object, nil) {
			fields.Insert(fmt.Sprintf("%s/%s%s=%v", object.GetKind(), object.GetName(), leaf.Field, leaf.Value))
		}
	}
	return fields
}
