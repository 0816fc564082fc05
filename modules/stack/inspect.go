package stack

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/sbom"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/audit"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Inspecting is the group of parameters with which the audit learns of a cluster more than its stack.
type Inspecting struct {
	CheckCluster bool                `param:"check_cluster" default:"false" doc:"Also report the cluster's images, the packages that the stack does not list, and the findings of a check-up. None of that is a change or a failure."`
	Find         inventory.Questions `param:"find" doc:"With check_cluster, what to look for in the images, as zarf_image_info takes it. The SBOMs are those of the stack's own packages, and of sboms."`
	SBOMs        []source.Listed     `param:"sboms" doc:"More packages, bundles, stores, files or folders with SBOMs for find, as zarf_image_info takes them."`
}

// Validate implements params.Validator.
func (p *Inspecting) Validate() []error {
	if !p.CheckCluster && len(p.Find)+len(p.SBOMs) > 0 {
		return []error{errors.New("find and sboms are part of check_cluster; set that too")}
	}
	return nil
}

var inspectFields = slices.Concat(commonFields, params.Fields(reflect.TypeFor[source.Options]()))

// inspector has its own copy of what it needs of the items, since it works while they are previewed.
type inspector struct {
	*parameters
	clusters []destination
	// packages are the subtasks that open each item's, but for their module.
	packages []module.Subtask
	listed   []membership.ID
}

// destination is a cluster to inspect.
type destination struct {
	args map[string]any
	// answers are shared with the previews in check mode. After a real run, theirs are out of date.
	answers *memo.Table
}

// inspect returns the function that fills in the result once the run is over. In check mode the work starts now.
func (s *stack) inspect(ctx context.Context, result *result) (finish func()) {
	if !s.params.CheckCluster {
		return func() {}
	}
	in := s.newInspector()
	finish = sync.OnceFunc(func() {
		for _, cluster := range in.clusters {
			result.Clusters = append(result.Clusters, in.visit(memo.With(ctx, cluster.answers), s.task, cluster.args))
		}
	})
	if s.task.CheckMode {
		go finish()
	}
	return finish
}

func (s *stack) newInspector() *inspector {
	in, clusters := &inspector{parameters: s.params}, map[string]destination{}
	add := func(it *item) {
		args := s.arguments(&item{}, s.arguments(it, it.own, commonFields), inspectFields)
		delete(args, "status_file")
		cluster := destination{args, &memo.Table{}}
		if s.task.CheckMode {
			cluster.answers = s.firstAnswers(clusterKey(args), it)
		}
		if _, isListed := clusters[clusterKey(args)]; !isListed {
			clusters[clusterKey(args)] = cluster
		}
	}
	if s.params.Positions == nil && s.usesHome() {
		add(&item{})
	}
	for _, it := range s.items {
		if it.dropped != nil || (s.params.Positions != nil && !slices.Contains(s.params.Positions, it.position)) {
			continue
		}
		in.listed = append(in.listed, it.id())
		if it.unread != nil {
			in.listed = append(in.listed, membership.ID{Package: it.name(), Namespace: it.node.Namespace})
		}
		if it.pkg.needsCluster || it.byName() || it.unread != nil {
			add(it)
		}
		if it.unread == nil && !it.byName() && s.params.Find.NeedsSBOMs() {
			in.packages = append(in.packages, s.sbomReader(it))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(clusters)) {
		in.clusters = append(in.clusters, clusters[key])
	}
	return in
}

func (s *stack) sbomReader(it *item) module.Subtask {
	own := item{Options: it.Options}
	return module.Subtask{Args: s.surveyArguments(it), CheckMode: true, Prepare: own.prepare}
}

func (in *inspector) visit(ctx context.Context, task *module.Task, args map[string]any) audit.Inspection {
	found := audit.Inspection{Find: in.Find.Texts()}
	visitor := module.Define(module.Spec{Name: "zarf_stack"},
		func(ctx context.Context, task *module.Task, options *source.Options, _ *struct{}) error {
			return in.look(ctx, task, *options, &found)
		})
	answer := task.Run(ctx, module.Subtask{Module: visitor, Args: args, CheckMode: true})
	if answer.Failed {
		found.ImagesUnknown = answer.Msg
	}
	for _, warning := range answer.Warnings {
		task.Warn("%s", warning)
	}
	return found
}

func (in *inspector) look(
	ctx context.Context, task *module.Task, options source.Options, found *audit.Inspection,
) error {
	config, err := task.RESTConfig()
	if err != nil {
		return err
	}
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	var examining sync.WaitGroup
	defer examining.Wait()
	examining.Go(func() { found.Findings = checkup.Run(ctx, task, client, checkup.Options{Remote: options}) })

	request := inventory.Request{Find: in.Find, AskRegistry: len(in.Find) > 0, Options: options}
	if in.Find.NeedsSBOMs() {
		request.AddSBOMs = func(catalog *sbom.Catalog) error {
			in.addSBOMs(ctx, task, options, catalog)
			return nil
		}
	}
	taken, err := inventory.Take(ctx, task, client, request)
	found.Images = taken.Images
	for _, deployed := range taken.Packages {
		if !slices.Contains(in.listed, membership.ID{Package: deployed.Name, Namespace: deployed.Namespace}) {
			found.Unlisted = append(found.Unlisted, deployed)
		} else if in.Positions != nil {
			found.Listed = append(found.Listed, deployed)
		}
	}
	return err
}

// addSBOMs only warns of what it cannot read, whose images are then unknown.
func (in *inspector) addSBOMs(ctx context.Context, task *module.Task, options source.Options, catalog *sbom.Catalog) {
	reader := module.Define(module.Spec{Name: "zarf_stack"},
		func(ctx context.Context, inner *module.Task, p *surveyParams, _ *struct{}) error {
			if p.Bundled != nil {
				withSBOMs := *p.Bundled
				withSBOMs.WithSBOMs = true
				p.Bundled = &withSBOMs
			}
			pkg, err := p.open(ctx, inner, isFolder(inner.Env.Abs(p.Package)))
			if err != nil {
				return err
			}
			return catalog.AddPackage(ctx, task, pkg)
		})
	for _, sub := range in.packages {
		sub.Module = reader
		if answer := task.Run(ctx, sub); answer.Failed {
			task.Warn("some SBOMs are left out of the search: %s", answer.Msg)
		}
	}
	more := in.SBOMs
	if in.Folder != "" {
		// A cluster that is behind its stack runs the folder's other versions.
		more = append(slices.Clone(more), source.Listed{Path: in.Folder})
	}
	for _, listed := range more {
		if err := catalog.AddSource(ctx, task, listed.Path, options.For(listed)); err != nil {
			task.Warn("some SBOMs are left out of the search: %v", err)
		}
	}
}
