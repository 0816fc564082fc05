package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func TestOneTasksOutputOverridesAnothersChart(t *testing.T) {
	t.Parallel()
	db, web := newDriftApp(t, "outputs-db", "overrides"), newDriftApp(t, "outputs-web", "overrides")
	play := func(options ...ansible.Option) ansible.Run {
		return ansible.Tasks(t, `
- name: db
  airgap.zarf.zarf_package_deploy:
    package: "{{ db_package }}"
    directory: "{{ folder }}"
    components: [-web]
    outputs: [DB_HOST, DB_LOGIN]
  register: db
- name: web
  airgap.zarf.zarf_package_deploy:
    package: "{{ web_package }}"
    components: [-db]
    chart_overrides:
      web:
        shop-chart:
          resources: {limits: {memory: 256Mi}}
          ratio: "{{ db.zarf.outputs.DB_HOST }}"
`, append(options, ansible.On(db), ansible.Diff(), ansible.Verbosity(3),
			ansible.Vars(ansible.Args{"db_package": db.Args["package"], "web_package": web.Args["package"], "folder": db.Args["directory"]}))...).OK(t)
	}
	assert.DeepEqual(t, play(ansible.Check()).Task(t, "db").Strings("zarf.outputsUnknown"), []string{"DB_HOST", "DB_LOGIN"})
	first := play()
	assert.DeepEqual(t, first.Statuses(), []ansible.Status{ansible.Changed, ansible.Changed})
	assert.DeepEqual(t, web.ConfigMap(t, web.Name, "web"), map[string]string{"limits": `{"cpu":"100m","memory":"256Mi"}`, "ratio": "db-1.north"})
	scenario.Hides(t, first, "made-by-an-action")
	scenario.Hides(t, play().Unchanged(t), "made-by-an-action")

	db.Zarf(t, "package", "remove", db.Name, "--confirm").OK(t)
	db.Kubectl(t, "wait", "--for=delete", "secret/zarf-ansible-outputs."+db.Name, "secret/zarf-ansible."+db.Name, "--namespace=zarf", "--timeout=2m").OK(t)
}
