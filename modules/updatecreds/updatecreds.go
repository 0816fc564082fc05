// Package updatecreds is the Ansible module zarf_update_creds.
package updatecreds

import (
	"context"
	"crypto/rand"
	_ "embed"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Changes the credentials of zarf's registry, git server or agent, unless they already hold. A password that the task
leaves out is kept; rotate asks for new ones.

New passwords are saved in the cluster before they are applied, and an update that failed midway is finished by the
next run. Pull Secrets follow, and init tasks that name no old password stay ok. No password is returned: read them
with zarf_state_info.

For an external registry or git server, the module changes what zarf and its pull Secrets log in with, and not the
server's accounts.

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
		Name: "zarf_update_creds", Version: version,
		Short:       "Change the credentials of zarf's registry, git server or agent",
		Description: description, Examples: examples,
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
	u.request = request{
		service: p.Service, given: p.login(), rotate: p.Rotate, force: p.Force, renewBefore: p.RenewBefore,
		recoverPending: p.RecoverPending, checkMode: task.CheckMode, generated: [2]string{rand.Text(), rand.Text()},
	}
	if u.certificate, err = p.Read(task); err != nil {
		return err
	}
	task.Secrets.Add(u.generated[:]...)
	task.Secrets.Add(intent{Login: u.given, Certificate: u.certificate}.secrets()...)
	config, err := task.RESTConfig()
	if err != nil {
		return err
	}
	if u.client, err = kube.New(config); err != nil {
		return err
	}
	return kube.Explain(flow.Run(ctx, task, &result.Report, flow.Stages[*observed, plan]{
		Observe: u.observe, Deepen: u.observeObstacles,
		Plan:         func(seen *observed) plan { return decide(seen.facts, u.request) },
		Lock:         func(*observed) flow.Locker { return flow.OnLease(task, p.Locking, u.client.Typed, lease.Init) },
		WaitWhenIdle: true,
		Report: func(_ context.Context, seen *observed, decided plan) error {
			u.report(seen.facts, decided)
			return nil
		},
		Apply: func(lock *lease.Lock, seen *observed, decided plan) error {
			return u.restoreAfter(lock, u.apply(lock, seen, decided))
		},
	}))
}
