package info

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/filters"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

var inspectSpec = module.Spec{
	Name:  "zarf_package_inspect",
	Short: "Read a package's definition, and the components that a deploy would select",
	Description: `Reads a package's zarf.yaml and verifies its signature, without unpacking its images. It changes
nothing, runs in check mode, and needs a cluster only for the name of a deployed package.

The definition has the v1alpha1 shape whichever schema the package was written in, and every component has a required
key that means the same in both. The defaults of sensitive variables are masked, as are the defaults and constants
whose names say that they are secret.

Of a UDS bundle it returns the uds-bundle.yaml as definition, with the secrets in its overrides masked, and describes
each of its packages under packages.`,
	Examples: `
- name: See what a deploy with the monitoring component would run
  airgap.zarf.zarf_package_inspect:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    components: [monitoring]
  register: shop

- name: Show it
  ansible.builtin.debug:
    var: shop.selected_components
`,
}

type inspectParams struct {
	Package    string             `param:"package,required,path,ref" doc:"The path of a package or a UDS bundle, its oci:// or https:// address, or the name of a deployed package."`
	Components zarfcli.Components `param:"components" doc:"The components parameter of the deploy to predict: names or globs, with a leading - to exclude. Unset, the default selection."`
	Namespace  string             `param:"namespace" doc:"For a deployed package, the namespace override that it was deployed with."`
	Reading
}

type inspectResult struct {
	Definition    map[string]any    `json:"definition" doc:"The package's zarf.yaml, or the bundle's uds-bundle.yaml."`
	Name          string            `json:"package_name" doc:"The package's name."`
	Version       string            `json:"package_version" doc:"Its version, or empty."`
	Flavor        string            `json:"package_flavor" doc:"Its flavor, or empty."`
	Architecture  string            `json:"package_architecture" doc:"The architecture that it is built for."`
	Type          string            `json:"package_type" doc:"init for an init package, bundle for a UDS bundle, else package."`
	Documentation map[string]string `json:"package_documentation" doc:"The path of each of its documents, by key."`
	Components    []componentInfo   `json:"components" doc:"All its components, in order."`
	Selected      []string          `json:"selected_components" doc:"The names of the components that a deploy on this host would run, in order."`
	Signed        bool              `json:"signed" doc:"Whether it claims a signature."`
	Verified      bool              `json:"verified" doc:"Whether this task proved the signature."`
	Packages      []bundledInfo     `json:"packages" doc:"A bundle's packages, in order. Empty for a package."`
}

type componentInfo struct {
	Name        string `json:"name" doc:"Its name."`
	Description string `json:"description" doc:"Its description."`
	Required    bool   `json:"required" doc:"Whether every deploy includes it."`
	Default     bool   `json:"default" doc:"Whether a deploy includes it unless it is excluded."`
	Selected    bool   `json:"selected" doc:"Whether it is among selected_components."`
}

// selector gives the components that a deploy would run.
type selector func(components []string) ([]v1alpha1.ZarfComponent, error)

func inspect(ctx context.Context, task *module.Task, p *inspectParams, result *inspectResult) error {
	if err := p.resolve(task, false); err != nil {
		return err
	}
	if _, err := os.Stat(task.Env.Abs(p.Package)); err != nil && state.DeployedPackageNameRegex(p.Package) {
		return inspectDeployed(ctx, task, p, result)
	}
	parcel, err := source.OpenParcel(ctx, task, p.Package, p.Options)
	if err != nil {
		return err
	}
	pkg := parcel.Package
	if pkg == nil {
		return result.describeBundle(task, parcel, p)
	}
	if err := pkg.CheckSupported(); err != nil {
		task.Warn("this may be incomplete, and a deploy would be refused: %v", err)
	}
	result.Signed, result.Verified = pkg.Signed, pkg.Verified
	return result.describe(task, pkg.Definition, pkg.Select, p.Components)
}

