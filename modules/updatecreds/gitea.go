package updatecreds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const restartTime = 15 * time.Minute

// holdsOtherPassword says that the server's next start would set another password than this one.
func holdsOtherPassword(release *kube.Release, password string) bool {
	held := gitea.AdminPassword(release)
	return held != "" &&
		(held != password || slices.ContainsFunc(release.Objects, func(object *unstructured.Unstructured) bool {
			return withPassword(object, held, password) != nil
		}))
}

// rewriteGitRelease puts the new password in the git server's release, which zarf does not: the server's next start
// would bring the old one back. Helm cannot upgrade it without the package, as it stores no subcharts.
func (u *update) rewriteGitRelease(ctx context.Context, release *kube.Release, password string) error {
	if !holdsOtherPassword(release, password) {
		return u.awaitRollout(ctx, release)
	}
	giveUp := func(cause any) error {
		return fmt.Errorf("the Helm %s still holds the old password of the git server's administrator, "+
			"which its next start may restore (%v); "+
			"run zarf_init with the component git-server", release, cause)
	}
	if release.Status != kube.StatusDeployed {
		return giveUp("it is " + release.Status)
	}
	u.task.Progress.Step("updating the git server's release")
	for i, object := range release.Objects {
		edited := withPassword(object, gitea.AdminPassword(release), password)
		if edited == nil {
			continue
		}
		if err := u.updateAsHelm(ctx, release, object, edited); apierrors.IsConflict(err) {
			return giveUp(err)
		} else if err != nil {
			return fmt.Errorf("updating %s: %w", kube.GuessRef(object, release.Namespace), err)
		}
		release.Objects[i] = edited
	}
	if err := u.addRevision(ctx, release, password); err != nil {
		return err
	}
	return u.awaitRollout(ctx, release)
}

// updateAsHelm keeps to the release's way of writing.
// One from Helm 3 is patched, and an apply would conflict with those patches.
func (u *update) updateAsHelm(
	ctx context.Context, release *kube.Release, stored, edited *unstructured.Unstructured,
) error {
	ref, resource, err := u.client.Locate(stored, release.Namespace)
	if err != nil {
		return err
	}
	if !release.ServerSide {
		patch, patchType, err := patchBetween(stored, edited)
		if err == nil {
			_, err = resource.Patch(ctx, ref.Name, patchType, patch, metav1.PatchOptions{
				FieldManager: cluster.FieldManagerName,
			})
		}
		return err
	}
	marked := release.FullName().Mark(edited.DeepCopy())
	marked.SetNamespace(ref.Namespace)
	_, err = resource.Apply(ctx, ref.Name, marked, metav1.ApplyOptions{FieldManager: cluster.FieldManagerName})
	return err
}

func patchBetween(stored, edited *unstructured.Unstructured) ([]byte, types.PatchType, error) {
	before, beforeErr := stored.MarshalJSON()
	after, afterErr := edited.MarshalJSON()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, "", err
	}
	if builtIn, err := scheme.Scheme.New(stored.GroupVersionKind()); err == nil {
		patch, err := strategicpatch.CreateTwoWayMergePatch(before, after, builtIn)
		return patch, types.StrategicMergePatchType, err
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(before, after, before)
	return patch, types.MergePatchType, err
}

func (u *update) addRevision(ctx context.Context, release *kube.Release, password string) error {
	manifest, err := kube.Manifest(release.Objects)
	if err != nil {
		return err
	}
	if err := gitea.SetAdminPassword(release, password); err != nil {
		return err
	}
	err = u.client.CopyRevision(ctx, release, func(next *releasev1.Release) {
		next.Manifest = manifest
		next.Config = release.Config
		next.Info.LastDeployed = time.Now()
		next.SetStatus(common.StatusDeployed, "Administrator's password changed by zarf_update_creds")
	})
	if err != nil {
		return err
	}
	return u.client.MarkSuperseded(ctx, release)
}

// awaitRollout waits for the restart that a password in the pod's own template causes.
func (u *update) awaitRollout(ctx context.Context, release *kube.Release) error {
	for _, object := range release.Objects {
		if kind := object.GetKind(); kind != "Deployment" && kind != "StatefulSet" {
			continue
		}
		ref, resource, err := u.client.Locate(object, release.Namespace)
		if err != nil {
			return err
		}
		err = wait.PollUntilContextTimeout(ctx, time.Second,
			restartTime, true, func(ctx context.Context) (bool, error) {
				live, err := resource.Get(ctx, ref.Name, metav1.GetOptions{})
				if err != nil {
					return false, err
				}
				health, err := status.Compute(live)
				return err == nil && health.Status == status.CurrentStatus, err
			})
		if err != nil {
			return fmt.Errorf("waiting for %s to be ready: %w", ref, err)
		}
	}
	return nil
}
