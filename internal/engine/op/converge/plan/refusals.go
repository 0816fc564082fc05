package plan

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// checkTask finds the faults of a task that do not depend on what it would deploy.
func (p *Plan) checkTask(want *desired.Desired, seen *observed.Snapshot) {
	p.warnAll(seen.Rules.Warnings)
	p.refuseAs(stackitem.ForNow, seen.Rules.Refusal)
	p.checkUnreachable(want, seen)
	if len(want.Components) == 0 {
		p.warn("no component of %s is selected, so there is nothing to deploy; name some in components, from: %s",
			want.Subject.Package, strings.Join(want.Order(), ", "))
	}
	p.checkOverrides(want, seen)
	// Without its file, zarf would silently drop part of the line on which a file variable stands.
	mayAppear := want.CheckMode || slices.ContainsFunc(want.Components, func(c desired.Component) bool {
		return len(c.Files)+len(c.Commands()) > 0
	})
	for _, name := range slices.Sorted(maps.Keys(want.Params.SetVariables)) {
		if variable := want.Variables[name]; !variable.IsFile || variable.FileHash != "" {
			continue
		}
		// The value is not shown: a common mistake is to give the file's content.
		missing := fmt.Errorf("variable %s takes the path of a file, "+
			"and there is no such file on this host; copy the file here first", name)
		if mayAppear {
			p.warn("%v", missing)
		} else {
			p.refuse(missing)
		}
	}
}

// checkOverrides warns of those that cannot take effect, unless they repeat those of a component that does deploy.
func (p *Plan) checkOverrides(want *desired.Desired, seen *observed.Snapshot) {
	deploys := func(name string) bool {
		constraint := seen.Rules.Components[name]
		return len(want.Named(name)) > 0 && !constraint.OnlyWhenNeeded && !constraint.SkippedByZarf
	}
	names := slices.Sorted(maps.Keys(want.ChartOverrides))
	for _, name := range names {
		applies := func(other string) bool {
			return deploys(other) && reflect.DeepEqual(want.ChartOverrides[other], want.ChartOverrides[name])
		}
		if !slices.ContainsFunc(names, applies) {
			p.warn("chart_overrides of component %s have no effect, as this task does not deploy it; "+
				"move them to the component that deploys the chart", name)
		}
	}
}

// checkDeploy finds what would make the deploy fail halfway, as far as that shows without a preview.
func (p *Plan) checkDeploy(want *desired.Desired, seen *observed.Snapshot) {
	if len(p.Deploy) == 0 {
		return
	}
	deploying := want.Named(p.Deploy...)
	p.checkUnsettled(want, seen)
	p.refuse(checkActionValues(deploying, want.Values))
	// In check mode, an earlier task that would have put this right has not run.
	if err := checkState(want, seen, deploying); err != nil &&
		want.CheckMode && (!want.TasksHaveRun || want.Supply.Opaque) {
		p.warn("unless an earlier task sees to it, this task will fail: %v", err)
	} else {
		p.refuseAs(stackitem.ForNow, err)
	}
	for _, name := range p.Deploy {
		p.requestContent(want, seen, name)
		// A preview may have shown that more components must run.
		if _, isPreviewed := seen.Foreseen[name]; !isPreviewed {
			p.Request.Preview = p.Deploy
		}
	}
}

// checkUnsettled recovers the releases that a run of ours left pending or uninstalling, and others' only if asked to.
func (p *Plan) checkUnsettled(want *desired.Desired, seen *observed.Snapshot) {
	afterCommand := false
	for _, component := range want.Named(p.Deploy...) {
		afterCommand = afterCommand || len(component.CommandsBefore()) > 0
		for _, release := range seen.Stored(component.Name) {
			listed := func(other *kube.Release) bool { return other.Key() == release.Key() }
			switch {
			case !release.Unsettled(), slices.ContainsFunc(p.Unsettled, listed):
			case want.Params.RecoverPending, seen.LeftUnsettled(release):
				p.Unsettled = append(p.Unsettled, release)
			case release.Pending() || !afterCommand: // A command may finish an uninstall.
				p.refuseAs(stackitem.ForGood, flow.UnsettledRefusal(release))
			}
		}
		afterCommand = afterCommand || len(component.CommandsAfter()) > 0
	}
}

func checkState(want *desired.Desired, seen *observed.Snapshot, deploying []desired.Component) error {
	next := seen.NextState()
	switch {
	case !seen.HasCluster || !slices.ContainsFunc(deploying, desired.Component.RequiresCluster):
		return nil
	case seen.AgentCertExpired:
		return errors.New("the zarf agent's certificate has expired or cannot be read; " +
			"renew it by running zarf_init with the component zarf-agent, or zarf_update_creds with service: agent")
	case want.Connected:
		return nil
	case next == nil:
		return errors.New("zarf has not been initialised on this cluster: it has no Secret zarf/zarf-state. " +
			"Run zarf_init first, or set connected: true if the cluster can pull the package's images itself")
	}
	for _, component := range deploying {
		if len(component.Repos) > 0 && (!next.GitServer.IsConfigured() || seen.GitServerMissing) {
			return fmt.Errorf("component %s holds git repositories, and zarf has no git server on this cluster; "+
				"run zarf_init with the git-server component, or with git_url", component.Name)
		}
		if len(component.GetImages()) > 0 && !next.RegistryInfo.IsConfigured() {
			return fmt.Errorf("component %s holds images, and zarf has no registry on this cluster; "+
				"run zarf_init with the registry's components, or with registry_url", component.Name)
		}
	}
	return nil
}
