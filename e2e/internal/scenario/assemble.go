package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

// Component is one of an assembled package's. It is deployed by default.
type Component struct {
	Name string
	// Charts holds each release's templates, by its name. They deploy in the order of their names.
	Charts map[string]string
	// Waits has zarf wait for the charts' workloads.
	Waits bool
	// More is one further line of its definition, such as its actions.
	More string
}

// Empty is an app with no package yet.
func Empty(t *testing.T, c *cluster.Cluster, name string) *App {
	t.Helper()
	return &App{
		Cluster: c, Name: cluster.Unique(name), Auditor: c.NewUser(t), Args: ansible.Args{"directory": t.TempDir()},
	}
}

// Assembled returns the app with a build of these components.
// The package has the variables GREETING and, as a secret, PASSWORD.
func (a *App) Assembled(t *testing.T, version string, components ...Component) *App {
	t.Helper()
	var definition strings.Builder
	fmt.Fprintf(&definition, "kind: ZarfPackageConfig\nmetadata: {name: %s, version: %q}\n", a.Name, version)
	definition.WriteString("variables: [{name: GREETING, default: hello}, " +
		"{name: PASSWORD, default: '', sensitive: true}]\ncomponents:\n")
	files := fixture.Files{}
	for _, component := range components {
		var charts []string
		for _, name := range slices.Sorted(maps.Keys(component.Charts)) {
			charts = append(charts, fmt.Sprintf("{name: %s, version: 0.1.0, localPath: "+
				"%[1]s, namespace: %s, noWait: %t}", name, a.Name, !component.Waits))
			files[name+"/Chart.yaml"] = fmt.Sprintf("{apiVersion: v2, name: %s, version: 0.1.0}", name)
			files[name+"/templates/objects.yaml"] = component.Charts[name]
		}
		fmt.Fprintf(&definition, "  - name: %s\n    default: true\n    charts: [%s]\n    %s\n",
			component.Name, strings.Join(charts, ", "), component.More)
	}
	files["zarf.yaml"] = definition.String()
	return a.With(ansible.Args{"package": fixture.FromFiles(t, files)})
}

// ConfigMap is the manifest of one whose data is the one key "text".
func ConfigMap(name, text string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata: {text: %q}\n", name, text)
}

// Claim is the manifest of a volume claim.
func Claim(name string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: "+
		"%s}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}\n", name)
}

// Texts lists the ConfigMaps that Helm manages in the app's namespace, as "name=text".
func (a *App) Texts(t *testing.T) string {
	t.Helper()
	return strings.TrimSpace(a.InNamespace(t, "get", "configmaps", "--selector=app.kubernetes.io/managed-by=Helm",
		"--output=jsonpath={range .items[*]}{.metadata.name}={.data.text} {end}"))
}

// Releases names the Helm releases that have any revision in the app's namespace.
func (a *App) Releases(t *testing.T) string {
	t.Helper()
	names := strings.Fields(a.InNamespace(t, "get", "secrets",
		"--selector=owner=helm", "--output=jsonpath={.items[*].metadata.labels.name}"))
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
}
