package publish

import (
	"errors"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	ociScheme = "oci://"
	login     = "repository_username and repository_password"
)

type parameters struct {
	Package            string `param:"package,required,path,ref" doc:"The package: a tarball or the first of its split parts on the host, a store's source, an oci:// reference, or an https:// address with shasum."`
	Repository         string `param:"repository,required" doc:"Where to publish it, as oci://host/path. The package's name and its tag, which is its version and any flavor, are added."`
	RepositoryUsername string `param:"repository_username" doc:"The login for repository. Unset, oci_username, unless that is for a package in another registry, and else the host's Docker config."`
	RepositoryPassword string `param:"repository_password,secret" doc:"The password or token of repository_username."`
	Force              bool   `param:"force" default:"false" doc:"Replace a different package that has the same name, tag and architecture. A package that is there already is still ok."`
	Retries            *int   `param:"retries" doc:"How many times a request is repeated after the server answers 429 or 5xx. Unset, 5."`

	source.Options
	zarfcli.Config
	lease.Locking
}

// Validate implements params.Validator.
func (p *parameters) Validate() (problems []error) {
	address, isOCI := strings.CutPrefix(strings.TrimSpace(p.Repository), ociScheme)
	host, path, _ := strings.Cut(address, "/")
	switch {
	case p.Repository == "":
	case strings.Contains(address, "@"):
		// The message must not quote what may be a password.
		problems = append(problems, errors.New("repository cannot hold a login or a digest; set "+login))
	case !isOCI || host == "":
		problems = append(problems, errors.New("repository must read oci://host/path"))
	case strings.Contains(path, ":"):
		problems = append(problems, errors.New("repository cannot hold a tag, which is the package's version"))
	}
	if (p.RepositoryUsername == "") != (p.RepositoryPassword == "") {
		problems = append(problems, errors.New(login+" must be set together"))
	}
	if p.Retries != nil && *p.Retries < 0 {
		problems = append(problems, errors.New("retries cannot be negative"))
	}
	return problems
}

// destination returns the options for the repository on this host. It never sends one registry another's login.
func (p *parameters) destination(host, sourceHost string) source.Options {
	opts := p.Options
	if p.RepositoryUsername != "" || sourceHost != "" && sourceHost != host {
		opts.OCIUsername, opts.OCIPassword = p.RepositoryUsername, p.RepositoryPassword
	}
	return opts
}

// command is what an operator would type.
func (p *parameters) command() *zarfcli.Command {
	command := zarfcli.New("package", "publish", p.Package) // A command has only one argument of its own.
	shown := p.Options
	shown.Shasum = "" // zarf's publish has no such flag.
	shown.Show(command, p.Repository)
	return command
}

type result struct {
	module.Report
	Reference string `json:"reference" result:"verbatim" doc:"The package's oci:// address with its tag, whether or not this run published it."`
	Digest    string `json:"digest" result:"verbatim" doc:"The digest of its manifest there. In check mode, the digest that it would have."`
	Identity  string `json:"identity" result:"verbatim" doc:"The SHA-256 of its zarf.yaml."`
	Bytes     int64  `json:"bytes" doc:"How much this run uploaded, or in check mode would upload."`
}
