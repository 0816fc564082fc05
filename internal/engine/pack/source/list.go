package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// openAtOnce is low, as each may be decompressing an archive.
const openAtOnce = 2

// Listed is an item of a list of sources. What it sets wins over the task's options.
type Listed struct {
	Path         string `param:"path,required,path,ref" doc:"Its path on the host, or its address."`
	Shasum       string `param:"shasum" doc:"Its SHA-256, which an https:// address needs."`
	PublicKey    string `param:"public_key,path" doc:"The key that must have signed it, in place of the task's."`
	Verify       string `param:"verify" choices:"never,if-possible,always" doc:"When to verify its signature, in place of the task's verify."`
	Architecture string `param:"architecture" doc:"Its architecture, in place of the task's."`
}

// ParamType implements params.Unmarshaler.
func (*Listed) ParamType() string { return "raw" }

// UnmarshalParam implements params.Unmarshaler.
func (l *Listed) UnmarshalParam(value any) error {
	entry, isMapping := value.(map[string]any)
	if !isMapping {
		entry = map[string]any{"path": value}
	}
	if err := params.Read(entry, l); err != nil {
		return err
	}
	return errors.Join((&Options{Shasum: l.Shasum}).Validate()...)
}

// For returns the options of one item.
func (o Options) For(item Listed) Options {
	if item.PublicKey != "" {
		o.PublicKey, o.Verify, o.SkipSignatureValidation = item.PublicKey, "", nil
		o.CertificateIdentity, o.CertificateIdentityRegexp = "", ""
		o.CertificateOIDCIssuer, o.CertificateOIDCIssuerRegexp = "", ""
	}
	o.Shasum = cmp.Or(item.Shasum, o.Shasum)
	o.Verify = cmp.Or(item.Verify, o.Verify)
	o.Architecture = cmp.Or(item.Architecture, o.Architecture)
	return o
}

// ValidateList refuses the options that fit only one item. parameter names the list.
func (o *Options) ValidateList(parameter string, items []Listed) []error {
	if o.Shasum != "" && len(items) > 1 {
		return []error{
			fmt.Errorf("shasum fits one source only; list it under %s as {path: ..., shasum: ...}", parameter),
		}
	}
	return nil
}

// Demands says what the options ask of something that only a key can have signed. An empty key is no demand.
func (o *Options) Demands() (key string, sum cargo.Sum, _ error) {
	switch sum = cargo.Sum(o.sum()); {
	case o.skipsSignature():
		return "", sum, nil
	case o.PublicKey == "" && (o.Verify == "always" || o.keyless()):
		return "", sum, errors.New("the task demands a signature, and has no key for it; set public_key")
	}
	return o.PublicKey, sum, nil
}

// OpenSource opens a package or a bundle for its blobs.
func OpenSource(ctx context.Context, task *module.Task, ref string, opts Options) (cargo.Source, error) {
	// Keeping a download spares a second one.
	opts.Spool = IsRemote(ref) && !task.CheckMode
	parcel, err := OpenParcel(ctx, task, ref, opts)
	if err != nil {
		return cargo.Source{}, err
	}
	if pkg := parcel.Package; pkg != nil {
		// A list may be long, and the pass that reads a package's layers reads these too.
		maps.DeleteFunc(pkg.found.Kept, func(name string, _ []byte) bool { return isInnerArchive(name) })
	}
	return parcel.Source()
}

// OpenEach goes on after an item that fails, so that one run names them all. It returns the others, in order.
func OpenEach(items []Listed, open func(Listed) (cargo.Source, error)) (sources []cargo.Source, _ error) {
	opened, faults := make([]cargo.Source, len(items)), make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(openAtOnce)
	for i, item := range items {
		group.Go(func() error {
			opened[i], faults[i] = open(item)
			return faults[i]
		})
	}
	if group.Wait() == nil {
		return opened, nil
	}
	for i, source := range opened {
		if faults[i] == nil {
			sources = append(sources, source)
		}
	}
	return sources, errors.Join(faults...)
}
