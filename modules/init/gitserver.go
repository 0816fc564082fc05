package zarfinit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
)

// Before its chart, git-server runs an action that looks for the claim which one variable names. It sets another to say
// whether the chart must create that claim, and marks a claim that exists as the release's.
const (
	claimAction         = "internal update-gitea-pvc"
	claimNameVariable   = "GIT_SERVER_EXISTING_PVC"
	createClaimVariable = "GIT_SERVER_CREATE_PVC"
)

// gitFacts is what the cluster says of zarf's own git server.
type gitFacts struct {
	// absent says that zarf's state names the server, and that it is not deployed.
	absent bool
	// claimName is empty unless the task selects a git-server that runs zarf's action.
	// claim is nil if there is none of that name.
	claimName string
	claim     *corev1.PersistentVolumeClaim
	// claimAtRisk says that the release made the claim and would delete it, as the next deploy
	// leaves it out of the chart.
	claimAtRisk bool
}

func (r *request) observeGit(
	ctx context.Context, cluster extension.Cluster, selected []v1alpha1.ZarfComponent,
) (facts gitFacts, err error) {
	if facts.claimName = r.claimName(selected); facts.claimName != "" && cluster.Client != nil {
		claim, err := cluster.Client.Typed.CoreV1().PersistentVolumeClaims(state.ZarfNamespaceName).
			Get(ctx, facts.claimName, metav1.GetOptions{})
		if err == nil {
			facts.claim = claim
		} else if !apierrors.IsNotFound(err) {
			return facts, fmt.Errorf("reading the git server's volume claim, which %s names: %w",
				claimNameVariable, err)
		}
	}
	unprotected := facts.claim != nil && !kube.HasKeepPolicy(facts.claim)
	if cluster.Client == nil || cluster.State == nil || !cluster.State.GitServer.IsInternal() ||
		(!unprotected && r.given.GitURL+r.given.gitLogin() == "") {
		return facts, nil
	}
	release, err := gitea.LastRelease(ctx, cluster.Client)
	facts.absent = release == nil
	facts.claimAtRisk = unprotected && release != nil &&
		slices.ContainsFunc(release.Objects, func(object *unstructured.Unstructured) bool {
			return object.GetKind() == "PersistentVolumeClaim" && object.GetName() == facts.claimName
		})
	return facts, err
}

func (r *request) claimName(selected []v1alpha1.ZarfComponent) string {
	runsAction := func(component v1alpha1.ZarfComponent) bool {
		return component.Name == gitServer &&
			slices.ContainsFunc(component.Actions.OnDeploy.Before, func(action v1alpha1.ZarfComponentAction) bool {
				return strings.HasSuffix(strings.TrimSpace(action.Cmd), claimAction)
			})
	}
	if !slices.ContainsFunc(selected, runsAction) {
		return ""
	}
	if name, given := r.given.SetVariables[claimNameVariable]; given {
		return name
	}
	for _, variable := range r.pkg.Definition.Variables {
		if variable.Name == claimNameVariable {
			return variable.Default
		}
	}
	return ""
}

// holdsAccounts says that a git server has run on the claim, so that its database has users already.
func (f gitFacts) holdsAccounts() bool {
	return f.claim != nil && f.claim.Annotations[kube.ReleaseNameAnnotation] == gitea.ReleaseName
}

func (f gitFacts) constraint(git state.GitServerInfo) extension.Constraint {
	// A release may date from before its claim, so either answer can be adopted.
	constraint := extension.Constraint{
		ActionOutputs: []map[string]string{{createClaimVariable: "true"}, {createClaimVariable: "false"}},
	}
	if f.claimName != "" {
		constraint.NextOutputs = map[string]string{createClaimVariable: strconv.FormatBool(f.claim == nil)}
	}
	if !gitea.FitsInit(git.PushPassword) {
		constraint.RenderHint = errUnfitPassword
	}
	return constraint
}

// checkClaim refuses a deploy of git-server that would delete its repositories.
func (f gitFacts) checkClaim() error {
	if !f.claimAtRisk {
		return nil
	}
	return fmt.Errorf(
		"%s leaves a volume claim that exists out of its chart, so Helm would delete %s and every repository in it. "+
			"First run `kubectl annotate persistentvolumeclaim %[2]s --namespace=zarf %s=%s`",
		gitServer, f.claimName, kube.ResourcePolicyAnnotation, kube.KeepPolicy)
}

// markClaim does the action's marking for a claim that has no labels or no annotations, on which the action crashes.
func markClaim(ctx context.Context, client *kube.Client, claim *corev1.PersistentVolumeClaim) error {
	if claim == nil || (len(claim.Labels) > 0 && len(claim.Annotations) > 0) {
		return nil
	}
	patch := fmt.Appendf(nil,
		`{"metadata": {"labels": {%q: "Helm"}, "annotations": {"meta.helm.sh/release-namespace": %q}}}`,
		state.ZarfManagedByLabel, claim.Namespace)
	_, err := client.Typed.CoreV1().PersistentVolumeClaims(claim.Namespace).
		Patch(ctx, claim.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	if err != nil {
		return fmt.Errorf("labelling the git server's volume claim %s: %w", claim.Name, err)
	}
	return nil
}

var errUnfitPassword = errors.New(
	"the git server's push password holds " + gitea.UnfitText + ", which the component git-server would alter, " +
		"locking zarf out of its own server. Deploy it with another, " +
		"and set this one afterwards with zarf_update_creds: " +
		"on a new server leave out git_push_password, " +
		"and on one that runs first give zarf_update_creds a plain git_push_password")

// checkGitPassword refuses a deploy of git-server that would give the server another password than zarf's state holds.
func checkGitPassword(password string, rendered []*kube.Release) error {
	if gitea.FitsInit(password) {
		return nil
	}
	isServer := func(release *kube.Release) bool {
		return release.Name == gitea.ReleaseName || gitea.AdminPassword(release) != ""
	}
	at := slices.IndexFunc(rendered, isServer)
	if at < 0 { // It could not be rendered.
		return errUnfitPassword
	}
	if held := gitea.AdminPassword(rendered[at]); held != "" && held != password {
		return errUnfitPassword
	}
	for _, container := range containersOf(rendered[at], "initContainers", "containers") {
		variables, _ := container["env"].([]any)
		for _, variable := range variables {
			fields, _ := variable.(map[string]any)
			if value, isText := fields["value"].(string); isText &&
				fields["name"] == gitea.PasswordVariable && value != gitea.EnvValue(password) {
				return errUnfitPassword
			}
		}
	}
	return nil
}
