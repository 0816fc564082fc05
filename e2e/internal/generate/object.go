package generate

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a kind of object that a generated package can hold.
type Kind struct {
	Name, Plural string
	// APIVersion is empty for the custom resource, whose group is the package's own.
	APIVersion    string
	ClusterScoped bool
	// NeedsController says that such an object never becomes ready on a bare API server.
	NeedsController bool
}

// The kinds that the generator treats apart.
var (
	ConfigMap = Kind{Name: "ConfigMap", Plural: "configmaps", APIVersion: "v1"}
	Secret    = Kind{Name: "Secret", Plural: "secrets", APIVersion: "v1"}
	Widget    = Kind{Name: "Widget", Plural: "widgets"}
	Namespace = Kind{Name: "Namespace", Plural: "namespaces", APIVersion: "v1", ClusterScoped: true}
	CRD       = Kind{
		Name: "CustomResourceDefinition", Plural: "customresourcedefinitions",
		APIVersion: "apiextensions.k8s.io/v1", ClusterScoped: true,
	}

	Claim = Kind{
		Name: "PersistentVolumeClaim", Plural: "persistentvolumeclaims", APIVersion: "v1", NeedsController: true,
	}
	Volume = Kind{Name: "PersistentVolume", Plural: "persistentvolumes", APIVersion: "v1", ClusterScoped: true}

	StatefulSet = Kind{Name: "StatefulSet", Plural: "statefulsets", APIVersion: "apps/v1", NeedsController: true}
)

// Kinds are all the kinds. Each has a body in objects.tmpl.
var Kinds = []Kind{
	ConfigMap, Secret, Widget, Namespace, CRD, Claim, Volume, StatefulSet,
	{Name: "ServiceAccount", Plural: "serviceaccounts", APIVersion: "v1"},
	{Name: "Service", Plural: "services", APIVersion: "v1"},
	{Name: "LimitRange", Plural: "limitranges", APIVersion: "v1"},
	{Name: "Role", Plural: "roles", APIVersion: "rbac.authorization.k8s.io/v1"},
	{Name: "RoleBinding", Plural: "rolebindings", APIVersion: "rbac.authorization.k8s.io/v1"},
	{Name: "ClusterRole", Plural: "clusterroles", APIVersion: "rbac.authorization.k8s.io/v1", ClusterScoped: true},
	{Name: "NetworkPolicy", Plural: "networkpolicies", APIVersion: "networking.k8s.io/v1"},
	{Name: "Ingress", Plural: "ingresses", APIVersion: "networking.k8s.io/v1"},
	{Name: "PodDisruptionBudget", Plural: "poddisruptionbudgets", APIVersion: "policy/v1", NeedsController: true},
	{Name: "Deployment", Plural: "deployments", APIVersion: "apps/v1", NeedsController: true},
	{Name: "DaemonSet", Plural: "daemonsets", APIVersion: "apps/v1", NeedsController: true},
	{Name: "Job", Plural: "jobs", APIVersion: "batch/v1", NeedsController: true},
	{Name: "CronJob", Plural: "cronjobs", APIVersion: "batch/v1"},
}

// KindNamed returns the zero Kind for a name that is not among Kinds.
func KindNamed(name string) Kind {
	for _, kind := range Kinds {
		if kind.Name == name {
			return kind
		}
	}
	return Kind{}
}

// HoldsData says that no deploy can bring back what goes with such an object.
func (k Kind) HoldsData() bool { return k == Claim || k == Volume || k == CRD }

// Resource says where the API server keeps the package's objects of a kind.
func (p Package) Resource(kind Kind) schema.GroupVersionResource {
	if kind == Widget {
		return schema.GroupVersionResource{Group: p.group(), Version: "v1", Resource: kind.Plural}
	}
	return schema.FromAPIVersionAndKind(kind.APIVersion, kind.Name).GroupVersion().WithResource(kind.Plural)
}

func (p Package) group() string { return p.home() + "-api.example.test" }

// Source is where an object's text comes from.
type Source string

