package judge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/versions"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

// VersionLabel is the label from which a workload's version is read.
const VersionLabel = "app.kubernetes.io/version"

// Namespaces says where each GitOps engine is installed.
type Namespaces struct {
	FluxCD string `param:"fluxcd" doc:"Flux's namespace. Unset, flux-system."`
	ArgoCD string `param:"argocd" doc:"Argo CD's namespace. Unset, argocd."`
}

// engine tells a GitOps engine's own workloads from its neighbours, whose versions say nothing about it.
type engine struct {
	title, partOf, namespace string
	names                    *regexp.Regexp
}

var (
	flux = engine{title: "Flux", partOf: "flux", namespace: "flux-system",
		names: regexp.MustCompile(
			`^((source|kustomize|helm|notification|image-reflector|image-automation)-controller|source-watcher)$`)}
	argo = engine{title: "Argo CD", partOf: "argocd", namespace: "argocd",
		names: regexp.MustCompile(
			`argo-?cd-(server|repo-server|commit-server|(application|applicationset|notifications)-controller)$`)}
	// These are part of an engine's installation, with releases of their own.
	bundled = regexp.MustCompile(`(^|-)(redis|dex|operator|image-updater)($|-)`)
)

func (e engine) owns(workload Workload) bool {
	if workload.PartOf == flux.partOf || workload.PartOf == argo.partOf {
		return workload.PartOf == e.partOf && !bundled.MatchString(workload.Name)
	}
	return e.names.MatchString(workload.Name)
}

// engine returns the engine that the document names, and its section. With no section, it is Flux.
func (n Namespaces) engine(requires document.Requires) (engine, *document.Engine) {
	chosen, section, namespace := flux, requires.FluxCD, n.FluxCD
	if requires.ArgoCD != nil {
		chosen, section, namespace = argo, requires.ArgoCD, n.ArgoCD
	}
	chosen.namespace = cmp.Or(namespace, chosen.namespace)
	return chosen, section
}

// controllers returns the document's controllers with their kinds and namespaces filled in.
func (n Namespaces) controllers(requires document.Requires) []document.Controller {
	chosen, _ := n.engine(requires)
	controllers := slices.Clone(requires.Controllers)
	for i := range controllers {
		controllers[i].Kind = cmp.Or(controllers[i].Kind, document.Deployment)
		controllers[i].Namespace = cmp.Or(controllers[i].Namespace, chosen.namespace)
	}
	return controllers
}

// Concerned lists the namespaces whose workloads Judge needs.
func (n Namespaces) Concerned(requires document.Requires) []string {
	var namespaces []string
	if chosen, section := n.engine(requires); section != nil {
		namespaces = append(namespaces, chosen.namespace)
	}
	for _, controller := range n.controllers(requires) {
		namespaces = append(namespaces, controller.Namespace)
	}
	return slices.Compact(slices.Sorted(slices.Values(namespaces)))
}

func (v *Verdict) engine(
	chosen engine, wanted versions.Range, controllers []document.Controller, workloads []Workload,
) {
	own := slices.DeleteFunc(slices.Clone(workloads), func(workload Workload) bool {
		listed := slices.ContainsFunc(controllers, func(controller document.Controller) bool {
			return matches(controller, workload)
		})
		return !chosen.owns(workload) || (workload.Namespace != chosen.namespace && !listed)
	})
	switch {
	case len(own) == 0:
		v.fail("%s is not installed: the namespace %s has none of its controllers, "+
			"and no workload labelled app.kubernetes.io/part-of=%s "+
			"(if it is elsewhere, set engine_namespaces)", chosen.title, chosen.namespace, chosen.partOf)
	case wanted == "":
		v.pass("%s is installed in %s", chosen.title, own[0].Namespace)
	default:
		v.engineVersion(chosen.title, wanted, own)
	}
}

// engineVersion demands the range of every labelled workload, since they differ only in a half-finished upgrade.
func (v *Verdict) engineVersion(title string, wanted versions.Range, own []Workload) {
	var found, unlabelled []string
	for _, workload := range own {
		if workload.Version == "" {
			unlabelled = append(unlabelled, workload.String())
			continue
		}
		if err := wanted.Check(workload.Version); err != nil {
			v.fail("%s %v (read from %s)", title, err, workload)
			return
		}
		found = append(found, workload.Version)
	}
	if len(found) == 0 {
		v.fail("%s's version cannot be read, and %s is required: put the %s label on %s",
			title, wanted, VersionLabel, strings.Join(unlabelled, ", "))
		return
	}
	v.pass("%s %s satisfies %s",
		title, strings.Join(slices.Compact(slices.Sorted(slices.Values(found))), " and "), wanted)
	if len(unlabelled) > 0 {
		v.cannotJudge("%s's version cannot be judged on %s, for want of the %s label",
			title, strings.Join(unlabelled, ", "), VersionLabel)
	}
}

// IsRequiredEngine reports whether a workload, wherever it is, is part of a GitOps engine that is required.
func IsRequiredEngine(requires document.Requires, workload Workload) bool {
	required, section := Namespaces{}.engine(requires)
	return section != nil && required.owns(workload)
}
