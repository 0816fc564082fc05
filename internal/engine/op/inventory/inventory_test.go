package inventory

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/internal/base/distinct"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/workloads"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/sbom"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

const address, web, job = "127.0.0.1:31999", "ghcr.io/acme/web:1", "docker.io/library/job:1"

func digest(letter string) string { return "sha256:" + strings.Repeat(letter, 64) }

func rewritten(name string) string {
	rewritten, _ := transform.ImageTransformHost(address, name)
	return rewritten
}

// pulled is a container that has pulled from zarf's registry.
func pulled(name, image, letter string) workloads.Container {
	return workloads.Container{Name: name, Image: rewritten(image), ImageID: address + "/any@" + digest(letter)}
}

func object(kindAndName, controller string, containers ...workloads.Container) workloads.Workload {
	kind, name, _ := strings.Cut(kindAndName, "/")
	made := workloads.Workload{Kind: kind, Namespace: "shop", Name: name, UID: types.UID(kindAndName), Containers: containers}
	if kind == "Pod" {
		made.Phase = corev1.PodRunning
	}
	if kind, name, has := strings.Cut(controller, "/"); has {
		made.Controller = &metav1.OwnerReference{Kind: kind, Name: name, UID: types.UID(controller)}
	}
	return made
}

func with(made workloads.Workload, edit func(*workloads.Workload)) workloads.Workload {
	edit(&made)
	return made
}

// site has the package shop, whose version 2 is a differential that leaves job to version 1, which also had old:1.
// The package init was deployed by zarf's command line.
func site(t *testing.T, all ...workloads.Workload) *facts {
	t.Helper()
	list := imagelist.Of(receipt.Subject{Package: "shop"})
	var definition v1alpha1.ZarfPackage
	for _, build := range [][4]string{{"0", "", "old:1", "0"}, {"1", "", job, "b"}, {"2", "1", web, "a"}} {
		definition.Metadata.Version, definition.Metadata.AggregateChecksum = build[0], build[0]
		definition.Build.DifferentialPackageVersion, definition.Build.Differential = build[1], build[1] != ""
		image, err := imagelist.Locate(build[2], digest(build[3]))
		assert.NilError(t, err)
		list.Add(definition, []imagelist.Image{image})
	}
	f := &facts{
		workloads: all, state: &state.State{}, address: address,
		namespaces: map[string]map[string]string{"default": {"zarf.dev/agent": "ignore"}},
	}
	f.addPackages([]*imagelist.List{list}, []state.DeployedPackage{
		{Name: "shop", Data: definition},
		{Name: "init", Data: v1alpha1.ZarfPackage{Components: []v1alpha1.ZarfComponent{{Images: []string{"registry:3"}}}}},
	})
	return f
}

func TestImages(t *testing.T) {
	long := strings.Repeat("c", 55)
	template := func(image string) workloads.Container { return workloads.Container{Name: "c", Image: image} }
	noted := func(key, name string) func(*workloads.Workload) {
		return func(w *workloads.Workload) {
			w.Annotations = map[string]string{"zarf.dev/original-image-" + key: name}
		}
	}
	for name, row := range map[string]struct {
		all  []workloads.Workload
		want string
	}{
		"a Deployment in the midst of a rollout of one tag": {[]workloads.Workload{
			object("Deployment/web", "", template(web)), object("ReplicaSet/web-1", "Deployment/web", template(web)),
			object("Pod/a", "ReplicaSet/web-1", pulled("c", web, "a")), object("Pod/b", "ReplicaSet/web-1", pulled("c", web, "a")),
			object("Pod/c", "ReplicaSet/web-1", pulled("c", web, "f")),
			with(object("Pod/d", "ReplicaSet/web-1", template(rewritten(web))), func(w *workloads.Workload) { w.Phase = corev1.PodPending }),
		}, web + " a [shop] Deployment shop/web 2; " + web + " f [] Deployment shop/web 1"},
		"a CronJob with no pod, from a differential's base": {
			[]workloads.Workload{object("CronJob/nightly", "", template("job:1"))}, job + " b [shop] CronJob shop/nightly 0",
		},
		"one that the agent ignores will not get the package's": {
			[]workloads.Workload{with(object("CronJob/n", "", template(job)), func(w *workloads.Workload) { w.Namespace = "default" })},
			job + "  [shop] CronJob default/n 0",
		},
		"an earlier version's": {
			[]workloads.Workload{object("Pod/p", "", pulled("c", "old:1", "0"))}, "docker.io/library/old:1 0 [shop] Pod shop/p 1",
		},
		"no package's, under a custom controller": {
			[]workloads.Workload{with(object("Pod/p", "Rollout/r", pulled("c", "quay.io/x:1", "e")), noted("c", "quay.io/x:1"))},
			"quay.io/x:1 e [] Rollout shop/r 1",
		},
		"two long names share an annotation": {[]workloads.Workload{
			object("Job/j", "", workloads.Container{Name: long + "1", Image: "quay.io/x:1"}),
			with(object("Pod/p", "Job/j", pulled(long+"1", "quay.io/x:1", "e"), pulled(long+"2", "quay.io/y:1", "f")), noted(long[:48], "quay.io/y:1")),
		}, "quay.io/x:1 e [] Job shop/j 1; quay.io/y:1 f [] Job shop/j 1"},
		"a stale annotation on a static pod": {
			[]workloads.Workload{with(object("Pod/p", "Node/n", workloads.Container{Name: "c", Image: "quay.io/x:2", ImageID: digest("e")}), noted("c", web))},
			"quay.io/x:2 e [] Pod shop/p 1",
		},
		"pinned by digest": {
			[]workloads.Workload{with(object("Pod/p", "", pulled("c", "quay.io/x:1@"+digest("e"), "e")), noted("c", "quay.io/x:1@"+digest("e")))},
			"quay.io/x:1@" + digest("e") + " e [] Pod shop/p 1",
		},
		"zarf's own, which names the registry": {
			[]workloads.Workload{object("Pod/p", "", pulled("c", address+"/library/registry:3", "e"))}, "docker.io/library/registry:3 e [init] Pod shop/p 1",
		},
		"a node that reports another repository": {
			[]workloads.Workload{object("Pod/p", "", workloads.Container{Name: "c", Image: rewritten(web), ImageID: "ghcr.io/acme/web@" + digest("f")})},
			web + " f [shop] Pod shop/p 1",
		},
		"a base that no record names": {
			[]workloads.Workload{with(object("Job/j", "", template("base:1")), func(w *workloads.Workload) { w.Labels = map[string]string{"zarf.dev/package": "shop"} })},
			"docker.io/library/base:1  [shop] Job shop/j 0",
		},
		"no valid name": {[]workloads.Workload{object("Job/j", "", template("###ZARF_VAR###"))}, "###ZARF_VAR###  [] Job shop/j 0"},
	} {
		f := site(t, row.all...)
		var got []string
		for _, image := range f.group(f.uses()) {
			assert.Assert(t, cmp.Len(image.Workloads, 1), name)
			got = append(got, fmt.Sprintf("%s %.1s %v %s %d", image.Reference, strings.TrimPrefix(image.Digest, "sha256:"),
				image.Packages, image.Workloads[0], image.Workloads[0].Pods))
		}
		assert.Check(t, cmp.Equal(strings.Join(got, "; "), row.want), name)
	}
}

