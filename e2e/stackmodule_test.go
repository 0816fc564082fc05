package e2e

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

const stackModulePlay = `
- hosts: all
  gather_facts: false
  module_defaults:
    airgap.zarf.zarf_stack:
      name: platform
      directory: "{{ folder }}"
      parallel: 4
      check_health: true
      packages:
        - {path: "{{ db_package }}", components: [-web], outputs: [DB_LOGIN]}
        - {path: "{{ web_package }}", needs: []}
        - {path: "{{ shop_package }}", needs: ["{{ db }}"], imports: {MESSAGE: "{{ db }}.DB_LOGIN"}}
  tasks:
    - {name: preview, airgap.zarf.zarf_stack: {}, check_mode: true, register: preview}
    - name: another plan
      airgap.zarf.zarf_stack: {plan_digest: "{{ preview.zarf.planDigest }}", skip: ["{{ shop }}"]}
      ignore_errors: true
    - {name: apply, airgap.zarf.zarf_stack: {plan_digest: "{{ preview.zarf.planDigest }}"}}
    - {name: again, airgap.zarf.zarf_stack: {plan_digest: "{{ preview.zarf.planDigest }}"}}
    - name: half done
      airgap.zarf.zarf_stack:
        packages:
          - {path: "{{ shop_package }}", set_variables: {MESSAGE: "{{ inventory_hostname }}"}, sensitive_variables: [MESSAGE]}
          - {path: "{{ broken_package }}", retries: 1}
          - {path: "{{ web_package }}", set_variables: {MESSAGE: never}}
`

func TestStackModuleInAPlay(t *testing.T) {
	t.Parallel()
	db, web, shop := newDriftApp(t, "module-db", "overrides"), cluster.Unique("module-web"), cluster.Unique("module-shop")
	run := ansible.Playbook(t, stackModulePlay, ansible.On(db), ansible.Diff(), ansible.Verbosity(3), ansible.Vars(ansible.Args{
		"folder": db.Args["directory"], "db": db.Name, "shop": shop,
		"db_package": db.Args["package"], "web_package": fixture.App(t, web), "shop_package": fixture.Settings(t, shop),
		"broken_package": fixture.FromFiles(t, fixture.Files{"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: module-broken}\n" +
			"components: [{name: broken, required: true, actions: {onDeploy: {before: [{cmd: exit 1}]}}}]"}),
	}))
	each := func(task ansible.Task, key string) string {
		return task.Text("zarf.packages.0."+key) + " " + task.Text("zarf.packages.1."+key) + " " + task.Text("zarf.packages.2."+key)
	}

	assert.Equal(t, each(run.Task(t, "preview").Is(t, ansible.Changed), "health"), "absent absent absent")
	assert.Equal(t, run.Task(t, "another plan").Is(t, ansible.Failed, "plan_digest").Get("changed"), false)
	applied := run.Task(t, "apply").Is(t, ansible.Changed)
	assert.Equal(t, each(applied, "status")+", "+each(applied, "health"), "changed changed changed, healthy healthy healthy")
	assert.Equal(t, each(run.Task(t, "again").Is(t, ansible.OK), "health"), "healthy healthy healthy")
	db.ReadyPods(t, web, "app="+web)
	scenario.Hides(t, run, "made-by-an-action")

	half := run.Task(t, "half done").Is(t, ansible.Failed, "module-broken")
	assert.Equal(t, each(half, "status")+", "+half.Text("changed"), "changed failed blocked, true")
	assert.Equal(t, db.ConfigMap(t, shop, shop)["message"]+" "+db.ConfigMap(t, web, web)["message"], "localhost hello")
}

// A preview starts no pod, so an API server that zarf has never seen is empty enough.
func TestStackModulePreviewsAnEmptyCluster(t *testing.T) {
	t.Parallel()
	user := cluster.FreshBare(t).NewUser(t)
	const group = "preview.example"
	run := ansible.Module(t, "zarf_stack", ansible.Args{"name": "platform", "packages": []ansible.Args{
		{"path": fixture.ConnectedProvider(t), "connected": true},
		{"path": fixture.FullInit(t)},
		{"path": stackPackage(t, "preview-crd", "requires: {packages: [{name: init}], storage: {defaultClass: true}}", stackCRD(group))},
		{"path": stackPackage(t, "preview-user", "requires: {crds: [widgets."+group+"]}", "---\napiVersion: "+group+"/v1\nkind: Widget\nmetadata: {name: a}\n")},
		{"path": fixture.App(t, "preview-app")},
	}}, ansible.On(user), ansible.Check(), ansible.Diff()).Is(t, ansible.Changed)
	assert.Check(t, cmp.Len(run.Strings("warnings"), 0))
	assert.Check(t, cmp.Contains(run.Output, "+kind: Widget"))
	assert.Check(t, cmp.Len(user.Writes(t), 0))
}