func inspectDeployed(ctx context.Context, task *module.Task, p *inspectParams, result *inspectResult) error {
	cluster, err := observe.Connect(task)
	if err != nil {
		return fmt.Errorf("there is no file %s, and no cluster in which to look for a package of that name: %w",
			p.Package, err)
	}
	deployed, err := record.Load(ctx, cluster.Zarf, receipt.Subject{Package: p.Package, Namespace: p.Namespace})
	if deployed == nil && err == nil {
		return fmt.Errorf("%s is neither a file nor a deployed package; zarf_package_info lists those, "+
			"and one with a namespace override needs the namespace parameter", p.Package)
	} else if err != nil {
		return kube.Explain(err)
	}
	if p.Verify == "always" {
		return fmt.Errorf("verify is always, and the cluster's record of %s has no signature to verify; "+
			"give the package's file or address", p.Package)
	} else if p.Verify != "never" && p.PublicKey+p.CertificateIdentity+p.CertificateIdentityRegexp != "" {
		task.Warn("the cluster's record of %s has no signature, so nothing was verified", p.Package)
	}
	result.Signed = deployed.Data.Build.Signed != nil && *deployed.Data.Build.Signed
	return result.describe(task, deployed.Data, func(components []string) ([]v1alpha1.ZarfComponent, error) {
		filter := filters.Combine(filters.ByLocalOS(runtime.GOOS),
			filters.ForDeploy(strings.Join(components, ","), false))
		kept, err := filters.Apply(api.NewPackageDefinitionFromV1alpha1(deployed.Data), filter)
		if err != nil {
			return nil, fmt.Errorf("components: %w", err)
		}
		return kept.AsV1alpha1().Components, nil
	}, p.Components)
}

func (r *inspectResult) describe(
	task *module.Task, definition v1alpha1.ZarfPackage, choose selector, asked []string,
) (err error) {
	r.Name, r.Version, r.Flavor = definition.Metadata.Name, definition.Metadata.Version, definition.Build.Flavor
	r.Architecture = cmp.Or(definition.Metadata.Architecture, definition.Build.Architecture)
	r.Type = packageType(definition.IsInitConfig())
	r.Documentation = definition.Documentation
	if r.Definition, err = plainDefinition(definition); err != nil {
		return err
	}
	selected, err := choose(asked)
	if err != nil && len(asked) > 0 {
		return err
	} else if err != nil {
		task.Warn("a deploy that names no components would fail: %v", err)
	}
	for _, component := range selected {
		r.Selected = append(r.Selected, component.Name)
	}
	for _, component := range definition.Components {
		r.Components = append(r.Components, componentInfo{
			Name: component.Name, Description: component.Description, Required: component.IsRequired(),
			Default: component.Default, Selected: slices.Contains(r.Selected, component.Name),
		})
	}
	task.Msg = fmt.Sprintf("%s: a deploy selects %d of %s",
		strings.TrimSpace(r.Name+" "+r.Version), len(selected), wording.Count(len(r.Components), "component"))
	return nil
}

func packageType(isInit bool) string {
	if isInit {
		return "init"
	}
	return "package"
}

// plainDefinition spells out required, whose absence means opposite things in zarf's two schemas.
func plainDefinition(definition v1alpha1.ZarfPackage) (map[string]any, error) {
	definition.Components = slices.Clone(definition.Components)
	definition.Variables = slices.Clone(definition.Variables)
	for i, component := range definition.Components {
		definition.Components[i].Required = new(component.IsRequired())
	}
	for i, variable := range definition.Variables {
		named := variable.Type != v1alpha1.FileVariableType && redact.IsSecret(variable.Name, variable.Default)
		if (variable.Sensitive || named) && variable.Default != "" {
			definition.Variables[i].Default = redact.Placeholder
		}
		definition.Variables[i].Default = redact.MaskAddresses(definition.Variables[i].Default)
	}
	definition.Constants = slices.Clone(definition.Constants)
	for i, constant := range definition.Constants {
		if redact.IsSecret(constant.Name, constant.Value) {
			definition.Constants[i].Value = redact.Placeholder
		}
		definition.Constants[i].Value = redact.MaskAddresses(definition.Constants[i].Value)
	}
	text, err := json.Marshal(definition)
	if err != nil {
		return nil, fmt.Errorf("the package's definition cannot be written as JSON: %w", err)
	}
	return params.Object(text)
}
