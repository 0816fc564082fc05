package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/versions"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

// Options are a task's choices about judging.
type Options struct {
	Namespaces   Namespaces
	SkipPackages bool
}

// Verdict puts every requirement in one of three lists of sentences.
type Verdict struct {
	Checked []string `json:"checked" doc:"The requirements that hold."`
	Unmet   []string `json:"unmet" doc:"The requirements that do not hold, each with what was found."`
	// A result key named skipped is Ansible's own: even when empty it turns failed_when off.
	Skipped []string `json:"skipped_checks" doc:"The requirements that were not judged, each with the reason."`
	// Unjudgeable holds those of Skipped that the task did not ask to skip.
	Unjudgeable []string `json:"-"`
	// Final says that something is unmet which no starting controller will supply, so waiting is of no use.
	Final bool `json:"-"`
}

func (v *Verdict) pass(format string, args ...any) {
	v.Checked = append(v.Checked, fmt.Sprintf(format, args...))
}

func (v *Verdict) fail(format string, args ...any) {
	v.Unmet = append(v.Unmet, fmt.Sprintf(format, args...))
}

func (v *Verdict) cannotJudge(format string, args ...any) {
	sentence := fmt.Sprintf(format, args...)
	v.Skipped = append(v.Skipped, sentence)
	v.Unjudgeable = append(v.Unjudgeable, sentence)
}

// Judge judges every requirement, whatever became of the others.
func Judge(requires document.Requires, facts Facts, options Options) Verdict {
	var verdict Verdict
	if requires.Kubernetes != nil {
		verdict.kubernetes(requires.Kubernetes.Version, facts.KubernetesVersion)
	}
	controllers := options.Namespaces.controllers(requires)
	if chosen, section := options.Namespaces.engine(requires); section != nil {
		verdict.engine(chosen, section.Version, controllers, facts.Workloads)
	}
	for _, controller := range controllers {
		verdict.controller(controller, facts.Workloads)
	}
	for _, name := range requires.CRDs {
		verdict.crd(name, facts.CRDs)
	}
	verdict.storage(requires.Storage, facts.StorageClasses)
	for _, alternatives := range requires.PackageChoices() {
		if options.SkipPackages {
			verdict.Skipped = append(verdict.Skipped,
				Describe(alternatives)+" was not looked for, as check_packages is false")
		} else {
			verdict.packages(alternatives, facts.Packages)
		}
	}
	return verdict
}

func (v *Verdict) kubernetes(wanted versions.Range, actual string) {
	if err := wanted.Check(actual); err != nil {
		v.fail("Kubernetes %v", err)
		v.Final = true
		return
	}
	v.pass("Kubernetes %s satisfies %s", actual, wanted)
}

func (v *Verdict) controller(wanted document.Controller, workloads []Workload) {
	at := slices.IndexFunc(workloads, func(workload Workload) bool { return matches(wanted, workload) })
	if at < 0 {
		v.fail("%s %s/%s does not exist%s",
			wanted.Kind, wanted.Namespace, wanted.Name, namesake(wanted.Name, workloads))
		return
	}
	found := workloads[at]
	if needed := cmp.Or(wanted.MinAvailable, 1); found.Available < needed {
		v.fail("%s has %d available, and needs %d", found, found.Available, needed)
	} else {
		v.pass("%s has %d available", found, found.Available)
	}
	switch err := wanted.Version.Check(found.Version); {
	case wanted.Version == "":
	case found.Version == "":
		v.fail("%s has no %s label, and %s is required", found, VersionLabel, wanted.Version)
	case err != nil:
		v.fail("%s %v", found, err)
	default:
		v.pass("%s %s satisfies %s", found, found.Version, wanted.Version)
	}
}

func matches(wanted document.Controller, workload Workload) bool {
	return workload.Name == wanted.Name && workload.Namespace == wanted.Namespace && workload.Kind == wanted.Kind
}

// namesake points out the likely slip: the right name with the wrong kind or namespace.
func namesake(name string, workloads []Workload) string {
	for _, workload := range workloads {
		if workload.Name == name {
			return fmt.Sprintf(" (there is a %s)", workload)
		}
	}
	return ""
}

func (v *Verdict) crd(name string, crds map[string]bool) {
	switch established, exists := crds[name]; {
	case !exists:
		v.fail("CRD %s does not exist", name)
	case !established:
		v.fail("CRD %s exists but is not established", name)
	default:
		v.pass("CRD %s is established", name)
	}
}

func (v *Verdict) storage(wanted document.Storage, classes []StorageClass) {
	if name := DefaultClass(classes); wanted.DefaultClass && name == "" {
		v.fail("there is no default StorageClass")
	} else if wanted.DefaultClass {
		v.pass("the default StorageClass is %s", name)
	}
	for _, name := range wanted.Classes {
		if slices.ContainsFunc(classes, func(class StorageClass) bool { return class.Name == name }) {
			v.pass("StorageClass %s exists", name)
		} else {
			v.fail("StorageClass %s does not exist", name)
		}
	}
	if len(wanted.AccessModes) > 0 {
		v.cannotJudge("storage with the access modes %s cannot be judged, "+
			"as Kubernetes does not say which modes a class supports",
			strings.Join(wanted.AccessModes, ", "))
	}
}
