package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

type parameters struct {
	Path         string          `param:"path,required,path" doc:"The store's folder on the host. It is made if it is missing, and must be empty if it is not a store yet."`
	Add          []source.Listed `param:"add" doc:"The shipment folders, packages and bundles that the store must have, each as a path or an address, or as a mapping. They are only read. The task's public_key is demanded of each: of a shipment's manifest, and of a package or a bundle that is listed itself."`
	HoldingsDest string          `param:"holdings_dest,path" doc:"A text file on the host in which to list the digests of all that the store holds, for the holdings of zarf_shipment. It is written even if an import fails."`
	Remove       []removal       `param:"remove" doc:"The packages and bundles to delete, each as NAME, NAME:VERSION, an identity or a source, or as a mapping. One that is not there is ok. Nothing is removed in a run that fails to add something."`
	KeepVersions *int            `param:"keep_versions" doc:"Delete all but this many of the newest versions of each package or bundle, for each architecture and flavor. Unset, all are kept."`
	Recheck      bool            `param:"recheck" default:"false" doc:"Read every blob again, to find damage that no write has caused, such as a failing disk's. Otherwise only a blob whose file has changed is read."`
	Retries      *int            `param:"retries" doc:"How many times a request is repeated after the server answers 429 or 5xx. Unset, 5."`

	source.Options
	zarfcli.Config
	lease.Locking
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	problems := p.ValidateList("add", p.Add)
	if source.IsRemote(p.Path) {
		problems = append(problems, errors.New("path must be a folder; for a registry, use zarf_package_publish"))
	}
	if p.KeepVersions != nil && *p.KeepVersions < 1 {
		problems = append(problems, errors.New("keep_versions must be 1 or more; leave it out to keep all"))
	}
	if p.Retries != nil && *p.Retries < 0 {
		problems = append(problems, errors.New("retries cannot be negative"))
	}
	return problems
}

// removal is an item of remove. An empty field is an error, as leaving it out would remove more.
type removal struct {
	Name         string `param:"name,nonempty" doc:"Its name."`
	Version      string `param:"version,nonempty" doc:"Its version, in quotes. Unset, all versions."`
	Architecture string `param:"architecture,nonempty" doc:"Its architecture. Unset, all."`
	Identity     string `param:"identity,nonempty" doc:"Its identity."`
	Source       string `param:"source,nonempty" doc:"Its source."`
}

// ParamType implements params.Unmarshaler.
func (*removal) ParamType() string { return "raw" }

// UnmarshalParam implements params.Unmarshaler.
func (r *removal) UnmarshalParam(value any) error {
	fields, _ := value.(map[string]any)
	if text, isText := value.(string); isText {
		fields = fieldsOf(strings.TrimSpace(text))
	}
	for name, field := range fields {
		if field == nil {
			return fmt.Errorf("%s is null; give it a value, or leave it out", name)
		}
	}
	if _, isText := fields["version"].(string); fields["version"] != nil && !isText {
		return errors.New("put the version in quotes, since YAML reads 1.10 as 1.1")
	}
	if err := params.Read(fields, r); err != nil {
		return err
	}
	switch {
	case r.Name+r.Identity+r.Source == "":
		return errors.New("it needs a name, an identity or a source")
	case r.Identity != "" && !sumOf(r.Identity).IsValid():
		return fmt.Errorf("%q is not an identity, which has 64 hexadecimal digits", r.Identity)
	case strings.ContainsAny(r.Name, "/*?@= "):
		return fmt.Errorf("%q is not a package's name; write NAME, NAME:VERSION, an identity or a source", r.Name)
	}
	return nil
}

func fieldsOf(text string) map[string]any {
	name, version, hasVersion := strings.Cut(text, ":")
	switch {
	case strings.HasSuffix(text, pkgstore.Suffix):
		return map[string]any{"source": text}
	case sumOf(text).IsValid():
		return map[string]any{"identity": text}
	case hasVersion:
		return map[string]any{"name": name, "version": version}
	}
	return map[string]any{"name": name}
}

func sumOf(text string) cargo.Sum {
	return cargo.Sum(strings.TrimPrefix(strings.ToLower(text), "sha256:"))
}

func (r removal) selector() pkgstore.Selector {
	return pkgstore.Selector{
		Name: r.Name, Version: r.Version, Architecture: r.Architecture, Identity: sumOf(r.Identity), Source: r.Source,
	}
}
