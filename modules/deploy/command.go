package deploy

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// command renders the parameters for zarf, once the task's zarf_config has filled in those that are unset.
func command(task *module.Task, p *parameters) (*zarfcli.Command, error) {
	deploy := zarfcli.New("package", "deploy")
	if err := p.Resolve(task, deploy, p); err != nil {
		return nil, err
	}
	deploy.AddParams(p)
	deploy.Flag("confirm", "true")
	p.Show(deploy, p.Package)
	return deploy, nil
}
