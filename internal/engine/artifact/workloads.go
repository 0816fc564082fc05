package artifact

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// PlainTagsInUse is Images for the plain tags that objects name with the registry's address,
// which the agent does not rewrite.
func (c *Checker) PlainTagsInUse(
	ctx context.Context, p *source.Package, component v1alpha1.ZarfComponent, releases ...*kube.Release,
) ([]Finding, error) {
	address := c.target.Registry.Address
	var mentions []string
	for _, release := range releases {
		for _, object := range slices.Concat(release.Objects, release.Hooks) {
			mentions = append(mentions, textsWith(object.Object, address+"/")...)
		}
	}
	component.Images = namedPlainly(address, component.GetImages(), mentions)
	component.ImageArchives = nil
	return c.Images(ctx, p, component, PlainTag)
}

func textsWith(value any, part string) (found []string) {
	switch value := value.(type) {
	case string:
		if strings.Contains(value, part) {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			found = append(found, textsWith(item, part)...)
		}
	case map[string]any:
		for _, item := range value {
			found = append(found, textsWith(item, part)...)
		}
	}
	return found
}

// namedPlainly also counts a repository that stands alone, since a custom resource often has the tag in another field.
func namedPlainly(address string, images, mentions []string) []string {
	return slices.DeleteFunc(slices.Clone(images), func(name string) bool {
		image, err := transform.ParseImageRef(name)
		repository := address + "/" + image.Path
		return err != nil || image.Digest != "" || !slices.ContainsFunc(mentions, func(text string) bool {
			return strings.HasSuffix(text, repository) || strings.Contains(text, repository+":"+image.Tag)
		})
	})
}

// Unpackaged is an image that a workload needs from the registry, and that neither the package nor the registry has.
type Unpackaged struct {
	Image    string
	Workload kube.Ref
	// Idle says that the workload would start no pod now.
	Idle bool
}

// Describe says what a differential package lacks, and the cure.
func (u Unpackaged) Describe(baseVersion string) string {
	return fmt.Sprintf("%s needs the image %s, which the registry does not have, "+
		"and which this differential package leaves to its base, version %s. "+
		"Push that version's images with zarf_package_mirror_resources, or deploy a full package",
		u.Workload, u.Image, baseVersion)
}

// BaseImages finds the images that a differential package leaves to its base, and that the registry lacks. Only the
// workloads tell which those are: the package does not list them.
func (c *Checker) BaseImages(ctx context.Context, p *source.Package, releases ...*kube.Release) ([]Unpackaged, error) {
	if !p.Definition.Build.Differential {
		return nil, nil
	}
	packaged := map[string]bool{}
	for _, component := range p.Definition.Components {
		for _, name := range component.GetImages() {
			unique, _ := transform.ImageTransformHost(c.target.Registry.Address, name)
			plain, _ := transform.ImageTransformHostWithoutChecksum(c.target.Registry.Address, name)
			packaged[unique], packaged[plain] = true, true
		}
	}
	var missing []Unpackaged
	for _, need := range podImages(releases) {
		pulled, err := transform.ImageTransformHost(c.target.Registry.Address, need.Image)
		if err != nil || packaged[pulled] || (pulled != need.Image && c.agentIgnores(ctx, need.Workload.Namespace)) {
			continue
		}
		r, err := c.connectRegistry(ctx)
		if err != nil {
			return nil, err
		}
		if have, err := r.digestOf(ctx, strings.Replace(pulled, r.address, r.endpoint, 1)); err != nil {
			return nil, err
		} else if have == "" {
			missing = append(missing, need)
		}
	}
	return missing, nil
}

// RunAny reports whether a workload of the releases runs one of these images.
func RunAny(releases []*kube.Release, images []string) bool {
	return slices.ContainsFunc(podImages(releases), func(need Unpackaged) bool {
		return slices.ContainsFunc(images, func(image string) bool { return fullName(image) == fullName(need.Image) })
	})
}

func fullName(image string) string {
	parsed, err := transform.ParseImageRef(image)
	if err != nil {
		return image
	}
	return parsed.Reference
}

func (c *Checker) agentIgnores(ctx context.Context, namespace string) bool {
	found, err := c.target.Cluster.Clientset.CoreV1().Namespaces().Get(ctx, namespace, metav1.GetOptions{})
	return err == nil && optsOut(found.Labels)
}

func optsOut(labels map[string]string) bool {
	return labels[cluster.AgentLabel] == "ignore" || labels[cluster.AgentLabel] == "skip"
}

// podPaths says where each kind of workload has its pod.
var podPaths = map[string][]string{
	"Pod": {}, "CronJob": {"spec", "jobTemplate", "spec", "template"},
	"Deployment": {"spec", "template"}, "StatefulSet": {"spec", "template"}, "DaemonSet": {"spec", "template"},
	"ReplicaSet": {"spec", "template"}, "ReplicationController": {"spec", "template"}, "Job": {"spec", "template"},
}

// podImages leaves out the pods that opt out of the agent, and Helm's tests, which zarf never runs.
func podImages(releases []*kube.Release) (needs []Unpackaged) {
	for _, release := range releases {
		for _, object := range slices.Concat(release.Objects, release.Hooks) {
			path, isWorkload := podPaths[object.GetKind()]
			field, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
			pod, _ := field.(map[string]any)
			hook := object.GetAnnotations()["helm.sh/hook"]
			if !isWorkload || optsOut((&unstructured.Unstructured{Object: pod}).GetLabels()) ||
				strings.HasPrefix(hook, "test") {
				continue
			}
			replicas, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "replicas")
			need := Unpackaged{
				Workload: kube.GuessRef(object, release.Namespace),
				Idle:     object.GetKind() == "CronJob" || fmt.Sprint(replicas) == "0" || hook != "",
			}
			for _, list := range []string{"initContainers", "containers"} {
				field, _, _ := unstructured.NestedFieldNoCopy(pod, "spec", list)
				containers, _ := field.([]any)
				for _, container := range containers {
					fields, _ := container.(map[string]any)
					need.Image, _ = fields["image"].(string)
					if !slices.Contains(needs, need) {
						needs = append(needs, need)
					}
				}
			}
		}
	}
	return needs
}
