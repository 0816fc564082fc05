// Package inventory lists the images that a cluster runs, and finds some of them by name or by what they hold.
// It only reads. zarf_image_info returns one, and the audit takes one of each cluster.
package inventory

import (
	"context"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/sbom"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Image is one image under one name.
type Image struct {
	Reference string     `json:"reference" doc:"Its full name as its package or workload gives it, before zarf's agent has rewritten it."`
	Digest    string     `json:"digest" result:"verbatim" doc:"The digest that a node reports, or with no pod, the one that a pod would get. Empty if that is not known."`
	Packages  []string   `json:"packages" result:"verbatim" doc:"The names of the packages that brought it. Empty if none did."`
	Running   bool       `json:"running" doc:"Whether a pod that uses it is running now."`
	Workloads []Workload `json:"workloads" doc:"What uses it."`
	SBOMs     []string   `json:"sboms" doc:"The packages and files whose SBOMs describe it."`
	Status    Status     `json:"status" result:"verbatim" doc:"With find: found, clean or unknown. With sboms alone: described or unknown. Otherwise empty."`
	Reason    string     `json:"reason" doc:"Why its status is unknown, and the cure."`
	Matches   []Match    `json:"matches" doc:"What was found."`
}

// Workload is the topmost controller of some pods, or a pod that has none.
type Workload struct {
	Kind       string   `json:"kind" result:"verbatim" doc:"Its kind, such as Deployment, CronJob or Pod."`
	Namespace  string   `json:"namespace" doc:"Its namespace."`
	Name       string   `json:"name" doc:"Its name."`
	Containers []string `json:"containers" doc:"The containers and volumes that use the image."`
	Pods       int      `json:"pods" doc:"How many of its pods run with the image now."`
}

// String reads as "Deployment shop/web".
func (w Workload) String() string { return fmt.Sprintf("%s %s/%s", w.Kind, w.Namespace, w.Name) }

// Match is an answer to one item of find.
type Match struct {
	Find    string   `json:"find" result:"verbatim" doc:"The item of find."`
	Name    string   `json:"name" doc:"The library's name. Empty for an image pattern, as are the next three."`
	Version string   `json:"version" doc:"Its version."`
	PURL    string   `json:"purl" doc:"Its package URL."`
	Paths   []string `json:"paths" doc:"Where it is in the image."`
}

// Request says how much to find out.
type Request struct {
	Find Questions
	// AddSBOMs, if set, fills the catalog.
	AddSBOMs func(*sbom.Catalog) error
	// AskRegistry has the registry asked for digests that nothing else tells. It always is for AddSBOMs.
	AskRegistry bool
	// Options gives the registry's settings for TLS.
	Options source.Options
}

// Inventory is what a cluster has.
type Inventory struct {
	Images   []Image
	Packages []Package
}

// Package is one that zarf has a record of.
type Package struct {
	Name      string `json:"name" result:"verbatim" doc:"Its name."`
	Namespace string `json:"namespace" result:"verbatim" doc:"The namespace that overrides its own, or empty."`
	Version   string `json:"version" result:"verbatim" doc:"Its version."`
}

// Take fails if it cannot read all of the cluster's workloads and zarf's records.
func Take(ctx context.Context, task *module.Task, client *kube.Client, request Request) (Inventory, error) {
	seen, err := observe(ctx, task, client)
	if err != nil {
		return Inventory{}, fmt.Errorf("cannot list the images: %w", kube.Explain(err))
	}
	uses, catalog := seen.uses(), sbom.NewCatalog(request.Find.libraries()...)
	var registryErr error
	if request.AskRegistry || request.AddSBOMs != nil {
		registryErr = seen.askRegistry(ctx, task, client, request, uses, catalog)
	}
	images := seen.group(uses)
	if request.AddSBOMs != nil {
		for _, image := range images {
			catalog.Want(image.digests...)
		}
		if err := request.AddSBOMs(catalog); err != nil {
			return Inventory{}, err
		}
	}
	taken := Inventory{Packages: seen.deployed}
	for _, image := range images {
		image.judge(request, catalog.Describe(image.digests...), seen.address)
		if registryErr != nil && image.isInRegistry && (image.Digest == "" || image.Status == Unknown) {
			task.Warn("some images' digests or SBOMs are not known, as the registry did not tell: %v", registryErr)
		}
		taken.Images = append(taken.Images, image.Image)
	}
	return taken, context.Cause(ctx)
}
