package updatecreds

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/textfile"
)

const (
	giteaRelease = "zarf-gitea"
	loginTime    = time.Minute
	restartTime  = 15 * time.Minute
)

var adminPasswordPath = []string{"gitea", "admin", "password"}

func adminPasswordIn(release *kube.Release) string {
	password, _, _ := unstructured.NestedString(release.Config, adminPasswordPath...)
	return password
}

// checkGitLogins also finds the administrator's password if it is not the stored one: that of an unfinished update,
// or the release's, to which Gitea's chart resets it at each start.
func (u *update) checkGitLogins(ctx context.Context, s *situation) error {
	tunnel, err := u.client.Zarf.NewTunnel(state.ZarfNamespaceName, cluster.SvcResource, cluster.ZarfGitServerName, "", 0, cluster.ZarfGitServerPort)
	if err != nil {
		return err
	}
	defer tunnel.Close()
	if _, err := tunnel.Connect(ctx); err != nil {
		return fmt.Errorf("cannot reach zarf's git server; check that its pod is running, and that this user may port-forward: %w", err)
	}
	endpoint := tunnel.HTTPEndpoints()[0]
	candidates := []string{s.stored.PushPassword, adminPasswordIn(s.release), u.given.PushPassword}
	if s.unfinished != nil {
		candidates = append(candidates, s.unfinished.Login.PushPassword)
	}
	u.task.Secrets.Add(candidates...)
	if s.adminPassword, err = firstAccepted(ctx, endpoint, s.stored.PushUsername, candidates...); err != nil {
		return err
	} else if s.adminPassword == "" {
		return fmt.Errorf("zarf's git server refuses the stored password of %s, with which zarf makes every change; "+
			"give that user's real password in git_push_password", s.stored.PushUsername)
	}
	pullPassword, err := firstAccepted(ctx, endpoint, s.stored.PullUsername, s.stored.PullPassword)
	if s.adminPassword != s.stored.PushPassword {
		s.mismatches = append(s.mismatches, "the git server does not accept the stored password of "+s.stored.PushUsername)
	}
	if held := adminPasswordIn(s.release); held != "" && held != s.stored.PushPassword {
		s.mismatches = append(s.mismatches, "the git server's Helm release holds an old password of "+s.stored.PushUsername)
	}
	if pullPassword == "" {
		s.mismatches = append(s.mismatches, "the git server does not accept the stored password of "+s.stored.PullUsername)
	}
	return err
}

// firstAccepted returns nothing if the server refuses them all.
func firstAccepted(ctx context.Context, endpoint, user string, passwords ...string) (string, error) {
	client := &http.Client{Timeout: loginTime}
	tried := map[string]bool{"": true}
	for _, password := range passwords {
		if tried[password] {
			continue
		}
		tried[password] = true
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint+"/api/v1/user", nil)
		if err != nil {
			return "", err
		}
		request.SetBasicAuth(user, password)
		response, err := client.Do(request)
		if err == nil {
			err = response.Body.Close()
		}
		switch {
		case err != nil:
			// Not wrapped: this is no failure of the Kubernetes API's.
			return "", errors.New("zarf's git server does not answer; check that its pod is ready: " + err.Error())
		case response.StatusCode == http.StatusOK:
			return password, nil
		case response.StatusCode != http.StatusUnauthorized:
			return "", fmt.Errorf("zarf's git server answers the login of %s with %s; check its pod's log", user, response.Status)
		}
	}
	return "", nil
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
	var manifest strings.Builder
	for _, object := range release.Objects {
		if replacePassword(object.Object, old, password) {
			if err := u.applyAsHelm(ctx, release, object); apierrors.IsConflict(err) {
				return giveUp(err)
			} else if err != nil {
				return fmt.Errorf("updating %s: %w", kube.GuessRef(object, release.Namespace), err)
			}
		}
		text, err := textfile.Marshal(object.Object)
		if err != nil {
			return err
		}
		fmt.Fprintf(&manifest, "---\n%s", text)
	}
	if err := u.addRevision(release, manifest.String(), password); err != nil {
		return fmt.Errorf("storing the Helm %s: %w", release, err)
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

func (u *update) addRevision(release *kube.Release, manifest, password string) error {
	revisions := storage.Init(driver.NewSecrets(u.secrets()))
	var copies [2]*releasev1.Release
	for i := range copies {
		stored, err := revisions.Get(release.Name, release.Revision)
		if err != nil {
			return err
		}
		if copies[i], _ = stored.(*releasev1.Release); copies[i] == nil {
			return errors.New("it is in a format that this module cannot write")
		}
	}
	previous, next := copies[0], copies[1]
	next.Version, next.Manifest, next.Info.LastDeployed = previous.Version+1, manifest, time.Now()
	next.SetStatus(common.StatusDeployed, "Administrator's password changed by zarf_update_creds")
	previous.Info.Status = common.StatusSuperseded
	if err := unstructured.SetNestedField(next.Config, password, adminPasswordPath...); err != nil {
		return err
	}
	if err := revisions.Create(next); err != nil {
		return err
	}
	return revisions.Update(previous)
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