func TestJudge(t *testing.T) {
	const library = "pkg:npm/lodash >= 4, < 4.17.21"
	whole, sure, doubtful := sbom.Description{Whole: true}, []sbom.Hit{{}}, []sbom.Hit{{Doubt: "odd"}}
	for _, row := range []struct {
		find              any
		reference, digest string
		described         sbom.Description
		want              Status
	}{
		{library, web, digest("a"), whole, Clean},
		{library, web, digest("a"), sbom.Description{}, Unknown},
		{library, web, "", sbom.Description{}, Unknown},
		{library, web, digest("a"), sbom.Description{Whole: true, Hits: doubtful}, Unknown},
		{library, web, digest("a"), sbom.Description{Hits: sure}, Found},
		{map[string]any{"purl": "pkg:npm/lodash", "version": "< 5"}, web, digest("a"), whole, Clean},
		{[]any{library, map[string]any{"image": "acme/*"}}, web, digest("a"), sbom.Description{}, Found},
		{"nginx,web", web, "", sbom.Description{}, Found},
		{"web:1", rewritten(web), "", sbom.Description{}, Found},
		{"ghcr.io/acme/*", rewritten(web), "", sbom.Description{}, Unknown},
		{"nginx", rewritten(web), "", sbom.Description{}, Clean},
		{"web:1.*", web, "", sbom.Description{}, Clean},
		{"web:1", web + "@" + digest("a"), digest("a"), sbom.Description{}, Found},
		{"web:1", "ghcr.io/acme/web@" + digest("a"), digest("a"), sbom.Description{}, Unknown},
		{digest("a"), web, digest("a"), sbom.Description{}, Found},
		{digest("a"), web, digest("b"), sbom.Description{}, Clean},
		{digest("a"), web, "", sbom.Description{}, Unknown},
		{digest("a")[:19], web, digest("a"), sbom.Description{}, Found},
		{digest("a")[7:], web, digest("a"), sbom.Description{}, Found},
		{"sha256:aaaa*", web, digest("a"), sbom.Description{}, Found},
		{"web@" + digest("a")[:19], web, digest("a"), sbom.Description{}, Found},
		{digest("a")[7:19], web, digest("b"), sbom.Description{}, Clean},
		{"nginx@" + digest("a"), web, "", sbom.Description{}, Clean},
		{[]any{}, web, "", sbom.Description{}, ""},
	} {
		var find Questions
		assert.NilError(t, find.UnmarshalParam(row.find))
		image := grouped{Image: Image{Reference: row.reference, Digest: row.digest}}
		image.digests = distinct.Append(nil, row.digest)
		image.judge(Request{Find: find}, row.described, address)
		assert.Check(t, image.Status == row.want && (image.Reason != "") == (row.want == Unknown), "%v: %+v", row, image)
	}
}

func TestBadQuestions(t *testing.T) {
	for want, value := range map[string]any{
		"starts with pkg:":     "log4j-core < 2.17",
		"either image or purl": []any{""},
		"in quotes":            map[string]any{"purl": "pkg:npm/a", "version": 2.1},
		"is for a purl":        map[string]any{"image": "a", "version": "1"},
		"not a parameter":      map[string]any{"purl": "pkg:npm/a", "range": "1"},
		"not in both":          map[string]any{"purl": "pkg:npm/a < 2", "version": "1"},
	} {
		assert.ErrorContains(t, new(Questions).UnmarshalParam(value), want)
	}
}
