package render

import (
	"context"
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
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// history is what Helm consults about a release. Both revisions are nil before the first install.
type history struct {
	last, base *kube.Release
}

func (r *Renderer) historyOf(ctx context.Context, name Name) (h history, err error) {
	if r.in.Client == nil {
		return h, nil
	}
	if h.last, err = r.in.Client.LastRelease(ctx, name.Namespace, name.Name); err != nil {
		return h, err
	}
	if h.base = h.last; h.last != nil && h.last.Status != kube.StatusDeployed {
		h.base, err = r.in.Client.BaseRelease(ctx, name.Namespace, name.Name)
	}
	return h, err
}

func (r *Renderer) loadCapabilities() error {
	if r.capabilities != nil {
		return nil
	}
	capabilities := common.DefaultCapabilities.Copy()
	if client := r.in.Client; client != nil {
		version, err := client.Discovery.ServerVersion()
		if err != nil {
			return err
		}
		capabilities.KubeVersion = common.KubeVersion{Version: version.GitVersion, Major: version.Major, Minor: version.Minor}
		if capabilities.APIVersions, err = action.GetVersionSet(client.Discovery); err != nil {
			return err
		}
	}
	r.capabilities = capabilities
	return nil
}

// serve lets later charts see the APIs that these objects would have added by then.
func (r *Renderer) serve(objects []*unstructured.Unstructured) {
	for _, object := range objects {
		if object.GetKind() != "CustomResourceDefinition" {
			continue
		}
		spec, _ := object.Object["spec"].(map[string]any)
		names, _ := spec["names"].(map[string]any)
		versions, _ := spec["versions"].([]any)
		for _, entry := range versions {
			if version, _ := entry.(map[string]any); version["served"] == true {
				api := fmt.Sprintf("%v/%v", spec["group"], version["name"])
				r.capabilities.APIVersions = slices.Concat(r.capabilities.APIVersions, []string{api, fmt.Sprintf("%s/%v", api, names["kind"])})
			}
		}
	}
}

// dryRun runs Helm's own install or upgrade. Only lookup reaches the cluster. Helm's storage is in memory and its
// Kubernetes client is inert, so nothing can be written, and a kind that the cluster does not serve yet is no obstacle.
func (r *Renderer) dryRun(ctx context.Context, s *scope, from source, folder string, past history) (*kube.Release, error) {
	chart, values, err := from.load(ctx, s, folder)
	if err != nil {
		return nil, err
	}
	memory := driver.NewMemory()
	memory.SetNamespace(from.Namespace)
	helm := action.NewConfiguration(action.ConfigurationSetLogger(slog.DiscardHandler))
	helm.KubeClient = &kubefake.PrintingKubeClient{Out: io.Discard}
	helm.Releases = storage.Init(memory)
	helm.Capabilities = r.capabilities
	if r.in.Client != nil {
		helm.RESTClientGetter = clientGetter{r.in.Client}
	}
	post := newPostRenderer(s, from.Namespace)

	var result helmrelease.Releaser
	var crds []*unstructured.Unstructured
	if past.last == nil {
		if crds, err = crdsOf(chart, values); err != nil {
			return nil, err
		}
		r.serve(crds)
		install := action.NewInstall(helm)
		install.ReleaseName, install.Namespace = from.Name.Name, from.Namespace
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
		result, err = upgrade.RunWithContext(ctx, from.Name.Name, chart, values)
	}
	if err != nil {
		return nil, err
	}
	release, err := convert(result)
	if err != nil {
		return nil, err
	}
	release.CRDs, release.Namespaces = crds, post.namespaces
	r.serve(release.Objects)
	return release, nil
}

// standIn holds what an upgrade takes from the past. It is always deployed, so that a pending release can be previewed.
func (h history) standIn(chart *chartv2.Chart) *releasev1.Release {
	method := releasev1.ApplyMethodClientSideApply
	if h.last.ServerSide {
		method = releasev1.ApplyMethodServerSideApply
	}
	return &releasev1.Release{
		Name: h.last.Name, Namespace: h.last.Namespace, Version: h.last.Revision, ApplyMethod: string(method),
		Chart: chart, Config: h.base.Config, Info: &releasev1.Info{Status: releasecommon.StatusDeployed},
	}
}

// crdsOf reads the crds folders of a chart and of the subcharts that the values enable.
func crdsOf(chart *chartv2.Chart, values map[string]any) ([]*unstructured.Unstructured, error) {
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
		Name: rendered.Name, Namespace: rendered.Namespace, Revision: rendered.Version, Config: rendered.Config, Objects: objects,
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

// clientGetter lends Helm the task's connection.
type clientGetter struct{ client *kube.Client }

func (g clientGetter) ToRESTConfig() (*rest.Config, error) {
	return rest.CopyConfig(g.client.Config), nil
}

func (g clientGetter) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return g.client.Discovery, nil
}

func (g clientGetter) ToRESTMapper() (meta.RESTMapper, error) { return g.client.Mapper, nil }
