package updatecreds

import (
	"context"
	"fmt"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

const (
	giteaRelease = "zarf-gitea"
	restartTime  = 15 * time.Minute
)

var adminPasswordPath = []string{"gitea", "admin", "password"}

func adminPasswordIn(release *kube.Release) string {
	password, _, _ := unstructured.NestedString(release.Config, adminPasswordPath...)
	return password
}

// rewriteGitRelease puts the new password in the git server's release, which zarf does not: the server's next start would
// bring the old one back. Helm cannot upgrade it without the package, as it stores no subcharts.
func (u *update) rewriteGitRelease(ctx context.Context, release *kube.Release, password string) error {
	old := adminPasswordIn(release)
	if old == "" || old == password {
		return u.awaitRollout(ctx, release)
	}
	giveUp := func(cause any) error {
		return fmt.Errorf("the Helm %s still holds the old password of the git server's administrator, which its next start may restore (%v); "+
			"run zarf_init with the component git-server", release, cause)
	}
	if release.Status != kube.StatusDeployed {
		return giveUp("it is " + release.Status)
	}
	u.task.Progress.Step("updating the git server's release")
	for _, object := range release.Objects {
		if replacePassword(object.Object, old, password) {
			if err := u.applyAsHelm(ctx, release, object); apierrors.IsConflict(err) {
				return giveUp(err)
			} else if err != nil {
				return fmt.Errorf("updating %s: %w", kube.GuessRef(object, release.Namespace), err)
			}
		}
	}
	if err := u.addRevision(ctx, release, password); err != nil {
		return err
	}
	return u.awaitRollout(ctx, release)
}

func (u *update) applyAsHelm(ctx context.Context, release *kube.Release, object *unstructured.Unstructured) error {
	ref, resource, err := u.client.Locate(object, release.Namespace)
	if err != nil {
		return err
	}
	marked := release.Mark(object.DeepCopy())
	marked.SetNamespace(ref.Namespace)
	_, err = resource.Apply(ctx, ref.Name, marked, metav1.ApplyOptions{FieldManager: cluster.FieldManagerName})
	return err
}

func (u *update) addRevision(ctx context.Context, release *kube.Release, password string) error {
	manifest, err := kube.Manifest(release.Objects)
	if err != nil {
		return err
	}
	if err := unstructured.SetNestedField(release.Config, password, adminPasswordPath...); err != nil {
		return err
	}
	err = u.client.CopyRevision(ctx, release, func(next *releasev1.Release) {
		next.Manifest, next.Config, next.Info.LastDeployed = manifest, release.Config, time.Now()
		next.SetStatus(common.StatusDeployed, "Administrator's password changed by zarf_update_creds")
	})
	if err != nil {
		return err
	}
	return u.client.EditRevision(ctx, release, func(previous *releasev1.Release) { previous.Info.Status = common.StatusSuperseded })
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
		err = wait.PollUntilContextTimeout(ctx, time.Second, restartTime, true, func(ctx context.Context) (bool, error) {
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
