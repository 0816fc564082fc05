package info

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/sbom"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var imageInfoSpec = module.Spec{
	Name:  "zarf_image_info",
	Short: "List the images that a cluster runs, and find a library in them",
	Description: `Lists the images of all pods, and of all workloads that would start one, each under the name that it
had before zarf's agent rewrote it. It changes nothing, runs in check mode, and needs no init.

Given sboms, it joins them to the images by digest. find then says which images hold a library, or have a name. An
image with no SBOM, or with a version that cannot be compared, is unknown and never clean. The task succeeds whatever
it finds, and status has the answer.`,
	Examples: `
- name: Look for an old log4j
  airgap.zarf.zarf_image_info:
    sboms: [/srv/zarf]
    find:
      - pkg:maven/org.apache.logging.log4j/log4j-core < 2.17
  register: search

- name: Insist that no image holds it
  ansible.builtin.assert:
    that: search.found == []
`,
}

type imageInfoParams struct {
	SBOMs []source.Listed     `param:"sboms" doc:"Where the SBOMs are: packages, UDS bundles, stores, files in Syft's JSON format, or folders of any of those. Each is a path or an address, or a mapping with path."`
	Find  inventory.Questions `param:"find" doc:"A list of what to look for. Each is an image pattern such as nginx:1.*, a package URL with any range of versions after it, such as pkg:npm/lodash < 4.17.21, or a mapping with purl and version, or with image."`

	Reading
}

// Validate implements params.Validator.
func (p *imageInfoParams) Validate() []error { return p.ValidateList("sboms", p.SBOMs) }

type imageInfoResult struct {
	Images  []inventory.Image `json:"images" doc:"The images, by name. A name whose pods run two digests is listed twice."`
	Status  inventory.Status  `json:"status" result:"verbatim" doc:"With find: found if any image is, or else unknown if any is, or else clean. Otherwise empty."`
	Found   []string          `json:"found" doc:"The references of the images in which something was found."`
	Unknown []string          `json:"unknown" doc:"The references of the images whose status is unknown."`
}

func imageInfo(ctx context.Context, task *module.Task, p *imageInfoParams, result *imageInfoResult) error {
	if len(p.Find) > 0 {
		result.Status = inventory.Unknown // A failure leaves it so.
	}
	if err := p.resolve(task, false); err != nil {
		return err
	}
	cluster, err := observe.Connect(task)
	if err != nil {
		return err
	}
	request := inventory.Request{Find: p.Find, AskRegistry: true, Options: p.Options}
	if p.SBOMs != nil {
		request.AddSBOMs = func(catalog *sbom.Catalog) (err error) {
			for _, listed := range p.SBOMs {
				err = errors.Join(err, catalog.AddSource(ctx, task, listed.Path, p.For(listed)))
			}
			return err
		}
	}
	if len(p.SBOMs) == 0 && p.Find.NeedsSBOMs() {
		task.Warn("a cluster keeps no SBOMs, so every image is unknown; set sboms to the packages that were deployed")
	}
	taken, err := inventory.Take(ctx, task, cluster.Client, request)
	if err != nil {
		return err
	}
	result.Images = taken.Images
	result.Found = inventory.References(taken.Images, inventory.Found)
	result.Unknown = inventory.References(taken.Images, inventory.Unknown)
	if len(p.Find) > 0 {
		result.Status = inventory.Answer(taken.Images)
	}
	task.Msg = tallyImages(result)
	return nil
}

// tallyImages reads as "9 images: 1 found (nginx:1), 2 unknown, 6 clean".
func tallyImages(result *imageInfoResult) string {
	counts := map[inventory.Status]int{}
	for _, image := range result.Images {
		counts[image.Status]++
	}
	var parts []string
	if len(result.Found) > 0 {
		parts = append(parts,
			fmt.Sprintf("%d found (%s)", counts[inventory.Found], strings.Join(phrase.Abridge(result.Found, 3), ", ")))
	}
	for _, status := range []inventory.Status{inventory.Unknown, inventory.Clean, inventory.Described} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return strings.TrimSuffix(wording.Count(len(result.Images), "image")+": "+strings.Join(parts, ", "), ": ")
}
