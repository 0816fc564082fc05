package mirror

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// observation is how one component stands at the target.
type observation struct {
	component string
	// holds says which of the kinds that the task means the component has.
	holds      kinds
	findings   []artifact.Finding
	lostLayers []artifact.Layer
}

// plan has no components when there is nothing to push.
type plan struct {
	flow.Verdict

	// components are those with anything to push. The module pushes the images, and zarf the repositories.
	components, withImages, withRepos []string
	pushes                            []artifact.Finding
	// layers are pushed apart from their images, whose manifests the registry has.
	layers []artifact.Layer
}

func decide(observations []observation, force bool) plan {
	var decided plan
	for _, seen := range observations {
		var needs kinds
		for _, finding := range seen.findings {
			if !finding.Repairable {
				decided.Warnings = append(decided.Warnings, finding.Detail)
				continue
			}
			needs = needs.or(kinds{
				images: finding.Kind == artifact.KindImage, repos: finding.Kind == artifact.KindRepo,
			})
			decided.pushes = append(decided.pushes, finding)
			decided.Reasons = append(decided.Reasons, module.Reason{
				Component: seen.component, Reason: string(finding.Kind), Detail: finding.Detail,
			})
		}
		for _, layer := range seen.lostLayers {
			decided.layers = append(decided.layers, layer)
			decided.pushes = append(decided.pushes, artifact.Finding{
				Kind: artifact.KindImage, Name: layer.Image, Ref: "layer", Want: layer.Descriptor.Digest.String(),
			})
			decided.Reasons = append(decided.Reasons, module.Reason{
				Component: seen.component, Reason: string(artifact.KindImage), Detail: layer.String(),
			})
		}
		if force && needs != seen.holds {
			needs = seen.holds
			decided.Reasons = append(decided.Reasons, module.Reason{
				Component: seen.component, Reason: "forced", Detail: "force is set",
			})
		}
		if needs != (kinds{}) {
			decided.components = append(decided.components, seen.component)
		}
		if needs.images {
			decided.withImages = append(decided.withImages, seen.component)
		}
		if needs.repos {
			decided.withRepos = append(decided.withRepos, seen.component)
			if refusal := artifact.PushRefusal(seen.findings); refusal != nil {
				decided.Refusal = errors.Join(decided.Refusal, fmt.Errorf("component %s: %w", seen.component, refusal))
			}
		}
	}
	decided.Warnings = artifact.GroupWarnings(decided.Warnings)
	return decided
}

func (k kinds) or(other kinds) kinds {
	return kinds{images: k.images || other.images, repos: k.repos || other.repos}
}

// settledBy returns the pushes that a later plan no longer needs.
func (p plan) settledBy(later plan) []artifact.Finding {
	return slices.DeleteFunc(slices.Clone(p.pushes), func(push artifact.Finding) bool {
		return slices.ContainsFunc(later.pushes, func(left artifact.Finding) bool {
			return left.Name == push.Name && left.Ref == push.Ref
		})
	})
}

// names lists, once each, the images or the repositories among the findings.
func names(findings []artifact.Finding, kind artifact.Kind) []string {
	var found []string
	for _, finding := range findings {
		if finding.Kind == kind {
			found = append(found, finding.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

// diffs shows, for each image and repository, its tags or refs at the target before and after.
func diffs(pushes []artifact.Finding) []module.Diff {
	var all []module.Diff
	for _, push := range pushes {
		header := fmt.Sprintf("%s %s", push.Kind, push.Name)
		at := slices.IndexFunc(all, func(diff module.Diff) bool { return diff.AfterHeader == header })
		if at < 0 {
			at = len(all)
			all = append(all, module.Diff{BeforeHeader: header, AfterHeader: header})
		}
		after := fmt.Sprintf("%s %s\n", push.Ref, push.Want)
		if strings.Contains(all[at].After, after) {
			continue
		}
		all[at].After += after
		if push.Have != "" {
			all[at].Before += fmt.Sprintf("%s %s\n", push.Ref, push.Have)
		}
	}
	return all
}
