package remove

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// command renders the parameters for zarf, once the task's zarf_config has filled in those that are unset.
func command(ctx context.Context, task *module.Task, p *parameters) (*zarfcli.Command, error) {
	remove := zarfcli.New("package", "remove")
	if err := p.Resolve(task, remove, p); err != nil {
		return nil, err
	}
	remove.AddParams(p)
	remove.Flag("confirm", "true")
	p.Show(remove, p.Package)
	_, err := p.Load(ctx, task, remove)
	return remove, err
}
