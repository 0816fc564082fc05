// Package judge holds a document's requirements against what was observed of a cluster. It does no I/O.
package judge

// Facts is what was observed of a cluster. It need only cover what the document asks about.
type Facts struct {
	KubernetesVersion string
	Workloads         []Workload
	// CRDs says, for each definition that exists, whether it is established.
	CRDs           map[string]bool
	StorageClasses []StorageClass
	Packages       []Package
}

// Workload is a Deployment or a StatefulSet.
type Workload struct {
	Kind      string `json:"-"`
	Name      string `json:"name" doc:"Its name."`
	Namespace string `json:"namespace" doc:"Its namespace."`
	Available int    `json:"available" doc:"How many replicas are available."`
	Ready     int    `json:"ready" doc:"How many replicas are ready."`
	Version   string `json:"version" doc:"Its app.kubernetes.io/version label, or empty."`
	// PartOf is its app.kubernetes.io/part-of label.
	PartOf string `json:"-"`
}

func (w Workload) String() string {
	return w.Kind + " " + w.Namespace + "/" + w.Name
}

// StorageClass is a StorageClass.
type StorageClass struct {
	Name        string `json:"name" doc:"Its name."`
	Provisioner string `json:"provisioner" doc:"Its provisioner."`
	Default     bool   `json:"default" doc:"Whether it is annotated as a default."`
}

// DefaultClass returns the name of the first default class, or "".
func DefaultClass(classes []StorageClass) string {
	for _, class := range classes {
		if class.Default {
			return class.Name
		}
	}
	return ""
}

// Package is zarf's record of a deployed package.
type Package struct {
	Name              string   `json:"package" doc:"The package's name."`
	NamespaceOverride string   `json:"namespaceOverride" doc:"The namespace that it was deployed into in place of its own, or empty."`
	Version           string   `json:"version" doc:"Its version."`
	Connectivity      string   `json:"connectivity" doc:"airgap or connected."`
	Components        []string `json:"components" doc:"The names of its recorded components."`
	Unfinished        []string `json:"unfinished" doc:"Those of its components whose last deploy or removal failed or has not ended."`
}
