package render

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	kubefake "helm.sh/helm/v4/pkg/kube/fake"
	helmrelease "helm.sh/helm/v4/pkg/release"
	releasecommon "helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	zarfhelm "github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/helm"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// history is what Helm consults about a release. Both revisions are nil before the first install.
type history struct {
	last, base *kube.Release
}

func (r *Renderer) historyOf(ctx context.Context, name kube.ReleaseName) (h history, err error) {
	if r.in.Client == nil {
		return h, nil
	}
	if h.last, err = r.in.Client.LastRelease(ctx, name); err != nil {
		return h, err
	}
	h.base = h.last
	if h.last != nil && h.last.Status != kube.StatusDeployed {
		h.base, err = r.in.Client.BaseRelease(ctx, name)
	}
	return h, err
}

// helmRun is what a dry run gave Helm and got back, as far as it came.
type helmRun struct {
	chart        *chartv2.Chart
	values       map[string]any
	crds         []*unstructured.Unstructured
	options      common.ReleaseOptions
	capabilities *common.Capabilities
	result       helmrelease.Releaser
}

// dryRun runs Helm's own install or upgrade. Only lookup reaches the cluster. Helm's storage is in memory and its
// Kubernetes client is inert, so nothing can be written, and a kind that the cluster does not serve yet is no obstacle.
func (r *Renderer) dryRun(
	ctx context.Context, s *scope, from source, folder string, past history,
) (*kube.Release, error) {
	chart, values, err := from.load(ctx, s, folder)
	if err != nil {
		return nil, err
	}
	if r.in.Client != nil {
		if err := checkKubeVersion(chart, r.capabilities.KubeVersion); err != nil {
			return nil, err
		}
	}
	memory := driver.NewMemory()
	memory.SetNamespace(from.Namespace)
	helm := action.NewConfiguration(action.ConfigurationSetLogger(slog.DiscardHandler))
	helm.KubeClient = &kubefake.PrintingKubeClient{Out: io.Discard}
	helm.Releases = storage.Init(memory)
	helm.Capabilities = r.capabilities
	if r.in.Client != nil {
		helm.RESTClientGetter = zarfhelm.Connection{Client: r.in.Client}
	}
	post := newPostRenderer(s, from.Namespace)

	// An upgrade reads no crds folder, so it cannot fail on one.
	appliesCRDs := past.last == nil || r.in.UpgradeCRDs
	crds, err := crdsOf(chart, values, past.last == nil)
	if err != nil && appliesCRDs {
		return nil, err
	}
	r.serve(slices.DeleteFunc(slices.Clone(crds), func(crd *unstructured.Unstructured) bool {
		return !appliesCRDs && r.servesKindOf(crd)
	}))
	s.helm = helmRun{
		chart: chart, values: values, crds: crds,
		options: past.options(from.ReleaseName), capabilities: r.capabilities.Copy(),
	}

	var result helmrelease.Releaser
	if past.last == nil {
		install := action.NewInstall(helm)
		install.ReleaseName, install.Namespace = from.Name, from.Namespace
		install.DryRunStrategy, install.PostRenderer = action.DryRunServer, post
		install.SkipSchemaValidation, install.ServerSideApply = from.skipSchema, from.serverSideApply != "false"
		result, err = install.RunWithContext(ctx, chart, values)
	} else {
		if err := helm.Releases.Create(past.standIn(chart)); err != nil {
			return nil, err
		}
		upgrade := action.NewUpgrade(helm)
		upgrade.Namespace = from.Namespace
		upgrade.DryRunStrategy, upgrade.PostRenderer = action.DryRunServer, post
		upgrade.SkipSchemaValidation, upgrade.ServerSideApply = from.skipSchema, from.serverSideApply
		result, err = upgrade.RunWithContext(ctx, from.Name, chart, values)
	}
	if err != nil {
		return nil, err
	}
	release, err := convert(result)
	if err != nil {
		return nil, err
	}
	release.CRDs, release.Namespaces, s.helm.result = crds, post.namespaces, result
	r.serve(release.Objects)
	return release, nil
}

func (h history) options(name kube.ReleaseName) common.ReleaseOptions {
	options := common.ReleaseOptions{
		Name: name.Name, Namespace: name.Namespace, Revision: 1, IsInstall: h.last == nil, IsUpgrade: h.last != nil,
	}
	if h.last != nil {
		options.Revision += h.last.Revision
	}
	return options
}

// standIn holds what an upgrade takes from the past. It is always deployed, so that a pending release can be previewed,
// and has no values, as a deploy keeps Helm from reusing them.
func (h history) standIn(chart *chartv2.Chart) *releasev1.Release {
	method := releasev1.ApplyMethodClientSideApply
	if h.last.ServerSide {
		method = releasev1.ApplyMethodServerSideApply
	}
	return &releasev1.Release{
		Name: h.last.Name, Namespace: h.last.Namespace, Version: h.last.Revision, ApplyMethod: string(method),
		Chart: chart, Info: &releasev1.Info{Status: releasecommon.StatusDeployed},
	}
}

// crdsOf reads the crds folders of a chart and of the subcharts that the values enable.
func crdsOf(chart *chartv2.Chart, values map[string]any, strict bool) ([]*unstructured.Unstructured, error) {
	if len(chart.CRDObjects()) == 0 {
		return nil, nil
	}
	// Choosing subcharts alters a chart, and Helm must find this one as it was.
	var files []*archive.BufferedFile
	for _, file := range chart.Raw {
		files = append(files, &archive.BufferedFile{Name: file.Name, Data: file.Data})
	}
	chosen, err := loader.LoadFiles(files)
	if err == nil {
		err = chartutil.ProcessDependencies(chosen, values)
	}
	if err != nil {
		return nil, err
	}
	var crds []*unstructured.Unstructured
	for _, file := range chosen.CRDObjects() {
		objects, err := kube.Parse(string(file.File.Data))
		if err == nil && len(objects) == 0 && strict {
			err = errors.New("it holds no object, which Helm does not accept in a crds folder")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Filename, err)
		}
		crds = append(crds, objects...)
	}
	return crds, nil
}

func convert(result helmrelease.Releaser) (*kube.Release, error) {
	rendered, ok := result.(*releasev1.Release)
	if !ok {
		return nil, fmt.Errorf("unknown kind of Helm release: %T", result)
	}
	objects, err := kube.Parse(rendered.Manifest)
	if err != nil {
		return nil, err
	}
	release := &kube.Release{
		Name: rendered.Name, Namespace: rendered.Namespace,
		Revision: rendered.Version, Config: rendered.Config, Objects: objects,
		ServerSide: rendered.ApplyMethod == string(releasev1.ApplyMethodServerSideApply),
	}
	for _, hook := range rendered.Hooks {
		objects, err := kube.Parse(hook.Manifest)
		if err != nil {
			return nil, err
		}
		release.Hooks = append(release.Hooks, objects...)
	}
	return release, nil
}
