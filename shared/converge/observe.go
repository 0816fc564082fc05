package converge

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
)

// parallelComponents bounds how many components are observed at once. Each checks its objects in parallel too.
const parallelComponents = 4

// observer gathers the evidence on each component, cheapest first, and stops where a deploy is certain.
type observer struct {
	*run
	*Situation
	objects   *drift.Checker
	artifacts *artifact.Checker
}

func (r *run) checker(s *Situation) *drift.Checker {
	return &drift.Checker{
		Client: s.Client, Ignore: r.Params.IgnoreDrift,
		ForceConflicts: isTrue(r.Params.ForceConflicts), TakeOwnership: isTrue(r.Params.TakeOwnership),
	}
}

// observe fills in each component's releases, causes and warnings.
func (r *run) observe(ctx context.Context, s *Situation) error {
	o := &observer{run: r, Situation: s, objects: r.checker(s)}
	if s.State != nil {
		o.artifacts = artifact.NewChecker(r.task, artifact.Target{
			Cluster: s.Client.Zarf, Registry: s.State.RegistryInfo, Git: s.State.GitServer, Options: r.Params.Options,
		})
		defer o.artifacts.Close()
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelComponents)
	for _, component := range s.Components {
		group.Go(func() error { return inComponent(component.Name, o.component(ctx, component)) })
	}
	return group.Wait()
}

func (o *observer) component(ctx context.Context, component *Component) error {
	if err := readReleases(ctx, o.Client, component); err != nil {
		return err
	}
	if component.Exempt || o.Params.Force {
		return nil
	}
	ruled := component.Causes
	component.Causes = nil
	receipts := o.receiptsOf(component)
	var err error
	if !slices.ContainsFunc(receipts, func(have *receipt.Receipt) bool { return have != nil }) {
		receipts, err = o.adopt(ctx, component)
	} else {
		component.Causes = o.judge(component, receipts)
	}
	if component.Causes = append(component.Causes, ruled...); err == nil && len(component.Causes) == 0 && !component.Inert {
		err = o.inspect(ctx, component, receipts)
	}
	if len(component.Causes) > 0 {
		component.adopted = nil
	}
	return err
}

func readReleases(ctx context.Context, client *kube.Client, component *Component) (err error) {
	if component.Inert {
		component.releases = nil
	}
	for i := 0; i < len(component.releases) && client != nil; i++ {
		release := &component.releases[i]
		if release.latest, err = client.LastRelease(ctx, release.namespace, release.name); err != nil {
			return err
		}
		if release.latest == nil {
			continue
		}
		if release.hash, err = kube.Hash(release.latest.Objects); err != nil {
			return err
		}
	}
	return nil
}

// receiptsOf returns the component's receipt for each of its slots, or nil where it has none that can be believed.
func (o *observer) receiptsOf(component *Component) []*receipt.Receipt {
	var receipts []*receipt.Receipt
	for _, slot := range o.slotsOf(component) {
		have := o.book.Receipts[slot.key]
		if have != nil && !have.Void && overtaken(o.book, o.Record) {
			have = nil
		}
		receipts = append(receipts, have)
	}
	return receipts
}

// judge applies conditions 1 and 2.
func (o *observer) judge(component *Component, receipts []*receipt.Receipt) []Cause {
	want := intent{identity: o.Package.Identity, version: o.Package.Definition.Metadata.Version, stateInputs: stateInputs(o.Next)}
	for i, slot := range o.slotsOf(component) {
		have := receipts[i]
		if have == nil {
			return because(reasonNew, "it has not been deployed from this host")
		}
		want.inputs = o.inputsOf(component, slot.onHost)
		causes := judgeIntent(want, have)
		if causes == nil && have.Recorded {
			causes = judgeRecord(record.Component(o.Record, component.Name))
		}
		if causes == nil && !slot.onHost {
			causes = judgeReleases(component.releases, have.Releases)
		}
		if causes == nil && !slot.onHost {
			causes = judgeRevisions(component.releases, have)
		}
		if causes != nil {
			return causes
		}
	}
	if o.lostOurMark(o.Situation, component) {
		return because(reasonUnverified, "it was deployed by hand, and what its actions were given cannot be known")
	}
	return nil
}

// inspect applies conditions 3 and 4: the live objects, and the artifacts.
func (o *observer) inspect(ctx context.Context, component *Component, receipts []*receipt.Receipt) error {
	var findings []artifact.Finding
	var artifactErr error
	asked := make(chan struct{})
	asking, stopAsking := context.WithCancel(ctx)
	go func() {
		defer close(asked)
		findings, artifactErr = o.missingArtifacts(asking, component)
	}()
	err := o.inspectObjects(ctx, component, receipts)
	if err != nil {
		stopAsking()
	}
	<-asked
	stopAsking()
	if err != nil {
		return err
	}
	for _, finding := range findings {
		if finding.Repairable {
			component.Causes = append(component.Causes, Cause{string(finding.Kind), finding.Detail})
		} else {
			component.warnings = append(component.warnings, finding.Detail)
		}
	}
	// An init deploys the servers themselves, and so may be the cure.
	if errors.Is(artifactErr, artifact.ErrUnreachable) && o.Rules != nil {
		component.Causes = append(component.Causes, because(reasonUnverified, "%v", artifactErr)...)
		return nil
	}
	return artifactErr
}

func (o *observer) inspectObjects(ctx context.Context, component *Component, receipts []*receipt.Receipt) (err error) {
	for _, release := range component.releases {
		for _, name := range receipts[0].Namespaces[release.key()] {
			release.latest.Namespaces = append(release.latest.Namespaces, &unstructured.Unstructured{Object: map[string]any{
				"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name},
			}})
		}
		report, err := o.objects.Detect(ctx, release.latest)
		if err != nil {
			return err
		}
		for _, change := range report.Changes {
			component.Causes = append(component.Causes, Cause{reasonDrift, change.String()})
		}
		component.warnings = append(component.warnings, report.Warnings...)
	}
	for _, have := range receipts {
		altered, err := drift.CheckFiles(have.Files)
		if err != nil {
			return err
		}
		for _, detail := range altered {
			component.Causes = append(component.Causes, Cause{reasonFile, detail})
		}
	}
	component.pullSecrets, err = o.objects.PullSecrets(ctx, o.State, component.stored()...)
	return err
}

func (o *observer) missingArtifacts(ctx context.Context, component *Component) ([]artifact.Finding, error) {
	if o.connected() || o.artifacts == nil {
		return nil, nil
	}
	var findings []artifact.Finding
	if !component.PushesNoImages {
		images, err := o.artifacts.Images(ctx, o.Package, component.ZarfComponent, artifact.DeployTags(o.Package, component.ZarfComponent))
		if err != nil {
			return nil, err
		}
		findings = images
	}
	repos, err := o.artifacts.Repos(ctx, o.Package, component.ZarfComponent)
	return append(findings, repos...), err
}
