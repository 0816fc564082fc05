package mirror

import (
	"errors"
	"net/url"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type parameters struct {
	Package    string             `param:"package,required,path,ref" doc:"The package: a path on the host (a tarball, or the .part000 of split parts), a store's source, or an oci://, https:// or http:// address."`
	Components zarfcli.Components `param:"components" flag:"components" doc:"The components to mirror, as a list or separated by commas. Names may be globs, and a leading - excludes. Unset, all of them, optional ones too."`
	Images     *bool              `param:"images" doc:"true mirrors only the images, and false only the repositories. With neither images nor repos, both are mirrored."`
	Repos      *bool              `param:"repos" doc:"true mirrors only the git repositories, and false only the images."`

	RegistryURL          string `param:"registry_url" flag:"registry-url" doc:"The registry to push to, as host:port with an optional path. Unset, the registry and login in the cluster's zarf state."`
	RegistryPushUsername string `param:"registry_push_username" flag:"registry-push-username" doc:"The login for registry_url. Unset, zarf-push."`
	RegistryPushPassword string `param:"registry_push_password,secret" flag:"registry-push-password" config:"init.registry.push_password" doc:"The password of registry_push_username."`
	NoImgChecksum        bool   `param:"no_img_checksum" flag:"no-img-checksum" doc:"Push each image under its own tag only, without the -zarf- tag that zarf's agent looks for."`

	GitURL          string `param:"git_url" flag:"git-url" doc:"The git server to push to, as an http:// or https:// URL. It must create a repository on its first push. Unset, the server and login in the cluster's zarf state."`
	GitPushUsername string `param:"git_push_username" flag:"git-push-username" doc:"The login for git_url, which also owns the repositories. Unset, zarf-git-user."`
	GitPushPassword string `param:"git_push_password,secret" flag:"git-push-password" config:"init.git.push_password" doc:"The password or token of git_push_username."`

	Retries      *int `param:"retries" flag:"retries" doc:"How many times each push is tried, and how many times the module repeats a request of its own after a 429 or a 5xx. Unset, 3 and 5."`
	VerifyLayers bool `param:"verify_layers" default:"false" doc:"Ask the registry itself for each layer, in each repository that has it. Otherwise the task reads the volume of zarf's own registry where it may, and asks any other registry once for each distinct layer. Either way, it pushes again what the registry has lost."`
	Force        bool `param:"force" default:"false" doc:"Push even when everything is there."`

	source.Options
	zarfcli.Config
	lease.Locking
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	var problems []error
	problem := func(text string) { problems = append(problems, errors.New(text)) }
	switch {
	case p.Images == nil || p.Repos == nil:
	case *p.Images && *p.Repos:
		problem("images and repos exclude each other, as each means only that kind; to mirror both, set neither")
	case !*p.Images && !*p.Repos:
		problem("images and repos are both false, which leaves nothing to mirror; to mirror both, set neither")
	}
	if strings.Contains(p.RegistryURL, "://") || strings.Contains(p.RegistryURL, "@") {
		problem("registry_url takes no scheme and no login: " +
			"write host:port or host:port/path, with plain_http if it has no TLS")
	}
	if address, err := url.Parse(p.GitURL); p.GitURL != "" &&
		(err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "") {
		problem("git_url must be an http:// or https:// URL")
	} else if address.User != nil {
		problem("git_url cannot hold a login, which every process could see; " +
			"set git_push_username and git_push_password")
	}
	if p.Retries != nil && *p.Retries < 0 {
		problem("retries cannot be negative")
	}
	return problems
}

// kinds says which sorts of resource are meant.
type kinds struct{ images, repos bool }

func (p *parameters) kinds() kinds {
	switch {
	case p.Images != nil:
		return kinds{images: *p.Images, repos: !*p.Images}
	case p.Repos != nil:
		return kinds{images: !*p.Repos, repos: *p.Repos}
	}
	return kinds{images: true, repos: true}
}

type result struct {
	module.Report
	ImagesPushed []string `json:"imagesPushed" result:"verbatim" doc:"The images that were missing or different at the target, and are now there. Empty in check mode."`
	ReposPushed  []string `json:"reposPushed" doc:"The repositories of which a branch or tag was missing or behind at the target, and is now there. Empty in check mode."`
}
