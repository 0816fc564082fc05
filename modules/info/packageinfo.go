package info

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var packageInfoSpec = module.Spec{
	Name:  "zarf_package_info",
	Short: "List the zarf packages deployed to a cluster",
	Description: `Lists what zarf package list would. It changes nothing, runs in check mode, and needs no init.

zarf records a package before it has deployed it, so look at each entry's unfinished too.`,
	Examples: `
- name: List the deployed packages
  airgap.zarf.zarf_package_info:
  register: deployed

- name: Show their versions
  ansible.builtin.debug:
    msg: "{{ deployed.packages | items2dict(key_name='package', value_name='version') }}"
`,
}

type packageInfoResult struct {
	Packages []judge.Package `json:"packages" doc:"The deployed packages, by name."`
}

func packageInfo(ctx context.Context, task *module.Task, _ *noParams, result *packageInfoResult) error {
	cluster, err := observe.Connect(task)
	if err != nil {
		return err
	}
	result.Packages, err = cluster.Packages(ctx)
	task.Msg = wording.Count(len(result.Packages), "package") + " deployed"
	return err
}
