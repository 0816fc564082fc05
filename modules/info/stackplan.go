package info

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

var stackPlanSpec = module.Spec{
	Name:  "zarf_stack_plan",
	Short: "Order a folder or a list of packages by their prerequisites",
	Description: `Verifies each package, reads its PackagePrerequisites document, chooses among alternatives, and
returns the packages in an order in which they can be deployed. It changes nothing, runs in check mode, needs no init,
and unpacks no image.

The init package and what it needs come first, and names break ties, so the same packages always give the same order.
A cycle, a missing provider, a tie between alternatives and a package that fails verification are errors that name the
packages.`,
	Examples: `
- name: Order the packages that came through the air gap
  airgap.zarf.zarf_stack_plan:
    directory: /srv/zarf
    public_key: /etc/zarf/release.pub
    preferred: [longhorn]
  register: plan

- name: Converge them
  ansible.builtin.include_role:
    name: airgap.zarf.deploy_packages
  vars:
    zarf_packages_to_deploy: "{{ plan.packages }}"
`,
}

type stackPlanParams struct {
	Packages     []listedPackage   `param:"packages" doc:"The packages: each a path, a folder to search, an oci:// or https:// address, or a mapping of path and shasum. Unset, directory is searched."`
	Patterns     []string          `param:"patterns" default:"*.tar.zst,*.tar,*.tar.zst.part000,*.tar.part000" doc:"The names of the files to consider in a folder. Subfolders and hidden files are not searched."`
	Candidates   []candidate       `param:"candidates" doc:"Packages that are already described, as this module returns them, and are not read again."`
	Preferred    []string          `param:"preferred" doc:"Package names, the most preferred first, that decide among alternatives of which none is deployed."`
	Deployed     []deployedPackage `param:"deployed" doc:"Packages to count as deployed beside the cluster's: names, or mappings with package (or name) and version."`
	UseCluster   bool              `param:"use_cluster" default:"true" doc:"Take the cluster's packages and CRDs into account. When false, no cluster is needed."`
	DescribeOnly bool              `param:"describe_only" default:"false" doc:"Return only candidates, without ordering them or reading the cluster."`
	Reading
}

type stackPlanResult struct {
	Packages   []plannedPackage `json:"packages" doc:"The packages to deploy, in order, as items for the deploy_packages role."`
	Order      []string         `json:"order" doc:"Their names."`
	Edges      []order.Edge     `json:"edges" doc:"Which package needs which."`
	LeftOut    []order.Omission `json:"left_out" doc:"The alternatives that lost, and what only they need."`
	Candidates []describedFile  `json:"candidates" doc:"Every package that was considered, as the deployment_order filter takes them."`
	Mermaid    string           `json:"mermaid" doc:"The graph, as a Mermaid flowchart."`
}

type plannedPackage struct {
	Path    string `json:"path" doc:"The package's absolute path, or its address. A password or a query in an address is masked."`
	Name    string `json:"name" doc:"Its name."`
	Version string `json:"version" doc:"Its version, or empty."`
	Type    string `json:"package_type" doc:"init or package."`
	Shasum  string `json:"shasum,omitempty" doc:"The shasum that it was listed with."`
}

type describedFile struct {
	plannedPackage
	Prerequisites *document.Document `json:"prerequisites" doc:"Its PackagePrerequisites document, or null."`
}

func stackPlan(ctx context.Context, task *module.Task, p *stackPlanParams, result *stackPlanResult) (err error) {
	if p.Packages == nil && p.Candidates == nil {
		if task.Common.Directory == "" {
			return errors.New("directory or packages is required")
		}
		p.Packages = []listedPackage{{Path: task.Env.Dir()}}
	}
	if result.Candidates, err = p.gather(ctx, task); err != nil || p.DescribeOnly {
		return err
	}
	stack := order.Stack{Preferred: p.Preferred}
	byName := map[string]plannedPackage{}
	for _, file := range result.Candidates {
		byName[file.Name] = file.plannedPackage
		stack.Candidates = append(stack.Candidates, prerequisite.CandidateOf(file.Path,
			file.Name, file.Version, file.Type == packageType(true), file.Prerequisites))
	}
	for _, deployed := range p.Deployed {
		stack.Deployed = append(stack.Deployed, order.Deployed(deployed))
	}
	if p.UseCluster {
		if err := prerequisite.AddCluster(ctx, task, &stack); err != nil {
			return fmt.Errorf("%w\nTo plan without a cluster, set use_cluster to false", err)
		}
	}
	plan, err := order.Order(stack)
	if err != nil {
		return err
	}
	for _, warning := range plan.Warnings {
		task.Warn("%s", warning)
	}
	for _, planned := range plan.Order {
		result.Packages = append(result.Packages, byName[planned.Name])
		result.Order = append(result.Order, planned.Name)
	}
	result.Edges = plan.Edges
	result.LeftOut = plan.LeftOut
	result.Mermaid = plan.Mermaid()
	task.Msg = fmt.Sprintf("%s in order: [%s]",
		wording.Count(len(plan.Order), "package"), strings.Join(result.Order, ", "))
	for _, omission := range plan.LeftOut {
		task.Msg += fmt.Sprintf("; %s is left out, as %s", omission.Name, omission.Reason)
	}
	return nil
}

// deployedPackage is a name, or an entry of zarf_package_info's result.
type deployedPackage order.Deployed

// ParamType implements params.Unmarshaler.
func (*deployedPackage) ParamType() string { return "raw" }

// UnmarshalParam implements params.Unmarshaler.
func (d *deployedPackage) UnmarshalParam(value any) error {
	entry, isMapping := value.(map[string]any)
	if !isMapping {
		entry = map[string]any{"name": value}
	}
	if d.Name, _ = entry["package"].(string); d.Name == "" {
		d.Name, _ = entry["name"].(string)
	}
	if d.Name = strings.TrimSpace(d.Name); d.Name == "" {
		return errors.New("must be a package's name, or a mapping with the key package or name")
	}
	if d.Unversioned = entry["version"] == nil; !d.Unversioned {
		d.Version = params.String(entry["version"])
	}
	return nil
}
