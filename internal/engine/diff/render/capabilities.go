package render

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Served reads what a cluster offers a chart, or will once it has these CRDs.
func Served(client *kube.Client, crds ...*unstructured.Unstructured) (kube.Served, error) {
	r := Renderer{in: Inputs{Client: client, EarlierCRDs: crds}}
	if err := r.loadCapabilities(); err != nil {
		return kube.Served{}, err
	}
	return kube.Served{
		KubeVersion: r.capabilities.KubeVersion.Version, APIs: r.capabilities.APIVersions, Down: r.down,
	}, nil
}

func capabilitiesOf(client *kube.Client) (*common.Capabilities, error) {
	capabilities := common.DefaultCapabilities.Copy()
	if client == nil {
		return capabilities, nil
	}
	version, err := client.Discovery.ServerVersion()
	if err != nil {
		return nil, err
	}
	capabilities.KubeVersion = common.KubeVersion{
		Version: version.GitVersion, Major: version.Major, Minor: version.Minor,
	}
	capabilities.APIVersions, err = action.GetVersionSet(client.Discovery)
	return capabilities, err
}

func (r *Renderer) loadCapabilities() (err error) {
	if r.capabilities != nil {
		return nil
	}
	if r.capabilities, err = capabilitiesOf(r.in.Client); err != nil {
		return err
	}
	r.serve(r.in.EarlierCRDs)
	if r.in.Client != nil {
		r.down = r.in.Client.DownAPIs()
	}
	return nil
}

// serve lets later charts see the APIs as these objects would have left them by then.
func (r *Renderer) serve(objects []*unstructured.Unstructured) {
	for _, object := range objects {
		group, kind, apis := definedBy(object)
		if kind == "" {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(r.capabilities.APIVersions), isOfKind(group, kind))
		r.capabilities.APIVersions = slices.Concat(others, apis)
	}
}

func (r *Renderer) servesKindOf(crd *unstructured.Unstructured) bool {
	group, kind, _ := definedBy(crd)
	return slices.ContainsFunc(r.capabilities.APIVersions, isOfKind(group, kind))
}

func isOfKind(group, kind string) func(api string) bool {
	return func(api string) bool { return strings.HasPrefix(api, group+"/") && strings.HasSuffix(api, "/"+kind) }
}

// definedBy returns nothing for an object that is not a CRD.
func definedBy(object *unstructured.Unstructured) (group, kind string, apis []string) {
	if object.GetKind() != "CustomResourceDefinition" {
		return "", "", nil
	}
	spec, _ := object.Object["spec"].(map[string]any)
	names, _ := spec["names"].(map[string]any)
	versions, _ := spec["versions"].([]any)
	group, _ = spec["group"].(string)
	kind, _ = names["kind"].(string)
	for _, entry := range versions {
		if version, _ := entry.(map[string]any); version["served"] == true {
			api := fmt.Sprintf("%s/%v", group, version["name"])
			apis = append(apis, api, api+"/"+kind)
		}
	}
	return group, kind, apis
}

func apisOf(objects []*unstructured.Unstructured) (all []string) {
	for _, object := range objects {
		_, _, apis := definedBy(object)
		all = append(all, apis...)
	}
	return all
}

// unserved lists the stored objects whose API has gone, on which Helm's upgrade would fail.
// zarf sees to Kubernetes' own.
func (r *Renderer) unserved(s *scope) []*unstructured.Unstructured {
	if s.stored == nil || s.helm.capabilities == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.stored.Objects), func(object *unstructured.Unstructured) bool {
		return scheme.Scheme.IsGroupRegistered(kube.RefOf(object).Group) ||
			slices.Contains(r.down, object.GetAPIVersion()) ||
			s.helm.capabilities.APIVersions.Has(object.GetAPIVersion()+"/"+object.GetKind())
	})
}

var namedAPI = regexp.MustCompile(`APIVersions\.Has\s+"([^"]+)"`)

// noteCapabilities finds what a release's chart asks, and whether it renders as it did with the
// answers of its last deploy.
func (r *Renderer) noteCapabilities(s *scope, release *Release) {
	if s.helm.capabilities == nil {
		return
	}
	earlier, wasDeployed := r.in.Capabilities[release.Key()]
	now := earlier.AnsweredBy(kube.Served{
		KubeVersion: s.helm.capabilities.KubeVersion.Version, APIs: s.helm.capabilities.APIVersions, Down: r.down,
	})
	if wasDeployed && s.stored != nil && !release.Unrendered {
		// A chart that leaves out its CRD when the API is there would otherwise delete it on every second run.
		earlier.APIs = maps.Collect(maps.All(earlier.APIs))
		kept := apisOf(release.Objects)
		for _, api := range apisOf(s.stored.Objects) {
			if now.APIs[api] && !slices.Contains(kept, api) {
				earlier.APIs[api] = true
			}
		}
	}
	p := newProbe(s.helm, r.in.Client)
	files, asked, err := p.render(now)
	if wasDeployed && err == nil {
		before, _, err := p.render(earlier)
		release.SameAsDeployed = err == nil && maps.Equal(before, files)
	}
	if err != nil {
		// The templates stopped short of some of their questions.
		asked.KubeVersion = s.helm.capabilities.KubeVersion.Version
		for _, file := range s.helm.chart.Raw {
			for _, match := range namedAPI.FindAllStringSubmatch(string(file.Data), -1) {
				asked.APIs[match[1]] = s.helm.capabilities.APIVersions.Has(match[1])
			}
		}
	}
	release.Capabilities = asked
}
