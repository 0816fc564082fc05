package api

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestTheExamplesOfStacksRun(t *testing.T) {
	t.Parallel()
	examples, task := tools.Examples(t, "reference/stacks.md", 3), newInit(t, "")
	db := member{name: "db", actions: "{onDeploy: {after: [{cmd: echo db.svc, setVariables: [{name: DB_HOST}]}]}}"}.build(t)
	shop := member{name: "shop"}.build(t, fixture.Replace("LOGIN", "DATABASE"))
	s := newStack(t, task.Cluster)
	ansible.Playbook(t, examples[0], ansible.On(s), ansible.Vars(ansible.Args{"init_package": task.args["init_package"], "db_package": db, "shop_package": shop})).OK(t)
	assert.DeepEqual(t, s.ConfigMap(t, "shop", "shop"), map[string]string{"message": "welcome", "given": "db.svc"})

	plan := filepath.Join(t.TempDir(), "plan")
	review := strings.NewReplacer("/srv/zarf", folderOf(t, shop), "/var/tmp/platform.plan", plan).Replace(examples[1])
	first, second, _ := strings.Cut(review, "\n\n")
	ansible.Tasks(t, first, ansible.On(s)).OK(t)
	digest := regexp.MustCompile(`Digest: (\S+)`).FindStringSubmatch(tools.ReadFile(t, plan))[1]
	ansible.Tasks(t, second, ansible.On(s), ansible.Vars(ansible.Args{"reviewed_digest": digest})).OK(t)
	assert.Equal(t, s.message(t, "shop"), "hello")
}
