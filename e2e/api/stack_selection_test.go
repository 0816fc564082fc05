package api

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

func TestStackTakesAnEmptyListForNoneAndRemovesItemsInReverse(t *testing.T) {
	t.Parallel()
	var present, gone []ansible.Args
	for _, name := range []string{"none-a", "none-b", "none-c"} {
		path := member{name: name, actions: scripted}.build(t)
		present, gone = append(present, ansible.Args{"path": path}), append(gone, ansible.Args{"path": path, "state": "absent"})
	}
	s, none := newStack(t, cluster.SharedBare(t), present...), []string{}
	hasStatuses(t, s.with(ansible.Args{"only": none}).audited(t).Is(t, ansible.OK), "skipped skipped skipped")
	s.apply(t).Is(t, ansible.Changed)
	s.with(ansible.Args{"only": none, "state": "absent"}).audited(t).Is(t, ansible.OK)
	s.listing(present[0]).with(ansible.Args{"only": none, "prune": true}).apply(t).Is(t, ansible.OK)
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": "none-a", "components": none}, ansible.On(s)).Is(t, ansible.OK)

	s.Kubectl(t, "delete", "configmap/none-a", "--namespace=none-a").OK(t)
	s.with(ansible.Args{"ignore_drift": []ansible.Args{{"kind": "ConfigMap", "paths": none}}}).check(t).Is(t, ansible.Changed, "none-a")

	s.listing(gone[0], present[1], gone[2]).converges(t, "changed changed ok")
	assert.Equal(t, s.log(t), "none-a none-b none-c -none-c -none-a")
}

func TestStackRefusesOnePackageTwiceWithOtherInputs(t *testing.T) {
	t.Parallel()
	path := member{name: "listed-twice"}.build(t)
	s := newStack(t, cluster.SharedBare(t))
	plain, other := ansible.Args{"path": path}, ansible.Args{"path": path, "name": "again", "set_variables": saying("other")}
	s.listing(plain, other).isRefused(t, "items 1 and 2 both deploy component listed-twice of listed-twice")
	s.listing(plain, ansible.Args{"path": member{name: "listed-twice"}.build(t, fixture.Version("2.0.0"))}).isRefused(t, "items 1 and 2 both deploy")

	other["namespace"] = "twice-north"
	asByDefault := s.listing(plain, other, ansible.Args{"path": path, "set_variables": saying("hello")})
	asByDefault.apply(t).Is(t, ansible.Changed)
	asByDefault.audited(t).Is(t, ansible.OK)
}

func TestStackConvergesOnADifferentialPackage(t *testing.T) {
	t.Parallel()
	files := fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: layered, version: 1.0.0}
components:
  - name: web
    required: true
    images: ["registry.test/layered/web:1"]
    manifests: [{name: web, namespace: layered, noWait: true, files: [web.yaml]}]
`,
		"web.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "registry.test/layered/web:1"}]}
`,
	}
	base := fixture.FromFiles(t, files)
	differential := fixture.FromFiles(t, files, fixture.Version("2.0.0"), fixture.Flags("--differential="+base))
	s := newStack(t, newSite(t).Cluster).with(ansible.Args{"plain_http": true})
	folder := s.with(ansible.Args{"folder": folderOf(t, base, differential)})
	s.listing(ansible.Args{"path": differential}).isRefused(t, "leaves to its base")

	hasStatuses(t, folder.check(t).Is(t, ansible.Changed), "changed changed")
	assert.Equal(t, each(folder.apply(t).Is(t, ansible.Changed), "deployedVersion"), "1.0.0 2.0.0")
	pinned := folder.with(ansible.Args{"overrides": ansible.Args{"layered": ansible.Args{"version": "2.0.0"}}})
	for _, task := range []stackTask{folder, pinned, s.listing(ansible.Args{"path": base}, ansible.Args{"path": differential})} {
		again := hasStatuses(t, task.audited(t).Is(t, ansible.OK), "skipped ok")
		assert.Check(t, cmp.Contains(again.Text("zarf.packages.0.msg"), "only the base of version 2.0.0"))
	}
}
