package sbom

import (
	"errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

type parameters struct {
	Package string   `param:"package,required,path,ref" doc:"The package or UDS bundle: a tarball or the first of its split parts on the host, a store's source, an oci:// reference, or an https:// address with shasum."`
	Dest    string   `param:"dest,required,path" doc:"The folder on the host in which to write the files. It is made if it is missing. Give each package its own, since two may use one file name."`
	Formats []string `param:"formats" default:"syft" choices:"syft,cyclonedx,spdx" doc:"The formats to write. syft is the package's own files, with their pages for a browser. cyclonedx is CycloneDX 1.6 and spdx is SPDX 2.3, both as JSON."`
	Retries *int     `param:"retries" doc:"How many times a request is repeated after the server answers 429 or 5xx. Unset, 5."`

	source.Options
	zarfcli.Config
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	if p.Formats != nil && len(p.Formats) == 0 {
		return []error{errors.New("formats is empty; list one or more of syft, cyclonedx and spdx")}
	}
	if p.Retries != nil && *p.Retries < 0 {
		return []error{errors.New("retries cannot be negative")}
	}
	return nil
}

type result struct {
	Files   []string `json:"files" result:"verbatim" doc:"The absolute path of each of the package's SBOM files, sorted, whether or not this run wrote it. In check mode, the paths that they would have."`
	Written []string `json:"written" result:"verbatim" doc:"Those of them that this run wrote, or in check mode would write."`
}
