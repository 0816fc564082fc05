package info

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var prerequisitesSpec = module.Spec{
	Name:  "zarf_prerequisites",
	Short: "Check a package's prerequisites against a cluster",
	Description: `Judges every requirement of a PackagePrerequisites document, and fails naming all that are unmet. It
changes nothing, runs in check mode, and needs no init. A package without a document passes, with no cluster at all.

An unknown key or an invalid range is an error, a version that cannot be read is unmet, and what cannot be judged is a
warning.`,
	Examples: `
- name: Wait for what the package needs
  airgap.zarf.zarf_prerequisites:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    wait: 5m

- name: Report on a document of our own
  airgap.zarf.zarf_prerequisites:
    enforce: false
    document:
      apiVersion: colonel-byte.dev/v1alpha1
      kind: PackagePrerequisites
      metadata: {package: shop, version: 1.4.0}
      requires:
        kubernetes: {version: ">=1.30 <1.36"}
        storage: {defaultClass: true}
  register: report
`,
}

type prerequisitesParams struct {
	Package            string           `param:"package,path,ref" doc:"The package whose document to judge: a path, an oci:// or https:// address, or a folder that holds an init package."`
	Document           document.Inline  `param:"document" doc:"A document, as a mapping or as YAML or JSON text. It wins over package."`
	Enforce            bool             `param:"enforce" default:"true" doc:"Fail if a requirement is unmet. When false, each is a warning."`
	EnforceInCheckMode bool             `param:"enforce_in_check_mode" default:"true" doc:"When false, check mode neither waits nor fails. Use it after a task that would supply the requirements in a real run."`
	Wait               time.Duration    `param:"wait" doc:"How long controllers, CRDs and storage classes may take to become ready, in seconds or as a duration such as 5m. Unset, the module looks once."`
	CheckPackages      bool             `param:"check_packages" default:"true" doc:"When false, requires.packages is reported as skipped."`
	EngineNamespaces   judge.Namespaces `param:"engine_namespaces" doc:"Where the GitOps engines are installed, which is also the default namespace of controllers."`
	Reading
}

// Validate implements params.Validator.
func (p *prerequisitesParams) Validate() []error {
	if p.Package == "" && p.Document.Document == nil && !p.Document.Invalid {
		return []error{errors.New("package or document is required")}
	}
	return nil
}

type prerequisitesResult struct {
	judge.Verdict
	Document *document.Document `json:"document" doc:"The document that was judged, or null if the package has none."`
}

func prerequisites(
	ctx context.Context, task *module.Task, p *prerequisitesParams, result *prerequisitesResult,
) (err error) {
	if task.CheckMode && !p.EnforceInCheckMode {
		p.Enforce, p.Wait = false, 0
	}
	if result.Document = p.Document.Document; result.Document == nil {
		if err := p.readDocument(ctx, task, result); err != nil || result.Document == nil {
			return err
		}
	}
	settings := prerequisite.Settings{
		Enforce: p.Enforce, Wait: p.Wait, CheckPackages: p.CheckPackages, EngineNamespaces: p.EngineNamespaces,
	}
	result.Verdict, task.Msg, err = prerequisite.Check(ctx, task, result.Document, settings, prerequisite.Supplied{})
	return err
}

func (p *prerequisitesParams) readDocument(ctx context.Context, task *module.Task, result *prerequisitesResult) error {
	open, isFolder := source.Open, false
	if entry, err := os.Stat(task.Env.Abs(p.Package)); err == nil && entry.IsDir() {
		open, isFolder = source.OpenInit, true
	}
	if err := p.resolve(task, isFolder); err != nil {
		return err
	}
	pkg, err := open(ctx, task, p.Package, p.Options)
	if err != nil {
		return err
	}
	if err := pkg.CheckSupported(); err != nil {
		return err
	}
	var prose string
	if result.Document, prose, err = prerequisite.Of(ctx, pkg); prose != "" {
		result.Skipped = []string{prose}
		task.Warn("%s", prose)
	}
	task.Msg = cmp.Or(prose, pkg.Definition.Metadata.Name+" declares no prerequisites")
	return err
}
