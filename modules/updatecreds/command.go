package updatecreds

import (
	"strconv"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// command renders the parameters for zarf, once the task's zarf_config has filled in those that are unset.
func command(task *module.Task, p *parameters) (*zarfcli.Command, error) {
	update := zarfcli.New("tools", "update-creds", p.Service)
	p.configured = true
	if err := p.Resolve(task, update, p); err != nil {
		return nil, err
	}
	for _, field := range p.misfits() {
		field.In(p).SetZero()
	}
	update.AddParams(p)
	update.Flag("confirm", "true")
	if p.ForceConflicts != nil {
		update.Flag("force-conflicts", strconv.FormatBool(*p.ForceConflicts))
	}
	if p.Service != agent && !p.Rotate {
		// An operator who left these out would get new ones.
		update.ShowFlag(p.Service+"-push-password", redact.Placeholder)
		update.ShowFlag(p.Service+"-pull-password", redact.Placeholder)
	}
	return update, nil
}

// instruct gives zarf the plan's credentials in full, so that it generates no password of its own.
func instruct(task *module.Task, update *zarfcli.Command, service string, stored login, wanted intent) error {
	if service == agent {
		if wanted.Certificate == nil {
			return nil
		}
		return agenttls.Pass(task, update, *wanted.Certificate)
	}
	// Given any address, zarf works out the registry's mode anew.
	update.PassFlag(service + "-url")
	if wanted.Login.Address != stored.Address {
		update.PassFlag(service+"-url", wanted.Login.Address)
	}
	update.PassFlag(service+"-push-username", wanted.Login.PushUsername)
	update.PassFlag(service+"-pull-username", wanted.Login.PullUsername)
	update.Config("init."+service+".push_password", wanted.Login.PushPassword)
	update.Config("init."+service+".pull_password", wanted.Login.PullPassword)
	return nil
}
