package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// zarf's agent marks what it has rewritten with this label, and leaves alone a Pod that has it.
const (
	agentLabel   = "zarf-agent"
	agentPatched = "patched"
)

// agentFields holds what zarf's agent rewrites in each kind.
var agentFields = map[string][]string{
	"Pod": {
		"/spec/containers/*/image", "/spec/initContainers/*/image", "/spec/ephemeralContainers/*/image",
		"/spec/volumes/*/image/reference", "/spec/imagePullSecrets",
	},
	"Secret": {
		"/data/url", "/data/username", "/data/password", "/data/insecureOCIForceHttp",
		"/data/tlsClientCertData", "/data/tlsClientCertKey",
	},

	"GitRepository.source.toolkit.fluxcd.io": {"/spec/url", "/spec/secretRef"},
	"HelmRepository.source.toolkit.fluxcd.io": {
		"/spec/url", "/spec/secretRef", "/spec/certSecretRef", "/spec/insecure",
	},
	ociRepository: {
		"/spec/url", "/spec/secretRef", "/spec/certSecretRef", "/spec/insecure", "/spec/ref/tag",
	},
	"Application.argoproj.io":    {"/spec/source/repoURL", "/spec/sources/*/repoURL"},
	"ApplicationSet.argoproj.io": {"/spec/generators/*/git/repoURL"},
	"AppProject.argoproj.io":     {"/spec/sourceRepos/*"},
}

const ociRepository = "OCIRepository.source.toolkit.fluxcd.io"

func isPatched(object *unstructured.Unstructured) bool {
	return object != nil && object.GetLabels()[agentLabel] == agentPatched
}

// patchedByAgent reports whether the live object bears the agent's mark, and not a copy of it from the package.
func (t target) patchedByAgent(live *unstructured.Unstructured) bool {
	return agentFields[groupKind(t.ref)] != nil && isPatched(live) && !isPatched(t.manifest)
}

func withAgentLabel(object *unstructured.Unstructured, value string) *unstructured.Unstructured {
	object = object.DeepCopy()
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{agentLabel: value}))
	return object
}

// dryRunWithAgent blanks the agent's mark in the dry run.
// The agent then does its work again, and the mark's return shows that it did.
func (t target) dryRunWithAgent(ctx context.Context, live *unstructured.Unstructured, patch patcher) (outcome, error) {
	if !t.patchedByAgent(live) {
		return t.dryRun(ctx, live, t.desired(), patch)
	}
	result, err := t.dryRun(ctx, live, withAgentLabel(t.desired(), ""), patch)
	if err == nil && !isPatched(result.after) {
		result.agentSilent, result.after = true, withAgentLabel(result.after, agentPatched)
		result.paths = slices.DeleteFunc(result.paths, func(pointer string) bool {
			return pointer == below("/metadata/labels", agentLabel)
		})
	}
	return result, err
}

// refuseBrokenRewrites refuses an update that the server would accept, but that would leave the
// object unable to reach zarf's servers.
func (r *Report) refuseBrokenRewrites(ctx context.Context, t target, result outcome) error {
	broken, err := t.misrewritten(ctx, result)
	cause := "the agent gets them wrong on an update"
	switch {
	case result.agentSilent:
		broken = t.undoneRewrites(result)
		cause = "the agent no longer acts on this object"
	case groupKind(t.ref) == "Pod" && !t.release.ServerSide && t.patchedByAgent(result.before):
		// PreparePods cannot help a client-side patch, so the agent will skip it.
		result.after, result.paths = estimate(result.before, t.desired())
		broken = t.undoneRewrites(result)
		cause = "the agent skips a Pod that Helm patches on the client side"
	}
	if len(broken) > 0 {
		r.refuse("the deploy would break %s: zarf's agent rewrote %s, and %s. "+
			"Delete it first, so that the deploy creates it anew as a first install would.",
			t.ref, strings.Join(broken, ", "), cause)
	}
	return err
}

// undoneRewrites lists the fields that an update would point away from zarf's servers, though the
// package has not opted out of the agent.
func (t target) undoneRewrites(result outcome) []string {
	if slices.Contains([]string{"ignore", "skip"}, t.manifest.GetLabels()[cluster.AgentLabel]) {
		return nil
	}
	host := func(object *unstructured.Unstructured, pointer string) string {
		address := fmt.Sprint(valueAt(object.Object, pointer))
		if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
			address = rest
		}
		name, _, _ := strings.Cut(address, "/")
		return name
	}
	return slices.DeleteFunc(slices.Clone(result.paths), func(pointer string) bool {
		return !anyCovers(agentFields[groupKind(t.ref)], pointer) ||
			host(result.before, pointer) == host(result.after, pointer)
	})
}

// misrewritten lists the fields that an update would leave otherwise than a first install. That befalls an
// OCIRepository when an update sends only one of its URL and its tag, since the agent derives each from both.
func (t target) misrewritten(ctx context.Context, result outcome) ([]string, error) {
	if groupKind(t.ref) != ociRepository || !t.patchedByAgent(result.before) || result.agentSilent {
		return nil, nil
	}
	object := t.desired()
	object.SetName("")
	object.SetGenerateName("preview-")
	fresh, err := t.resource.Create(ctx, object, metav1.CreateOptions{DryRun: dryRunAll, FieldManager: fieldManager})
	if kube.Denied(err) || refusalIn(err) != nil {
		return nil, nil //nolint:nilerr // With no first install to compare with, nothing is known to be wrong.
	} else if err != nil {
		return nil, fmt.Errorf("dry run of %s: %w", t.ref, err)
	}
	return slices.DeleteFunc(differences(result.after.Object["spec"], fresh.Object["spec"], "/spec"),
		func(pointer string) bool {
			return pointer != "/spec/url" && pointer != "/spec/ref/tag"
		}), nil
}
