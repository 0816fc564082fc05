package info

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/running"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var packageInfoSpec = module.Spec{
	Name:  "zarf_package_info",
	Short: "List the zarf packages deployed to a cluster",
	Description: `Lists what zarf package list would. It changes nothing, runs in check mode, and needs no init.

zarf records a package before it has deployed it, so after a failed upgrade its version is the one that was tried.
Each entry's running_version says what really runs, and its history lists the last ten deploys.`,
	Examples: `
- name: List the deployed packages
  airgap.zarf.zarf_package_info:
  register: deployed

- name: Show their versions
  ansible.builtin.debug:
    msg: "{{ deployed.packages | items2dict(key_name='package', value_name='version') }}"
`,
}

type packageInfoParams struct {
	Package   string `param:"package" doc:"List only the package of this name, and also return its history and running_version at the top level."`
	Namespace string `param:"namespace" doc:"With package, the namespace override that it was deployed with."`
}

// Validate implements params.Validator.
func (p *packageInfoParams) Validate() []error {
	switch {
	case p.Package == "" && p.Namespace != "":
		return []error{errors.New("namespace chooses among the deployments of one package; set package too")}
	case p.Package != "" && !state.DeployedPackageNameRegex(p.Package):
		return []error{
			fmt.Errorf("package: %q is not a package's name; to read a package's file, use zarf_package_inspect",
				p.Package),
		}
	}
	return nil
}

type packageInfoResult struct {
	Packages       []packageWithHistory `json:"packages" doc:"The deployed packages, by name."`
	History        []history.Deploy     `json:"history" doc:"With package, that package's history, even if its first deploy was rolled back. Otherwise empty."`
	RunningVersion string               `json:"running_version" doc:"With package, that package's running_version. Otherwise empty."`
}

type packageWithHistory struct {
	judge.Package
	RunningVersion    string            `json:"running_version" doc:"The version that really runs. It differs from version after a failed upgrade. While the components disagree, it is the last version that was deployed whole, or empty if there is none."`
	ComponentVersions map[string]string `json:"component_versions" doc:"The version that each component runs, which is empty for one that is between two."`
	History           []history.Deploy  `json:"history" doc:"Its last ten deploys, newest first."`
}

func packageInfo(ctx context.Context, task *module.Task, p *packageInfoParams, result *packageInfoResult) error {
	cluster, err := observe.Connect(task)
	if err != nil {
		return err
	}
	packages, err := cluster.Packages(ctx)
	if err != nil {
		return err
	}
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(8)
	packages = slices.DeleteFunc(packages, func(listed judge.Package) bool {
		return p.Package != "" && (listed.Name != p.Package || listed.NamespaceOverride != p.Namespace)
	})
	result.Packages = make([]packageWithHistory, len(packages))
	for i, listed := range packages {
		result.Packages[i].Package = listed
		group.Go(func() error { return result.Packages[i].addPast(reading, task, cluster.Client) })
	}
	if err := group.Wait(); err != nil {
		return kube.Explain(err)
	}
	task.Msg = wording.Count(len(packages), "package") + " deployed"
	for _, listed := range result.Packages {
		if listed.ComponentVersions != nil && listed.RunningVersion != listed.Version {
			task.Msg += fmt.Sprintf("; %s runs %s, since its deploy of %s has not succeeded",
				listed.Name, cmp.Or(listed.RunningVersion, "no version whole"), listed.Version)
		}
	}
	if p.Package != "" && len(packages) > 0 {
		result.History, result.RunningVersion = result.Packages[0].History, result.Packages[0].RunningVersion
	} else if p.Package != "" {
		result.History = readHistory(ctx, task, cluster.Client,
			receipt.Subject{Package: p.Package, Namespace: p.Namespace}).Deploys()
	}
	return nil
}

// readHistory only warns of one that cannot be read, so that the list is still given.
func readHistory(
	ctx context.Context, task *module.Task, client *kube.Client, subject receipt.Subject,
) *history.History {
	past, err := history.Load(ctx, client, subject)
	if err != nil {
		task.Warn("%v", kube.Explain(err))
		return &history.History{}
	}
	return past
}

func (p *packageWithHistory) addPast(ctx context.Context, task *module.Task, client *kube.Client) error {
	subject := receipt.Subject{Package: p.Name, Namespace: p.NamespaceOverride}
	past := readHistory(ctx, task, client, subject)
	p.History = past.Deploys()
	contents, err := store.Store{Client: client, Subject: subject, Env: task.Env}.Load(ctx, nil)
	var releases map[string]running.Release
	if err == nil && contents.Record != nil {
		if releases, err = running.Releases(ctx, client, contents); err == nil {
			p.RunningVersion, p.ComponentVersions = running.Versions(contents, releases, past)
		}
	}
	if err != nil && ctx.Err() == nil {
		task.Warn("cannot tell which version of %s is running: %v", p.Name, kube.Explain(err))
	}
	return ctx.Err()
}
