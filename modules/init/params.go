package zarfinit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
)

type parameters struct {
	converge.Params
	agenttls.Files

	InitPackage  string `param:"init_package,path,ref" doc:"The init package: a tarball or the first of its split parts on the host, a folder to search, an oci:// reference, or an https:// address with shasum. Unset, directory is searched. A local package's folder is the default working directory."`
	StorageClass string `param:"storage_class" flag:"storage-class" doc:"The StorageClass of the registry and the git server. Unset, what the cluster has is kept."`

	RegistryURL          string `param:"registry_url" flag:"registry-url" doc:"An external registry, as host:port with an optional path, in place of zarf's own."`
	RegistryMode         string `param:"registry_mode" flag:"registry-mode" choices:"nodeport,proxy,external" doc:"How nodes reach the registry. Unset, what the cluster has is kept; a first init uses nodeport, or external with registry_url."`
	RegistryPort         int    `param:"registry_port" flag:"registry-port" doc:"The registry's node port, or its host port in proxy mode."`
	RegistrySecret       string `param:"registry_secret,secret" flag:"registry-secret" config:"init.registry.secret" doc:"The secret with which zarf's registry signs its state. Unset, one is generated."`
	RegistryPushUsername string `param:"registry_push_username" flag:"registry-push-username" doc:"The user that pushes images."`
	RegistryPushPassword string `param:"registry_push_password,secret" flag:"registry-push-password" config:"init.registry.push_password" doc:"The password of the user that pushes images. Unset, one is generated, or the stored one is kept."`
	RegistryPullUsername string `param:"registry_pull_username" flag:"registry-pull-username" doc:"The user that pulls images."`
	RegistryPullPassword string `param:"registry_pull_password,secret" flag:"registry-pull-password" config:"init.registry.pull_password" doc:"The password of the user that pulls images. Unset, one is generated, or the stored one is kept."`

	GitURL          string `param:"git_url" flag:"git-url" doc:"An external git server, in place of the git-server component."`
	GitPushUsername string `param:"git_push_username" flag:"git-push-username" doc:"The user that pushes repositories."`
	GitPushPassword string `param:"git_push_password,secret" flag:"git-push-password" config:"init.git.push_password" doc:"The password of the user that pushes repositories. Unset, one is generated, or the stored one is kept."`
	GitPullUsername string `param:"git_pull_username" flag:"git-pull-username" doc:"The user that pulls repositories."`
	GitPullPassword string `param:"git_pull_password,secret" flag:"git-pull-password" config:"init.git.pull_password" doc:"The password of the user that pulls repositories. Unset, one is generated, or the stored one is kept."`

	InjectorImage       string `param:"injector_image" flag:"injector-image" doc:"An image that every node has, in which the injector runs. Unset, zarf borrows a running pod's."`
	InjectorPort        int    `param:"injector_port" flag:"injector-port" doc:"The injector's node port, or its host port in proxy mode."`
	AgentMutationPolicy string `param:"agent_mutation_policy" flag:"agent-mutation-policy" choices:"all,labeled" doc:"Whether the agent rewrites all objects or only labelled ones. Unset, what the cluster has is kept; a first init uses all."`

	PlanDigest stackitem.PlanDigest `param:"plan_digest,nonempty" doc:"The zarf.planDigest of an earlier run, usually one with --check. The task then applies exactly that plan, or fails before any write. With nothing left to do it is ok."`
}

// settings keeps only the parameters that go into zarf's state.
func (p *parameters) settings() parameters {
	own := *p
	own.Params, own.Files, own.InitPackage, own.PlanDigest = converge.Params{}, agenttls.Files{}, "", ""
	return own
}

// gitLogin is empty if the task gives no part of the git server's logins.
func (p *parameters) gitLogin() string {
	return p.GitPushUsername + p.GitPushPassword + p.GitPullUsername + p.GitPullPassword
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	var problems []error
	for _, port := range []struct {
		name  string
		value int
	}{{"registry_port", p.RegistryPort}, {"injector_port", p.InjectorPort}} {
		if port.value < 0 || port.value > 65535 {
			problems = append(problems, fmt.Errorf("%s: %d is not a port", port.name, port.value))
		}
	}
	if p.RegistryURL == "" {
		return problems
	}
	if strings.Contains(p.RegistryURL, "://") {
		problems = append(problems,
			errors.New("registry_url: write it as host:port with no scheme; "+
				"for a registry without TLS, set plain_http"))
	}
	if p.RegistryMode != "" && p.RegistryMode != "external" {
		problems = append(problems, fmt.Errorf("registry_url names an external registry, "+
			"which registry_mode: %s contradicts; leave one out", p.RegistryMode))
	}
	if p.RegistryPort != 0 || p.InjectorPort != 0 || p.InjectorImage != "" || p.RegistrySecret != "" {
		problems = append(problems,
			errors.New("registry_port, registry_secret, injector_port and injector_image are for zarf's own registry; "+
				"leave them out with registry_url"))
	}
	return problems
}
