// Package plan decides which of a registry's manifests go. It is pure.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/server"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Rules are the task's.
type Rules struct {
	KeepVersions int
	Keep         []string
	// KnowsOthers says that the task names the other clusters that use the registry, or says that there is none.
	KnowsOthers bool
	CheckMode   bool
}

// Cluster is what one cluster says of the images that it uses.
type Cluster struct {
	// State is zarf's, or nil.
	State    *state.State
	Packages []Package
	// Workloads lists images as pods and their templates name them.
	Workloads []string
	// Mentioned lists those that the deployed packages' Helm releases may name.
	Mentioned []string
}

// Facts is what was observed.
type Facts struct {
	Cluster
	Others []Cluster
	// Server is nil for an external registry.
	Server     *server.Server
	Unfinished imagelist.Unfinished

	// Repositories is nil until a plan asks for some. Whole says that it has all of the registry's.
	Repositories map[string]artifact.Repository
	Whole        bool
}

// IsZarfs says that the registry is zarf's own.
func (f *Facts) IsZarfs() bool { return f.State.RegistryInfo.IsInternal() }

// Package is a list that has learnt its package's record. A package that is not deployed has no record.
type Package struct {
	ImageList *imagelist.List
	store.Contents
	// Points are those to which a rollback can return, newest first.
	Points []*history.Point
	// StackPoints are, for each stack, those of them that its runs need, in the order of the runs.
	StackPoints [][]*history.Point
}

// Plan is what a prune does.
type Plan struct {
	flow.Verdict

	// An incomplete plan asks for the repositories in Survey, or for all. Known has what each may hold.
	Survey    []string
	SurveyAll bool
	Known     map[string]artifact.Known

	// Deletions are by repository. An index comes before its manifests, so that no tag ever names an incomplete image.
	Deletions []Deletion
	// Gone are the lists' images that the registry will then not have.
	Gone []imagelist.Image
	// Postponed is an earlier prune's work in repositories that cannot be read.
	Postponed []imagelist.Image
	// Shortfall fails the task after it has done the rest, and check mode with it.
	Shortfall error
	// Collect says that garbage is collected, and Garbage has the sizes of the blobs that this frees, by digest.
	Collect bool
	Garbage map[string]int64
}

// Deletion is of one manifest, with all its tags.
type Deletion struct {
	Repository, Digest string
	Tags               []string
	// Names are those of the images that it is. One platform's manifest has none.
	Names []string
	// Heirs has, for a plain tag that an image which stays has too, the digest of that image.
	// The tag moves there first.
	Heirs map[string]string
}

