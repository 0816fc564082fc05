package updatecreds

import (
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// The services, as zarf's subcommands name them.
const (
	registry = "registry"
	git      = "git"
	agent    = "agent"
)

type parameters struct {
	zarfcli.Config
	lease.Locking
	registryParameters
	gitParameters
	agenttls.Files

	Service        string        `param:"service,required" choices:"registry,git,agent" doc:"Whose credentials to update."`
	Rotate         bool          `param:"rotate" default:"false" doc:"Generate each password that the task leaves out, or a new certificate for the agent. The task then changes on every run. It is for zarf's own registry and git server, not external ones."`
	RenewBefore    time.Duration `param:"renew_before" doc:"For the agent: renew a certificate that ends within this time, such as 30d. Unset, only one that has ended is renewed."`
	ForceConflicts *bool         `param:"force_conflicts" doc:"For the registry and the agent: take back fields of their objects that someone else now owns, as after kubectl edit."`
	RecoverPending bool          `param:"recover_pending" default:"false" doc:"Mark the service's Helm release as failed if something other than this module left it pending. Be sure that no other Helm or zarf is working on it."`
	Force          bool          `param:"force" default:"false" doc:"Run zarf even when the credentials hold. Passwords are kept; an agent certificate that zarf generated is replaced."`

	// configured is set once zarf_config may have filled in the parameters of other services.
	configured bool
}

type registryParameters struct {
	RegistryURL          string `param:"registry_url" flag:"registry-url" doc:"The registry's address, as host:port with an optional path. No image is copied to a new one."`
	RegistryPushUsername string `param:"registry_push_username" flag:"registry-push-username" doc:"The user that pushes images."`
	RegistryPushPassword string `param:"registry_push_password,secret" flag:"registry-push-password" config:"init.registry.push_password" doc:"The password of the user that pushes images. Unset, the stored one is kept."`
	RegistryPullUsername string `param:"registry_pull_username" flag:"registry-pull-username" doc:"The user that pulls images."`
	RegistryPullPassword string `param:"registry_pull_password,secret" flag:"registry-pull-password" config:"init.registry.pull_password" doc:"The password of the user that pulls images. Unset, the stored one is kept, unless one user both pushes and pulls."`
}

type gitParameters struct {
	GitURL          string `param:"git_url" flag:"git-url" doc:"The address of an external git server. No repository is copied to a new one."`
	GitPushUsername string `param:"git_push_username" flag:"git-push-username" doc:"The user that pushes repositories. The users of zarf's own server cannot be renamed."`
	GitPushPassword string `param:"git_push_password,secret" flag:"git-push-password" config:"init.git.push_password" doc:"The password of the user that pushes repositories. Unset, the stored one is kept."`
	GitPullUsername string `param:"git_pull_username" flag:"git-pull-username" doc:"The user that pulls repositories."`
	GitPullPassword string `param:"git_pull_password,secret" flag:"git-pull-password" config:"init.git.pull_password" doc:"The password of the user that pulls repositories. Unset, the stored one is kept, unless one user both pushes and pulls."`
}

func fits(parameter, service string) bool {
	switch prefix, _, _ := strings.Cut(parameter, "_"); {
	case prefix == registry, prefix == git, prefix == agent:
		return prefix == service
	case parameter == "renew_before":
		return service == agent
	}
	return parameter != "force_conflicts" || service != git
}

// misfits lists the parameters that are set, and are not for the task's service.
func (p *parameters) misfits() []params.Field {
	var fields []params.Field
	for _, field := range params.Fields(reflect.TypeFor[parameters]()) {
		if !fits(field.Name, p.Service) && !field.In(p).IsZero() {
			fields = append(fields, field)
		}
	}
	return fields
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	var problems []error
	var names []string
	for _, field := range p.misfits() {
		names = append(names, field.Name)
	}
	if len(names) > 0 && p.Service != "" && !p.configured {
		problems = append(problems, fmt.Errorf("service: %s does not take %s; use a task for each service",
			p.Service, strings.Join(names, ", ")))
	}
	if strings.Contains(p.RegistryURL, "://") {
		problems = append(problems, errors.New("registry_url: write it as host:port, with no scheme"))
	}
	if address, err := url.Parse(p.GitURL); p.GitURL != "" &&
		(err != nil || address.Host == "" || address.User != nil) {
		problems = append(problems, errors.New("git_url: write it as https://host, with no login in it"))
	}
	if given := p.login(); strings.ContainsAny(given.PushUsername+given.PullUsername, ":\r\n") {
		problems = append(problems,
			fmt.Errorf("%[1]s_push_username and %[1]s_pull_username cannot hold a colon or a line break", p.Service))
	}
	return problems
}

// login is what the task gives of its service's.
func (p *parameters) login() login {
	if p.Service == git {
		return login{p.GitURL, p.GitPushUsername, p.GitPushPassword, p.GitPullUsername, p.GitPullPassword}
	}
	return login{
		p.RegistryURL, p.RegistryPushUsername, p.RegistryPushPassword, p.RegistryPullUsername, p.RegistryPullPassword,
	}
}
