package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

const stackDefinition = `kind: ZarfPackageConfig
metadata: {name: NAME, version: 1.0.0}
documentation: {prerequisites: docs/prerequisites.yml}
variables: [{name: MESSAGE, default: hello, sensitive: true}]
components:
  - name: NAME
    required: true
    manifests: [{name: NAME, namespace: NAME, files: [manifest.yaml]}]
`

const stackSettings = `apiVersion: v1
kind: ConfigMap
metadata: {name: NAME}
data:
  message: |-
    ###ZARF_VAR_MESSAGE###
`

// stackDocument is a PackagePrerequisites document with the given requires and provides.
func stackDocument(body string) string {
	return "apiVersion: colonel-byte.dev/v1alpha1\nkind: PackagePrerequisites\nmetadata: {package: sample, version: 1.0.0}\n" + body + "\n"
}

// stackPackage has a ConfigMap, more objects if given, and a document saved as an editor on Windows would.
func stackPackage(t *testing.T, name, body, objects string, options ...fixture.Option) string {
	t.Helper()
	return fixture.FromFiles(t, fixture.Files{
		"zarf.yaml":              strings.ReplaceAll(stackDefinition, "NAME", name),
		"manifest.yaml":          strings.ReplaceAll(stackSettings, "NAME", name) + objects,
		"docs/prerequisites.yml": "\ufeff" + strings.ReplaceAll("---\n# What it needs\n"+stackDocument(body), "\n", "\r\n"),
	}, options...)
}

// stackCRD defines widgets.<group>, of the kind Widget.
func stackCRD(group string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`, group)
}

func stackWorkload(kind, namespace, name, version string) string {
	return fmt.Sprintf(`---
apiVersion: v1
kind: Namespace
metadata: {name: %[2]s, labels: {zarf.dev/agent: ignore}}
---
apiVersion: apps/v1
kind: %[1]s
metadata: {name: %[3]s, namespace: %[2]s, labels: {app.kubernetes.io/version: %[4]s}}
spec:
  selector: {matchLabels: {app: %[3]s}}
  template:
    metadata: {labels: {app: %[3]s}}
    spec:
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: "%[5]s"}]
`, kind, namespace, name, version, fixture.BaseImage)
}

// stackFolder links packages into a new folder.
func stackFolder(t *testing.T, packages ...string) string {
	t.Helper()
	folder := t.TempDir()
	for _, path := range packages {
		assert.NilError(t, os.Symlink(path, filepath.Join(folder, filepath.Base(path))))
	}
	return folder
}

// stackSteps lists the statuses of deploy_packages's items on a host, such as "ok changed".
func stackSteps(t *testing.T, run ansible.Run, host string) string {
	t.Helper()
	var statuses []string
	for _, task := range run.Tasks {
		if task.Name != "Converge the packages" || task.Host != host {
			continue
		}
		var calls []struct{ Packages []struct{ Status string } }
		task.Decode(t, "results", &calls)
		for _, call := range calls {
			for _, item := range call.Packages {
				statuses = append(statuses, item.Status)
			}
		}
	}
	return strings.Join(statuses, " ")
}

func stackOnEachCore(t *testing.T, test func(t *testing.T, core ansible.Option, suffix string)) {
	t.Helper()
	for _, core := range []ansible.Core{ansible.Default, ansible.Core214} {
		t.Run(string(core), func(t *testing.T) {
			t.Parallel()
			test(t, ansible.With(core), strings.ReplaceAll(string(core), ".", ""))
		})
	}
}