// Names lists the images that the deletions remove, once each.
func Names(deletions []Deletion) (names []string) {
	for _, deletion := range deletions {
		names = append(names, deletion.Names...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// namesWidth is what a message shows of a list of repositories, in characters.
const namesWidth = 250

var errNoState = errors.New("zarf has not initialised the cluster, so it has no registry to prune")

// For makes the plan.
func For(rules Rules, seen *Facts) *Plan {
	p := &Plan{}
	switch {
	case seen.State == nil && rules.CheckMode: // An earlier task of the play may initialise it.
		p.Warnings = []string{errNoState.Error() + " yet; a real run needs zarf_init first"}
	case seen.State == nil:
		p.Refusal = fmt.Errorf("%w; check kubeconfig and context, or run zarf_init first", errNoState)
	case !seen.State.RegistryInfo.IsConfigured():
	case !seen.IsZarfs() && !rules.KnowsOthers:
		p.Refusal = fmt.Errorf("%s is an external registry, and a prune could delete images there that other clusters "+
			"run, so nothing was deleted. If no other cluster uses that address, set other_clusters: []. Otherwise "+
			"list them all, as in other_clusters: [{kubeconfig: /etc/south.yaml}, {context: west}]",
			seen.State.RegistryInfo.Address)
	case seen.Server != nil && seen.Server.CheckStorage() != nil:
		p.Refusal = seen.Server.CheckStorage()
	default:
		p.decide(rules, seen)
	}
	return p
}

func (p *Plan) decide(rules Rules, seen *Facts) {
	c := gatherClaims(rules, seen)
	p.Known = c.known()
	if seen.Repositories == nil {
		p.Incomplete = true
		p.Survey = c.prunable()
		return
	}
	for _, path := range c.prunable() {
		if seen.Repositories[path].Access != artifact.Listed {
			p.Postponed = append(p.Postponed, c.unfinished[path]...)
			continue
		}
		deletions := judge(path, seen.Repositories[path], c)
		p.Deletions = append(p.Deletions, deletions...)
		for _, image := range c.dropped[path] {
			digest := digestOf(image, seen.Repositories[path])
			if digest == "" || slices.ContainsFunc(deletions, func(d Deletion) bool { return d.Digest == digest }) {
				p.Gone = append(p.Gone, image)
			}
		}
	}
	// Only the whole registry tells which layers other images share.
	if p.Collect = seen.IsZarfs() && (len(p.Deletions) > 0 || seen.Unfinished.Collect); p.Collect && !seen.Whole {
		p.Incomplete, p.SurveyAll = true, true
		return
	}
	if p.Collect {
		p.Garbage = garbage(seen, p.Deletions)
		p.Refusal = seen.Server.CheckSettings()
		p.checkRoom(seen.Server)
	}
	p.explain(seen, c)
	p.explainUnread(seen, c)
}

func (p *Plan) checkRoom(registry *server.Server) {
	warning, refusal := registry.CheckRoom()
	p.Refusal = cmp.Or(p.Refusal, refusal)
	if warning != "" {
		p.Warnings = append(p.Warnings, warning)
	}
}

// explainUnread names the repositories in which nothing could be judged. Their images stay in the lists.
func (p *Plan) explainUnread(seen *Facts, c *claims) {
	byAccess := map[artifact.Listing][]string{}
	for _, path := range c.prunable() {
		access := seen.Repositories[path].Access
		byAccess[access] = append(byAccess[access], path)
	}
	if hidden := byAccess[artifact.Hidden]; len(hidden) > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("the registry %s refuses every read of %s, so nothing is deleted "+
			"there. Some registries say that of a repository that does not exist; if it does, let the push user "+
			"read it and list its tags", c.address, phrase.Fit(hidden, ", ", namesWidth)))
	}
	if unlisted := byAccess[artifact.Unlisted]; len(unlisted) > 0 {
		p.Shortfall = fmt.Errorf("the registry %s does not let the push user list the tags of %s, so nothing is "+
			"deleted there: a tag that must stay would not be seen. Grant that right, which in ECR is "+
			"ecr:ListImages, or name those images in keep", c.address, phrase.Fit(unlisted, ", ", namesWidth))
	}
	if !p.Changes() {
		p.Refusal = cmp.Or(p.Refusal, p.Shortfall)
	}
}

func (p *Plan) explain(seen *Facts, c *claims) {
	for _, name := range Names(p.Deletions) {
		p.Reasons = append(p.Reasons, module.Reason{Reason: "unused", Detail: "image " + name + " is no longer needed"})
	}
	if len(p.Reasons) == 0 && (p.Collect || len(p.Deletions) > 0) {
		p.Reasons = []module.Reason{{Reason: "unfinished", Detail: "an earlier prune did not finish"}}
	}
	if len(p.Deletions) == 0 {
		return
	}
	for _, pattern := range c.unmatched() {
		p.Warnings = append(p.Warnings, fmt.Sprintf("keep: %s matches no image that was pushed for a package; "+
			"a pattern reads like nginx, nginx:1.* or ghcr.io/acme/*", pattern))
	}
	if !seen.IsZarfs() {
		p.Warnings = append(p.Warnings,
			fmt.Sprintf("%s is an external registry, so this task collects no garbage there and frees no space; "+
				"run that registry's own garbage collection", seen.State.RegistryInfo.Address))
	}
}

// garbage is what only the deleted manifests refer to, with what an unfinished prune left.
func garbage(seen *Facts, deletions []Deletion) map[string]int64 {
	going := map[[2]string]bool{}
	for _, deletion := range deletions {
		going[[2]string{deletion.Repository, deletion.Digest}] = true
	}
	freed, needed := map[string]int64{}, map[string]int64{}
	maps.Copy(freed, seen.Unfinished.Blobs)
	for path, repository := range seen.Repositories {
		for digest, manifest := range repository.Manifests {
			into := needed
			if going[[2]string{path, digest}] {
				into = freed
			}
			into[digest] = manifest.Size
			maps.Copy(into, manifest.Blobs)
		}
	}
	for digest := range needed {
		delete(freed, digest)
	}
	return freed
}
