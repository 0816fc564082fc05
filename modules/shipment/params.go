package shipment

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

type parameters struct {
	Packages           []source.Listed `param:"packages,required" doc:"The packages and bundles to ship, each as a path or an address, or as a mapping. The task's public_key is demanded of each."`
	Dest               string          `param:"dest,required,path" doc:"The shipment's folder on the host. It is made if it is missing. An earlier shipment there is replaced once the new one is whole, and no other file is touched."`
	Holdings           []string        `param:"holdings,path" doc:"Files on the host that say what the sites have: each the holdings_dest of a zarf_store, or an earlier shipment's folder or shipment.json. What all of them hold is left out. Unset, everything is shipped."`
	VolumeSize         size            `param:"volume_size" default:"4GB" doc:"The most that any file of the shipment may hold, such as 10MB, 650MiB or a number of bytes. The default fits FAT32."`
	SigningKey         string          `param:"signing_key,secret,path" doc:"The private key that signs the manifest, as a path on the host, PEM text, or a key URI that cosign knows."`
	SigningKeyPassword string          `param:"signing_key_password,secret" doc:"The password of signing_key. Unset, COSIGN_PASSWORD, or else none."`
	Retries            *int            `param:"retries" doc:"How many times a request is repeated after the server answers 429 or 5xx. Unset, 5."`

	source.Options
	zarfcli.Config
	lease.Locking
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	problems := p.ValidateList("packages", p.Packages)
	if p.Packages != nil && len(p.Packages) == 0 {
		problems = append(problems, errors.New("packages is empty; list at least one package or bundle"))
	}
	if source.IsRemote(p.Dest) {
		problems = append(problems, errors.New("dest must be a folder; for a registry, use zarf_package_publish"))
	}
	for i, path := range p.Holdings {
		if strings.TrimSpace(path) == "" {
			problems = append(problems, fmt.Errorf("holdings[%d] is empty; give the path of a file", i))
		}
	}
	if p.SigningKeyPassword != "" && p.SigningKey == "" {
		problems = append(problems, errors.New("signing_key_password needs signing_key"))
	}
	if p.Retries != nil && *p.Retries < 0 {
		problems = append(problems, errors.New("retries cannot be negative"))
	}
	return problems
}

// size is a number of bytes.
type size int64

// ParamType implements params.Unmarshaler.
func (*size) ParamType() string { return "str" }

// UnmarshalParam implements params.Unmarshaler.
func (s *size) UnmarshalParam(value any) error {
	text := strings.TrimSpace(params.String(value))
	bytes, err := humanize.ParseBytes(text)
	// The parser would read 1,5GB as 15GB.
	if err != nil || bytes == 0 || bytes > math.MaxInt64 || strings.Contains(text, ",") {
		return fmt.Errorf("%q is not a size, such as 10MB, 1.5GB or 650MiB", text)
	}
	*s = size(bytes)
	return nil
}

type result struct {
	module.Report
	Manifest     string    `json:"manifest" result:"verbatim" doc:"The absolute path of the shipment's manifest, which lists its packages, images, sizes and checksums."`
	Volumes      []string  `json:"volumes" result:"verbatim" doc:"The absolute path of each volume, whether or not this run wrote it. In check mode, the paths that they would have. Empty if the sites hold everything."`
	Bytes        int64     `json:"bytes" doc:"The size of the volumes together."`
	BytesOmitted int64     `json:"bytesOmitted" doc:"The size of the files that are left out because the sites hold them."`
	Packages     []shipped `json:"packages" doc:"The shipment's packages and bundles, by name."`
}

type shipped struct {
	Name         string   `json:"name" result:"verbatim" doc:"Its name."`
	Version      string   `json:"version" result:"verbatim" doc:"Its version, or empty."`
	Kind         string   `json:"kind" result:"verbatim" doc:"package, init or bundle."`
	Architecture string   `json:"architecture" result:"verbatim" doc:"The architecture that it is built for."`
	Identity     string   `json:"identity" result:"verbatim" doc:"The SHA-256 of its zarf.yaml or uds-bundle.yaml."`
	Images       []string `json:"images" result:"verbatim" doc:"Its images, each with its digest."`
	Bytes        int64    `json:"bytes" doc:"The size of all its files."`
	BytesShipped int64    `json:"bytesShipped" doc:"The size of those in the volumes, before compression."`
}
