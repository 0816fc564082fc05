package pull

import (
	"errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type parameters struct {
	Package         string `param:"package,required" doc:"The package or UDS bundle to pull: an oci:// address, or an https:// or http:// one with shasum."`
	OutputDirectory string `param:"output_directory,path" flag:"output-directory" doc:"The folder on the host to put the package in, under the name that zarf or uds-cli gives it. It is made if it is missing. Unset, the working directory."`
	Force           bool   `param:"force" default:"false" doc:"Pull even when the file is current."`
	Retries         *int   `param:"retries" doc:"How many times a request is repeated after the server answers 429 or 5xx. Unset, 5."`

	source.Options
	zarfcli.Config
	lease.Locking
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	if p.Package != "" && !source.IsRemote(p.Package) {
		return []error{
			errors.New("package must start with oci://, https:// or http://; to copy a file, use ansible.builtin.copy"),
		}
	}
	if p.Retries != nil && *p.Retries < 0 {
		return []error{errors.New("retries cannot be negative")}
	}
	return nil
}

type result struct {
	module.Report
	Path           string   `json:"path" result:"verbatim" doc:"The absolute path of the package's file, whether or not this run pulled it. In check mode, the path that it would have."`
	PackagesPulled []string `json:"packagesPulled" result:"verbatim" doc:"The name of the file, if it arrived in this run. Empty otherwise, and in check mode."`
}
