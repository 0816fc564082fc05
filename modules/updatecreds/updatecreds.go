// Package updatecreds is the Ansible module zarf_update_creds.
package updatecreds

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfmain"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Changes the credentials of zarf's registry, git server or agent, unless they already hold. A password that the task
leaves out is kept; rotate asks for new ones.

New passwords are saved in the cluster before they are applied, and an update that failed midway is finished by the next run.
Pull Secrets follow, and init tasks that name no old password stay ok. No password is returned: read them with zarf_state_info.

For an external registry or git server, the module changes what zarf and its pull Secrets log in with, and not the server's accounts.

Check mode writes nothing. With --diff it shows which settings would change, with passwords masked.`

const examples = `
- name: Set the registry's push password, and keep the pull password
  airgap.zarf.zarf_update_creds:
    service: registry
    registry_push_password: "{{ vault_registry_password }}"

- name: Generate new passwords for the git server
  airgap.zarf.zarf_update_creds:
    service: git
    rotate: true

- name: Renew the agent's certificate in its last month
  airgap.zarf.zarf_update_creds:
    service: agent
    renew_before: 30d`

// Modules returns the module.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_update_creds", Version: version, Short: "Change the credentials of zarf's registry, git server or agent",
		Description: description, Examples: examples, Programs: zarfmain.Programs(),
	}, run)}
}

// update is one task's request.
type update struct {
	request
	task    *module.Task
	params  *parameters
	result  *result
	command *zarfcli.Command
	client  *kube.Client
}

func run(ctx context.Context, task *module.Task, p *parameters, result *result) (err error) {
	u := &update{task: task, params: p, result: result}
	result.Service, result.ChangedSignal = p.Service, module.SignalComplete
	if u.command, err = command(task, p); err != nil {
		return err
	}
	result.Command = u.command.String()
	u.request = request{service: p.Service, given: p.login(), rotate: p.Rotate, force: p.Force, renewBefore: p.RenewBefore, generate: rand.Text}
	if u.certificate, err = p.Read(task); err != nil {
		return err
	}
	config, err := task.RESTConfig()
	if err != nil {
		return err
	}
	if u.client, err = kube.New(config); err != nil {
		return err
	}
	return kube.Explain(u.converge(ctx))
}

func (u *update) converge(ctx context.Context) error {
	seen, decided, err := u.assess(ctx)
	switch {
	case lease.Contended(ctx, u.task, u.client.Typed, lease.Init):
	case errors.Is(err, errNotSetUp) && u.task.CheckMode:
		u.task.Warn("unless an earlier task sees to it, this task will fail: %v", err)
		u.report(facts{}, plan{reasons: []module.Reason{{Reason: "unverified", Detail: fmt.Sprintf("the %s is not set up yet", u.service)}}})
		u.task.Changed = true
		return nil
	case err != nil:
		return err
	case u.task.CheckMode || decided.empty():
		u.report(seen.facts, decided)
		u.task.Changed = !decided.empty()
		return nil
	}

	lock, err := u.params.Acquire(ctx, u.task, u.client.Typed, lease.Init)
	if err != nil {
		return err
	}
	defer lock.Release()
	if seen, decided, err = u.assess(lock.Context); err != nil {
		return err
	}
	u.report(seen.facts, decided)
	if decided.empty() {
		return nil
	}
	return u.apply(lock, seen, decided)
}

func (u *update) assess(ctx context.Context) (*situation, plan, error) {
	seen, err := u.observe(ctx)
	if err != nil {
		return nil, plan{}, err
	}
	decided, err := decide(seen.facts, u.request, time.Now())
	u.task.Secrets.Add(decided.wanted.secrets()...)
	if err == nil && decided.runZarf {
		err = errors.Join(u.preflight(ctx, seen, decided), u.warnOfCopies(ctx, seen.stored, decided.wanted.Login))
	}
	return seen, decided, err
}
