package health

import (
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// Goal is an object to wait for.
type Goal struct {
	kube.Ref
	// IsCheck is for a health check, which a Job or a Pod that runs to completion meets only once it has succeeded.
	// kstatus is content when it has started.
	IsCheck bool
	// MayBeAbsent is for one that nothing is going to create.
	MayBeAbsent bool
}

// Checks are the goals of a component's healthChecks.
func Checks(component v1alpha1.ZarfComponent) (goals []Goal) {
	for _, check := range component.HealthChecks {
		group := schema.FromAPIVersionAndKind(check.APIVersion, check.Kind).Group
		ref := kube.Ref{Group: group, Kind: check.Kind, Namespace: check.Namespace, Name: check.Name}
		goals = append(goals, Goal{Ref: ref, IsCheck: true})
	}
	return goals
}

// Objects are the goals that zarf has after a release's install or upgrade.
func Objects(release *kube.Release, ignore drift.Rules) (goals []Goal) {
	for _, manifest := range release.Objects {
		if ref := kube.GuessRef(manifest, release.Namespace); ref.Name != "" {
			goals = append(goals, Goal{Ref: ref, MayBeAbsent: ignore.ExcuseAbsence(ref, manifest)})
		}
	}
	return goals
}

// MayEnd says that it is a Job or a Pod.
func (g Goal) MayEnd() bool { return g.isJob() || (g.Group == "" && g.Kind == "Pod") }

func (g Goal) isJob() bool { return g.Group == batchv1.GroupName && g.Kind == "Job" }

// shortfall is how an object falls short of its goal. The zero value is none.
type shortfall struct {
	// verdict completes a sentence about the object, and why is in the cluster's words.
	verdict, why string
	// isFinal says that waiting cannot help.
	isFinal bool
}

func (g Goal) judge(live *unstructured.Unstructured) shortfall {
	switch {
	case live == nil && g.MayBeAbsent:
		return shortfall{}
	case live == nil:
		return shortfall{verdict: "is missing"}
	case g.IsCheck && g.isJob():
		return judgeJob(live)
	case g.IsCheck && g.MayEnd():
		return judgePod(live)
	}
	return byKstatus(live)
}

func byKstatus(live *unstructured.Unstructured) shortfall {
	result, err := status.Compute(live)
	switch {
	case err != nil:
		return shortfall{verdict: "has a status that cannot be read", why: err.Error()}
	case result.Status == status.CurrentStatus:
		return shortfall{}
	case result.Status == status.FailedStatus:
		return shortfall{verdict: "has failed", why: result.Message, isFinal: true}
	}
	return shortfall{verdict: "is not ready", why: result.Message}
}

// judgeJob goes by the conditions alone, since a Job whose time to live is over is also being deleted.
func judgeJob(live *unstructured.Unstructured) shortfall {
	var job batchv1.Job
	if runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &job) == nil {
		for _, condition := range job.Status.Conditions {
			switch {
			case condition.Status != corev1.ConditionTrue:
			case condition.Type == batchv1.JobComplete:
				return shortfall{}
			case condition.Type == batchv1.JobFailed:
				return shortfall{verdict: "has failed", why: condition.Message, isFinal: true}
			}
		}
	}
	return shortfall{verdict: "has not finished"}
}

func judgePod(live *unstructured.Unstructured) shortfall {
	var pod corev1.Pod
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &pod)
	usual := byKstatus(live)
	switch {
	case err != nil, usual.isFinal:
	case pod.Status.Phase == corev1.PodSucceeded:
		return shortfall{}
	case pod.Status.Phase == corev1.PodFailed:
		return shortfall{verdict: "has failed", why: pod.Status.Message, isFinal: true}
	case usual == shortfall{} && runsToCompletion(pod.Spec):
		return shortfall{verdict: "has not finished, and has no port or readiness probe that would mark it as a server"}
	}
	return usual
}

func runsToCompletion(spec corev1.PodSpec) bool {
	serves := func(c corev1.Container) bool { return c.ReadinessProbe != nil || len(c.Ports) > 0 }
	mayEnd := spec.RestartPolicy == corev1.RestartPolicyNever || spec.RestartPolicy == corev1.RestartPolicyOnFailure
	return mayEnd && !slices.ContainsFunc(spec.Containers, serves)
}

func (g Goal) sentence(s shortfall) string {
	text := g.String() + " " + s.verdict
	if why := strings.TrimRight(strings.TrimSpace(s.why), "."); why != "" {
		text += " (" + why + ")"
	}
	switch {
	case s.isFinal && g.MayEnd():
		text += ". It does not run twice: correct the cause, and if it is still there, " + g.command("delete")
	case s.verdict == "is missing" && g.isJob():
		text += ". If it was removed after an earlier run, deploy with force: true to run it again"
	case s.why == "" && s.verdict != "is missing":
		text += ". See " + g.command("describe")
	}
	return text + "."
}

func (g Goal) command(verb string) string {
	words := []string{"kubectl", verb, strings.ToLower(g.Kind), g.Name}
	if g.Namespace != "" {
		words = append(words, "--namespace="+g.Namespace)
	}
	return "`" + strings.Join(words, " ") + "`"
}
