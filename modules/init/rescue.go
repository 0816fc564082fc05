package zarfinit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/kubectl/pkg/util/podutils"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/modules/init/internal/workload"
)

// A registry whose node has lost its image cannot start, since it would pull that from itself. A rescue starts a copy
// of its pod from the injector, on the same volume and behind the same Service, and the real pod pulls from that.
// The Deployment is never changed, so no failure and no kill can leave it naming an injector that is gone.

const (
	rescuePod      = "zarf-registry-rescue"
	injectorTarget = "the injector's Pod, Service and ConfigMaps"
	// rescueLife ends the pod of a run that was killed, before it can outlive the registry's passwords.
	rescueLife   = 2 * time.Hour
	pollInterval = 500 * time.Millisecond
)

var rescueTargets = []string{injectorTarget, "Pod zarf/" + rescuePod}

type rescue struct {
	*request
	state    *state.State
	hasBegun bool
}

// begin returns once the rescue pod serves the registry's own images.
func (r *rescue) begin(ctx context.Context, client *kube.Client, stuck workload.Workload) error {
	_, _, hasSeed := seedComponents(r.pkg.Definition)
	if !hasSeed || len(r.seedImages()) == 0 {
		return fmt.Errorf("its pod cannot pull its own image, and this package has no %s and %s to start it with; "+
			"use an init package that has them", injector, seed)
	}
	r.hasBegun = true
	address, err := r.startInjector(ctx, client)
	if err != nil {
		return err
	}
	r.task.Progress.Step("starting the registry from the injector")
	pods := client.Typed.CoreV1().Pods(state.ZarfNamespaceName)
	pod := rescuerOf(stuck, address+"/"+sameRepository(r.seedImages(), withoutHost(stuck.Image())))
	if _, err := pods.Create(ctx, pod, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("creating the pod zarf/%s: %w", rescuePod, err)
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, r.patience(), true, func(ctx context.Context) (bool, error) {
		pod, err := pods.Get(ctx, rescuePod, metav1.GetOptions{})
		if err == nil && pod.Status.Phase == corev1.PodFailed {
			return false, errors.New(strings.TrimSpace("it ended. " + pod.Status.Message))
		}
		return err == nil && podutils.IsPodReady(pod), nil
	})
	if err != nil {
		return workload.Diagnosed(ctx, client, fmt.Errorf("the pod zarf/%s did not become ready: %w", rescuePod, err))
	}
	own := slices.DeleteFunc(slices.Clone(r.pkg.Definition.Components), func(c v1alpha1.ZarfComponent) bool {
		return c.Name != registry
	})
	return restock{request: r.request, registry: r.state.RegistryInfo, components: own}.Apply(ctx, client)
}

// startInjector returns the address at which nodes reach it.
func (r *rescue) startInjector(ctx context.Context, client *kube.Client) (string, error) {
	r.task.Progress.Step("starting the injector")
	dir, seeding, err := r.unpackSeed(ctx)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	metadata := r.pkg.Definition.Metadata
	_, port, err := client.Zarf.StartInjection(ctx, dir, filepath.Join(dir, layout.ImagesDir), seeding.GetImages(),
		metadata.Name, metadata.Architecture, cluster.ZarfInjectorOptions{
			InjectorNodePort: uint16(r.state.InjectorInfo.Port), RegistryNodePort: uint16(r.state.RegistryInfo.Port),
			IPFamily: r.state.IPFamily, Image: r.given.InjectorImage,
		})
	if err != nil {
		return "", workload.Diagnosed(ctx, client, fmt.Errorf("the injector did not start (%w). "+
			"It needs a node with no blocking taint and half a CPU free, and a running pod there whose image is not "+
			"from zarf's registry, or else an image that the node has in injector_image", err))
	}
	return state.LocalhostRegistryAddress(r.state.IPFamily, port), nil
}

// seedImages are named as the injector serves them, without a host.
func (r *request) seedImages() (images []string) {
	_, seeding, _ := seedComponents(r.pkg.Definition)
	for _, image := range seeding.GetImages() {
		if parsed, err := transform.ParseImageRef(image); err == nil {
			images = append(images, parsed.Path+parsed.TagOrDigest)
		}
	}
	return images
}

// sameRepository picks the registry's image, whose tag may be another release's. zarf's packages list it first.
func sameRepository(images []string, running string) string {
	repository, _, _ := strings.Cut(running, ":")
	at := slices.IndexFunc(images, func(image string) bool { return strings.HasPrefix(image, repository+":") })
	return images[max(0, at)]
}

// rescuerOf copies the Deployment's template. No ReplicaSet adopts the pod, since it lacks the template's hash.
func rescuerOf(stuck workload.Workload, image string) *corev1.Pod {
	template := stuck.Deployment.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Name = rescuePod
	// The volume is attached there. With no requests, the pod evicts nothing.
	pod.Spec.NodeName = stuck.Unpulled().Spec.NodeName
	pod.Spec.Containers[0].Resources = corev1.ResourceRequirements{}
	pod.Spec.Containers[0].Image = image
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	pod.Spec.ActiveDeadlineSeconds = ptr.To(int64(rescueLife.Seconds()))
	return pod
}

// end removes the pod last, since that is what tells the next run of a kill.
func (r *rescue) end(ctx context.Context, client *kube.Client) error {
	if !r.hasBegun {
		return nil
	}
	if err := client.Zarf.StopInjection(ctx); err != nil {
		return fmt.Errorf("removing the injector: %w", err)
	}
	pods := client.Typed.CoreV1().Pods(state.ZarfNamespaceName)
	err := pods.Delete(ctx, rescuePod, metav1.DeleteOptions{GracePeriodSeconds: ptr.To[int64](1)})
	if err == nil {
		err = wait.PollUntilContextTimeout(ctx, pollInterval, r.patience(), true,
			func(ctx context.Context) (bool, error) {
				_, err := pods.Get(ctx, rescuePod, metav1.GetOptions{})
				return false, err
			})
	}
	if !apierrors.IsNotFound(err) {
		return fmt.Errorf("removing the pod zarf/%s: %w; delete it, and run the task again", rescuePod, err)
	}
	r.hasBegun = false
	return nil
}

func endRescueStep(r *rescue) flow.Step {
	return flow.Step{Kind: flow.EndRescue, Component: registry, Targets: rescueTargets, Work: endRescue{r}}
}

type endRescue struct{ *rescue }

func (e endRescue) Apply(ctx context.Context, client *kube.Client) error { return e.end(ctx, client) }
