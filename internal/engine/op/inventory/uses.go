package inventory

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/workloads"
)

// use is one container of one pod or template.
type use struct {
	owner     owner
	container string
	// runningPod names the pod, if it is one that runs.
	runningPod string
	// deployedBy is the package whose label the pod has.
	deployedBy string
	// original is the image as its author named it, and pulled as a node asks for it.
	original transform.Image
	pulled   string
	// reported is the node's digest. isExact says that it is of the very name that was pulled.
	reported string
	isExact  bool
	// expected is the digest that a new pod would get.
	expected string
}

type owner struct{ kind, namespace, name string }

var digestAtEnd = regexp.MustCompile(`sha(256|512):[0-9a-f]+$`)

func (f *facts) uses() (all []*use) {
	byUID := map[types.UID]workloads.Workload{}
	for _, workload := range f.workloads {
		byUID[workload.UID] = workload
	}
	for _, workload := range f.workloads {
		top, templates := controllersOf(workload, byUID)
		for _, container := range workload.Containers {
			if container.Image == "" {
				continue
			}
			u := &use{
				owner: top, container: container.Name, deployedBy: workload.Labels[cluster.PackageLabel],
				pulled: container.Image, reported: digestAtEnd.FindString(container.ImageID),
			}
			if workload.Phase == corev1.PodRunning {
				u.runningPod = workload.Name
			}
			if workload.Kind != "Pod" && f.agentRewrites(workload) {
				u.pulled = cmp.Or(f.rewritten(container.Image), container.Image)
			}
			host, _, _ := strings.Cut(parse(u.pulled).Reference, "/")
			u.isExact = strings.HasPrefix(strings.TrimPrefix(container.ImageID, "docker-pullable://"), host+"/")
			u.original = f.originalOf(container, u.reported, workload.Annotations, templates)
			u.expected = cmp.Or(u.original.Digest, f.pushedDigest(u))
			all = append(all, u)
		}
	}
	return all
}

// controllersOf follows a workload's controllers to the top, and returns the images of their templates too.
func controllersOf(workload workloads.Workload, byUID map[types.UID]workloads.Workload) (top owner, images []string) {
	top = owner{workload.Kind, workload.Namespace, workload.Name}
	// Kubernetes does not forbid a circle of owners. A static pod's controller is its node.
	for range 4 {
		controller := workload.Controller
		if controller == nil || controller.Kind == "Node" {
			break
		}
		top.kind, top.name = controller.Kind, controller.Name
		workload = byUID[controller.UID]
		images = append(images, workloads.Images(workload)...)
	}
	return top, images
}

// agentRewrites says that the pods of a template will pull from zarf's registry.
func (f *facts) agentRewrites(workload workloads.Workload) bool {
	if f.address == "" || workload.Namespace == metav1.NamespaceSystem {
		return false
	}
	choice := cmp.Or(workload.Labels[cluster.AgentLabel], f.namespaces[workload.Namespace][cluster.AgentLabel])
	if f.state.AgentMutationPolicy == state.MutationPolicyLabeled {
		return choice == "mutate"
	}
	return choice != "ignore" && choice != "skip"
}

// rewritten is empty for what is no image's name.
func (f *facts) rewritten(name string) string {
	rewritten, _ := transform.ImageTransformHost(f.address, name)
	return rewritten
}

func (f *facts) isInRegistry(name string) bool {
	return f.address != "" && strings.HasPrefix(name, f.address+"/")
}

// parse keeps a name that is not valid as it is, since a workload may have one.
func parse(name string) transform.Image {
	image, err := transform.ParseImageRef(name)
	if err != nil {
		return transform.Image{Reference: name}
	}
	return image
}

const originalPrefix = "zarf.dev/original-"

// originalOf undoes the agent's rewriting. The agent notes the name in an annotation, but two long containers' names
// share one, an ephemeral container may get none, and an edit of the pod leaves it stale. So a name is believed only
// if the agent would make this image of it, and the templates and the packages are asked too.
func (f *facts) originalOf(
	container workloads.Container, digest string, annotations map[string]string, templates []string,
) transform.Image {
	image := parse(container.Image)
	names := []string{annotations[originalPrefix+"image-"+container.Name]}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if strings.HasPrefix(key, originalPrefix) {
			names = append(names, annotations[key])
		}
	}
	packaged := f.broughtAs(image)
	names = append(names, templates...)
	for _, known := range packaged {
		names = append(names, known.Reference)
	}
	for _, name := range names {
		if name != container.Image && f.becomes(parse(name), image) {
			return parse(name)
		}
	}
	// zarf's own pods name the registry themselves, with a plain tag, which two hosts' images may share.
	packaged = slices.DeleteFunc(packaged, func(known brought) bool {
		return !slices.Contains(known.Tags, image.Tag) || (digest != "" && known.Digest != "" && known.Digest != digest)
	})
	if len(packaged) > 0 {
		return parse(packaged[0].Reference)
	}
	return image
}

// becomes lets a tag's checksum stand for the registry's address, which may have changed since the pod started.
func (f *facts) becomes(original, image transform.Image) bool {
	if original.Digest != "" {
		return f.isInRegistry(image.Reference) && f.rewritten(original.Reference) == image.Reference
	}
	return original.Path != "" &&
		strings.HasSuffix(image.Reference, "/"+original.Path+":"+transform.CRCTag(original.Name, original.Tag))
}

// broughtAs lists what packages have in the repository of an image that is in zarf's registry, the current first.
func (f *facts) broughtAs(image transform.Image) (found []brought) {
	if !f.isInRegistry(image.Name) {
		return nil
	}
	for _, isCurrent := range []bool{true, false} {
		for _, known := range f.brought[strings.TrimPrefix(image.Name, f.address+"/")] {
			if known.isCurrent == isCurrent {
				found = append(found, known)
			}
		}
	}
	return found
}

// pushedDigest is empty unless the deployed packages agree on what the registry has under the name.
func (f *facts) pushedDigest(u *use) string {
	var digests []string
	for _, known := range f.brought[u.original.Path] {
		if known.isCurrent && known.Reference == u.original.Reference && !slices.Contains(digests, known.Digest) {
			digests = append(digests, known.Digest)
		}
	}
	if len(digests) != 1 || !f.isInRegistry(u.pulled) {
		return ""
	}
	return digests[0]
}
