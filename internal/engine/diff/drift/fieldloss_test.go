package drift

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func parsedOne(t *testing.T, manifest string) *unstructured.Unstructured {
	t.Helper()
	objects, err := kube.Parse(manifest)
	assert.NilError(t, err)
	return objects[0]
}

func TestWhichFieldsANewSchemaTakes(t *testing.T) {
	const (
		size    = "size: {type: integer}"
		mode    = "mode: {type: string, default: fast}"
		ports   = "ports: {type: array, items: {type: object, properties: {name: {type: string}, port: {type: integer}}}}"
		unnamed = "ports: {type: array, items: {type: object, properties: {port: {type: integer}}}}"
	)
	version := func(name string, isStorage bool, fields ...string) string {
		return fmt.Sprintf("{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: "+
			"{type: object, properties: {spec: {type: object, properties: {%s}}}}}}", name, isStorage, strings.Join(fields, ", "))
	}
	crd := func(versions string) *unstructured.Unstructured {
		return parsedOne(t, "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.lab.test}\n"+
			"spec: {group: lab.test, names: {kind: Widget}, versions: ["+versions+"]}")
	}
	widget := func(spec string) *unstructured.Unstructured {
		return parsedOne(t, "apiVersion: lab.test/v1\nkind: Widget\nmetadata: {name: one, namespace: ns}\nspec: {"+spec+"}")
	}
	live := crd(version("v1", true, size, mode, ports))
	served := definitions{}
	served.add(live)
	for name, row := range map[string]struct{ next, stored, packaged, wanted, want string }{
		"one that is set":        {next: version("v1", true, mode, ports), stored: "size: 3", want: "Widget ns/one (spec.size)"},
		"one that is not":        {next: version("v1", true, mode, ports), stored: "mode: slow"},
		"one with its default":   {next: version("v1", true, size), stored: "size: 3, mode: fast"},
		"one with another value": {next: version("v1", true, size), stored: "mode: slow", want: "(spec.mode)"},
		"one in a list":          {next: version("v1", true, unnamed), stored: "ports: [{port: 1}, {port: 2, name: b}]", want: "(spec.ports[1].name)"},
		"the package's own":      {next: version("v1", true, mode), stored: "size: 3", packaged: "size: 3"},
		"its own, still set":     {next: version("v1", true, mode), stored: "size: 3", packaged: "size: 3", wanted: "size: 3", want: "(spec.size)"},
		"its own, edited":        {next: version("v1", true, mode), stored: "size: 3", packaged: "size: 2", want: "(spec.size)"},
		"beside one of the user": {next: version("v1", true, mode), stored: "ports: [{port: 1, name: a}]", packaged: "ports: [{port: 1}]", want: "(spec.ports)"},
		"a new storage version":  {next: version("v1", false, size, mode, ports) + ", " + version("v2", true, mode), stored: "size: 3", want: "(spec.size)"},
	} {
		t.Run(name, func(t *testing.T) {
			var loss FieldLoss
			for _, change := range schemaChanges(live, crd(row.next)) {
				loss.Fields = append(loss.Fields, lostFields(widget(row.stored), served[change.kind], change.next)...)
			}
			holding := func(spec string) []*kube.Release {
				return []*kube.Release{{Objects: []*unstructured.Unstructured{widget(spec)}}}
			}
			err := loss.Err(holding(row.packaged), holding(row.wanted))
			if row.want == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, row.want)
			}
		})
	}
}