// The sources. A manifest has no values of its own, so there the last two stand for the package's value.
const (
	Literal      Source = "a literal"
	Variable     Source = "a variable"
	Constant     Source = "a constant"
	State        Source = "zarf's state"
	ActionOutput Source = "an action's output"
	PackageValue Source = "the package's value"
	// TaskValue has no default but the chart's.
	TaskValue Source = "the task's value"
	// ChartValue comes from the release's values file, else from the chart.
	ChartValue Source = "the chart's value"
)

// Object is one object of a release.
type Object struct {
	Kind Kind
	Name string
	// Namespace is empty where the object leaves it to its release.
	Namespace string
	Source    Source
	// Word is the text of a literal.
	Word string
	// Number is a digit, in a field such as replicas or a port.
	Number int
	// Extra adds optional fields.
	Extra bool
	// Fixed is "a" or "b", in a field that cannot be changed, if the kind has one.
	Fixed string
	// Invalid puts in something that the API server refuses.
	Invalid bool
	// Immutable is for a ConfigMap or a Secret.
	Immutable bool
	// Gated leaves the object out while the package's value is the last of Words.
	Gated bool
	// Keep has Helm leave the object behind.
	Keep bool
	// Hook is "pre" or "post" for a hook, which runs on installs and upgrades alike.
	Hook string
	// WhenDeleted and WhenScaled have Kubernetes delete a StatefulSet's claims.
	WhenDeleted, WhenScaled bool
}

func (o Object) String() string { return o.Kind.Name + " " + o.Name }

//go:embed objects.tmpl
var bodiesText string

// The bodies become Helm's and zarf's templates, so they have other delimiters.
var bodies = template.Must(template.New("").Delims("<%", "%>").Parse(bodiesText))

func (o Object) text(inChart bool) string {
	switch {
	case o.Source == Literal:
		return o.Word
	case o.Source == Variable:
		return "###ZARF_VAR_MESSAGE###"
	case o.Source == Constant:
		return "###ZARF_CONST_REGION###"
	case o.Source == State:
		return "###ZARF_STORAGE_CLASS###"
	case o.Source == ActionOutput:
		return "###ZARF_VAR_OUTPUT###"
	case o.Source == TaskValue && inChart:
		return "{{ .Values.note }}"
	case o.Source == ChartValue && inChart:
		return "{{ .Values.local }}"
	default:
		return "{{ .Values.app.word }}"
	}
}

// Manifest is the object as a chart or a manifest holds it.
func (p Package) Manifest(o Object, inChart bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n",
		p.Resource(o.Kind).GroupVersion(), o.Kind.Name, o.Name)
	if o.Namespace != "" {
		fmt.Fprintf(&text, "  namespace: %s\n", o.Namespace)
	}
	fmt.Fprintf(&text, "  labels: {colour: \"%s\"}\n", o.text(inChart))
	var annotations []string
	if o.Extra {
		annotations = append(annotations, "example.test/extra: present")
	}
	if o.Keep {
		annotations = append(annotations, "helm.sh/resource-policy: keep")
	}
	if o.Hook != "" {
		annotations = append(annotations, fmt.Sprintf(`helm.sh/hook: "%s-install,%[1]s-upgrade"`, o.Hook))
	}
	if len(annotations) > 0 {
		fmt.Fprintf(&text, "  annotations: {%s}\n", strings.Join(annotations, ", "))
	}
	if o.Immutable {
		text.WriteString("immutable: true\n")
	}
	err := bodies.ExecuteTemplate(&text, o.Kind.Name, struct {
		Object
		Text, Group string
		Batch       bool
	}{o, o.text(inChart), p.group(), slices.Contains([]string{"Job", "CronJob"}, o.Kind.Name)})
	if err != nil {
		panic(err)
	}
	if o.Gated {
		return fmt.Sprintf("# {{ if ne .Values.app.word %q }}\n%s\n# {{ end }}\n", Words[len(Words)-1], &text)
	}
	return text.String() + "\n"
}
