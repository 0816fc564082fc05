// Package generate makes zarf packages and deploy tasks from a seed, and edits them as their authors would.
// Its packages have no images, so they deploy to a bare API server.
package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// Words are the texts that literals, variables and values take.
// They are few, so that an edit often restores an earlier one.
var Words = []string{"red", "green", "blue"}

// Package is the source of one build.
type Package struct {
	// Name, and a hyphen, is in the name of every namespace and cluster-scoped object too.
	Name string
	// Home, unless empty, takes the place of Name there, so that two packages can share their namespaces.
	Home  string
	Build int
	// Message, Region and Word are the variable's default, the constant and the value's default.
	Message, Region, Word string
	Components            []Component
}

// Component is one of a package's components.
type Component struct {
	Name              string
	Required, Default bool
	// Output, unless empty, is what an action sets the variable OUTPUT to.
	Output string
	// Fails adds an action that prints Failure and fails, once the releases are deployed.
	Fails    bool
	Releases []Release
}

// Release is a chart, or an entry of a component's manifests.
type Release struct {
	Name, Namespace   string
	Chart, ClientSide bool
	// Local, unless empty, is what a chart's values file sets.
	Local string
	// CRDFolder puts a chart's CRD in crds/.
	CRDFolder bool
	Objects   []Object
}

// Failure is what the action of a component that fails prints.
const Failure = "the migration broke"

type mapping = map[string]any

// Namespaces are the two that releases and their objects use.
func (p Package) Namespaces() []string { return []string{p.home() + "-a", p.home() + "-b"} }

func (p Package) home() string { return cmp.Or(p.Home, p.Name) }

// Version is the build's metadata.version.
func (p Package) Version() string { return fmt.Sprintf("1.0.%d", p.Build) }

// Objects returns those of all the releases.
func (p Package) Objects() (objects []Object) {
	for _, release := range p.releases() {
		objects = append(objects, release.Objects...)
	}
	return objects
}

// Has says whether any release holds an object of the kind.
func (p Package) Has(kind Kind) bool {
	return slices.ContainsFunc(p.Objects(), func(o Object) bool { return o.Kind == kind })
}

// Clone returns a copy that later edits leave alone.
func (p Package) Clone() Package {
	p.Components = slices.Clone(p.Components)
	for i := range p.Components {
		p.Components[i].Releases = slices.Clone(p.Components[i].Releases)
	}
	for _, release := range p.releases() {
		release.Objects = slices.Clone(release.Objects)
	}
	return p
}

func (p Package) releases() (releases []*Release) {
	for _, component := range p.Components {
		for i := range component.Releases {
			releases = append(releases, &component.Releases[i])
		}
	}
	return releases
}

func (r Release) has(match func(Object) bool) bool { return slices.ContainsFunc(r.Objects, match) }

// Files returns the source as text by path, for fixture.FromFiles.
func (p Package) Files() map[string]string {
	files := map[string]string{"values.yaml": encode(mapping{"app": mapping{"word": p.Word}, "overrides": mapping{}})}
	var components []mapping
	for _, component := range p.Components {
		components = append(components, p.addComponent(files, component))
	}
	files["zarf.yaml"] = encode(mapping{
		"kind":       "ZarfPackageConfig",
		"metadata":   mapping{"name": p.Name, "version": p.Version()},
		"constants":  []mapping{{"name": "REGION", "value": p.Region}},
		"variables":  []mapping{{"name": "MESSAGE", "default": p.Message}},
		"values":     mapping{"files": []string{"values.yaml"}},
		"components": components,
	})
	return files
}

func (p Package) addComponent(files map[string]string, c Component) mapping {
	component := mapping{"name": c.Name, "required": c.Required, "default": c.Default && !c.Required}
	actions := mapping{}
	if c.Output != "" {
		actions["before"] = []mapping{{"cmd": "echo " + c.Output, "setVariables": []mapping{{"name": "OUTPUT"}}}}
	}
	if c.Fails {
		actions["after"] = []mapping{{"cmd": "echo " + Failure + "; exit 1"}}
	}
	if len(actions) > 0 {
		component["actions"] = mapping{"onDeploy": actions}
	}
	lists := map[string][]mapping{}
	for _, release := range c.Releases {
		release.Objects = slices.Clone(release.Objects)
		for i, object := range release.Objects {
			if object.Source == ActionOutput && c.Output == "" {
				release.Objects[i].Source = Literal
			}
		}
		entry := mapping{"name": release.Name, "namespace": release.Namespace}
		entry["noWait"] = release.has(func(o Object) bool { return o.Kind.NeedsController })
		if release.ClientSide {
			entry["serverSideApply"] = "false"
		}
		list, add := "manifests", p.addManifest
		if release.Chart {
			list, add = "charts", p.addChart
		}
		add(files, entry, release)
		lists[list] = append(lists[list], entry)
		component[list] = lists[list]
	}
	return component
}

func (p Package) addManifest(files map[string]string, entry mapping, r Release) {
	var documents []string
	for _, object := range r.Objects {
		documents = append(documents, p.Manifest(object, false))
	}
	file, text := r.Name+".yaml", strings.Join(documents, "---\n")
	files[file], entry["files"], entry["template"] = text, []string{file}, strings.Contains(text, "{{")
}

func (p Package) addChart(files map[string]string, entry mapping, r Release) {
	entry["version"], entry["localPath"] = "1.0.0", r.Name
	files[r.Name+"/Chart.yaml"] = encode(mapping{"apiVersion": "v2", "name": r.Name, "version": "1.0.0"})
	files[r.Name+"/values.yaml"] = encode(mapping{"note": "unset", "local": "unset"})
	var all string
	for _, object := range r.Objects {
		folder, text := "/templates/", p.Manifest(object, true)
		if object.Kind == CRD && r.CRDFolder {
			folder = "/crds/"
		}
		files[r.Name+folder+object.Name+".yaml"], all = text, all+text
	}
	// A chart gets only what it reads, so that its values can become empty.
	var values []mapping
	if strings.Contains(all, ".Values.note") {
		values = append(values, mapping{"sourcePath": ".overrides", "targetPath": "."})
	}
	if strings.Contains(all, ".Values.app") {
		values = append(values, mapping{"sourcePath": ".app", "targetPath": ".app"})
	}
	if len(values) > 0 {
		entry["values"] = values
	}
	if r.Local != "" {
		file := r.Name + "-values.yaml"
		files[file] = encode(mapping{"local": r.Local})
		entry["valuesFiles"] = []string{file}
	}
}

func encode(value any) string {
	text, err := yaml.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
