package audit

import (
	"cmp"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/base/distinct"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
)

// Inspection is what zarf_stack returns of a cluster under check_cluster.
type Inspection struct {
	Findings      checkup.Findings    `json:"findings" doc:"What zarf_health_info would find."`
	Images        []inventory.Image   `json:"images" doc:"Its images, as zarf_image_info returns them."`
	Unlisted      []inventory.Package `json:"unlisted" doc:"The deployed packages that the stack does not list."`
	Listed        []inventory.Package `json:"listed,omitempty" doc:"With positions, the deployed packages that it does list."`
	ImagesUnknown string              `json:"imagesUnknown" doc:"Why its images and packages could not be listed, or empty."`
	Find          []string            `json:"find" result:"verbatim" doc:"The items of find, each in one line."`
}

// addInspections joins the calls' inspections, since each delegate sees the cluster with only its own packages.
func (c *cluster) addInspections(calls []registered) {
	var inspections []Inspection
	for _, call := range calls {
		c.Label = cmp.Or(c.Label, call.Run.Label, call.Zarf.Run.Label)
		inspections = slices.Concat(inspections, call.Clusters, call.Zarf.Clusters)
	}
	if len(inspections) == 0 {
		c.ImagesUnknown = "Its images were not listed, as the check did not reach a cluster."
	}
	var listed []inventory.Package
	for _, one := range inspections {
		c.asked = one.Find
		c.ImagesUnknown = cmp.Or(c.ImagesUnknown, one.ImagesUnknown)
		c.Findings = distinct.Append(c.Findings, one.Findings...)
		c.Unlisted = distinct.Append(c.Unlisted, one.Unlisted...)
		listed = append(listed, one.Listed...)
		for _, image := range one.Images {
			c.addImage(image)
		}
	}
	slices.SortStableFunc(c.Findings, func(a, b checkup.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
	c.Unlisted = slices.DeleteFunc(c.Unlisted, func(p inventory.Package) bool { return slices.Contains(listed, p) })
}

var severities = []checkup.Severity{checkup.Critical, checkup.Warning, checkup.Unknown}

// bestKnown orders what two delegates may say of one image.
var bestKnown = []inventory.Status{inventory.Unknown, inventory.Described, inventory.Clean, inventory.Found}

func (c *cluster) addImage(image inventory.Image) {
	at := slices.IndexFunc(c.Images, func(other inventory.Image) bool {
		return other.Reference == image.Reference && other.Digest == image.Digest
	})
	if at < 0 {
		c.Images = append(c.Images, image)
		return
	}
	kept, other := c.Images[at], image
	if slices.Index(bestKnown, other.Status) > slices.Index(bestKnown, kept.Status) {
		kept, other = other, kept
	}
	kept.Packages = distinct.Append(kept.Packages, other.Packages...)
	kept.Running = kept.Running || other.Running
	for _, workload := range other.Workloads {
		isSame := func(w inventory.Workload) bool { return w.String() == workload.String() }
		if !slices.ContainsFunc(kept.Workloads, isSame) {
			kept.Workloads = append(kept.Workloads, workload)
		}
	}
	c.Images[at] = kept
}
