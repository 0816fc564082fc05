// Package document reads PackagePrerequisites documents, in which a package says what it needs and what it provides.
//
// The types are the format: the parser and the published JSON Schema both follow their tags.
// A key is required unless its json tag lets it be omitted.
package document

import "github.com/zarf-ansible/zarf-ansible/modules/info/internal/versions"

// Kind is the kind of every document.
const Kind = "PackagePrerequisites"

// The kinds of controller.
const (
	Deployment  = "Deployment"
	StatefulSet = "StatefulSet"
)

// Document is a whole PackagePrerequisites document.
type Document struct {
	APIVersion string   `json:"apiVersion" choices:"colonel-byte.dev/v1alpha1" doc:"The version of the format."`
	Kind       string   `json:"kind" choices:"PackagePrerequisites" doc:"The kind of document."`
	Metadata   Metadata `json:"metadata" doc:"The package that the document describes."`
	Requires   Requires `json:"requires" doc:"What must hold before the package deploys. It may be empty."`
	Provides   Provides `json:"provides,omitzero" doc:"What the package offers to others."`
}

// Metadata names the package.
type Metadata struct {
	Package     string  `json:"package" doc:"The package's name."`
	Version     Version `json:"version" doc:"The package's version."`
	Description Prose   `json:"description,omitempty" doc:"Free text."`
}

// Version is an exact version, which may be written without quotes.
type Version string

// Prose is text for people, which may be empty.
type Prose string

// Requires lists the requirements.
type Requires struct {
	Kubernetes  *Kubernetes  `json:"kubernetes,omitempty" doc:"The cluster's API server."`
	FluxCD      *Engine      `json:"fluxcd,omitempty" doc:"Flux must be installed. Excludes argocd."`
	ArgoCD      *Engine      `json:"argocd,omitempty" doc:"Argo CD must be installed. Excludes fluxcd."`
	Controllers []Controller `json:"controllers,omitempty" doc:"Workloads that must be available."`
	CRDs        []string     `json:"crds,omitempty" doc:"CustomResourceDefinitions that must be established, by name."`
	Storage     Storage      `json:"storage,omitzero" doc:"The storage that the package's volumes need."`
	Packages    []Package    `json:"packages,omitempty" doc:"zarf packages that must be deployed."`
}

// Kubernetes constrains the API server.
type Kubernetes struct {
	Version versions.Range `json:"version" doc:"A semver range for the API server's version."`
}

// Engine constrains a GitOps engine.
type Engine struct {
	Version versions.Range `json:"version,omitempty" doc:"A semver range for this engine's own release."`
}

// Controller is a workload that must be available.
type Controller struct {
	Name         string         `json:"name" doc:"The workload's name."`
	Namespace    string         `json:"namespace,omitempty" doc:"Its namespace. Unset, argocd if the document names Argo CD, else flux-system."`
	Kind         string         `json:"kind,omitempty" choices:"Deployment,StatefulSet" doc:"Its kind. Unset, Deployment."`
	MinAvailable int            `json:"minAvailable,omitempty" minimum:"1" doc:"How many replicas must be available. Unset, 1."`
	Version      versions.Range `json:"version,omitempty" doc:"A semver range for its app.kubernetes.io/version label."`
}

// Storage lists what StorageClasses must offer.
type Storage struct {
	DefaultClass bool     `json:"defaultClass,omitempty" doc:"Whether a default StorageClass must exist."`
	Classes      []string `json:"classes,omitempty" doc:"StorageClasses that must exist."`
	AccessModes  []string `json:"accessModes,omitempty" choices:"ReadWriteOnce,ReadOnlyMany,ReadWriteMany,ReadWriteOncePod" doc:"Access modes that volumes need. Kubernetes does not publish these, so they give a warning."`
}

// Package is another zarf package that must be deployed.
type Package struct {
	Name    string         `json:"name,omitempty" doc:"The package's name. Excludes names."`
	Names   []string       `json:"names,omitempty" minimum:"1" doc:"Aliases, of which any one will do. Excludes name."`
	Version versions.Range `json:"version,omitempty" doc:"A semver range for the package's version, under every alias that is deployed."`
	ID      string         `json:"id,omitempty" doc:"Entries with the same id are alternatives, of which any one will do."`
}

// Provides lists what a package offers.
type Provides struct {
	Priority     int          `json:"priority,omitempty" doc:"The package's rank among alternatives. The highest wins."`
	Capabilities []Capability `json:"capabilities,omitempty" doc:"Labels for people and other tools."`
	CRDs         []string     `json:"crds,omitempty" doc:"CustomResourceDefinitions that the package installs. It is ordered before packages that require them."`
	Namespaces   []string     `json:"namespaces,omitempty" doc:"Namespaces that the package creates, for people and other tools."`
}

// Capability is a free-form label.
type Capability struct {
	Name    string  `json:"name" doc:"The label."`
	Version Version `json:"version,omitempty" doc:"An exact version."`
}

// Aliases lists the names that satisfy the entry.
func (p Package) Aliases() []string {
	if p.Name != "" {
		return []string{p.Name}
	}
	return p.Names
}

// PackageChoices groups the package entries, in order: any one entry of a group satisfies it.
func (r Requires) PackageChoices() [][]Package {
	var groups [][]Package
	positions := map[string]int{}
	for _, entry := range r.Packages {
		if at, seen := positions[entry.ID]; seen && entry.ID != "" {
			groups[at] = append(groups[at], entry)
			continue
		}
		positions[entry.ID] = len(groups)
		groups = append(groups, []Package{entry})
	}
	return groups
}
