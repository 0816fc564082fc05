package plan

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// The words in the reason key of a result's reasons. docs/reference/changed.md explains each.
const (
	reasonNew        = "new"
	reasonUnfinished = "unfinished"
	reasonPackage    = "package"
	reasonInput      = "input"
	reasonOutput     = "output"
	reasonStatus     = "status"
	reasonRelease    = "release"
	reasonDrift      = "drift"
	reasonFile       = "file"
	reasonPullSecret = "pull-secret"
	reasonUnverified = "unverified"
	reasonForced     = "forced"
)

type cause = extension.Cause

func because(reason, format string, args ...any) []cause {
	return []cause{{Reason: reason, Detail: fmt.Sprintf(format, args...)}}
}

// status is what the evidence says of one component. It is converged if there is no cause.
type status struct {
	causes      []cause
	warnings    []string
	unrepaired  []string
	pullSecrets []drift.PullSecret
	newAnswers  []observed.CapabilityChange
	// adopted is the rendering that it matches, if it has no receipt.
	adopted *observed.Rendering
	// carried says how the package has changed, if the component has not.
	carried *cause
	// asked is what its charts have asked about the cluster.
	asked map[string]kube.Capabilities
}

// statusOf weighs the evidence, cheapest first, and asks for no more once a deploy is certain.
func (p *Plan) statusOf(want *desired.Desired, seen *observed.Snapshot, component desired.Component) (s status) {
	constraint := seen.Rules.Components[component.Name]
	switch {
	case constraint.OnlyWhenNeeded:
		return s
	case want.Params.Force:
		return status{causes: because(reasonForced, "force is set")}
	}

	expected := observed.Expectation{Component: component.Name}
	keys := seen.ReceiptKeys(component)
	if slices.ContainsFunc(keys, func(key observed.ReceiptKey) bool { return seen.Receipt(key.Key) != nil }) {
		others := ofOtherBuilds(want, seen, component)
		isComparable := func(have *receipt.Receipt) bool { return mayCarry(want, seen, component, have) }
		if slices.ContainsFunc(others, isComparable) && !p.requestContent(want, seen, component.Name) {
			return s
		}
		if s.causes = compareWithReceipts(want, seen, component); s.causes == nil {
			if len(others) > 0 {
				s.carried = &comparePackage(want, others[0])[0]
			}
			s.asked = seen.Receipt(keys[0].Key).Capabilities
			expected.Namespaces = seen.Receipt(keys[0].Key).Namespaces
			expected.Capabilities = s.asked
			expected.CRDs = seen.Receipt(keys[0].Key).CRDs
			expected.Files = seen.Receipt(keys[len(keys)-1].Key).Files
		}
	} else if s.causes = obstacleToAdoption(want, seen, component); s.causes == nil {
		if seen.Components[component.Name].Candidates == nil && !constraint.SkippedByZarf {
			p.Request.Candidates = append(p.Request.Candidates, component.Name)
			return s
		}
		if s.adopted, s.causes = matchingCandidate(seen, component.Name); s.adopted != nil {
			expected.Namespaces = s.adopted.Namespaces()
			s.asked = s.adopted.Capabilities()
			expected.Files = s.adopted.Files
			expected.CRDs = s.adopted.CRDs
		}
	}
	if s.causes == nil {
		s.causes = missingOutputs(want, seen, component)
	}
	s.causes = slices.Concat(constraint.Causes, s.causes)

	switch live := seen.Components[component.Name].Live; {
	case len(s.causes) > 0, constraint.SkippedByZarf:
	case live == nil:
		expected.CRDs = crdsToCheck(want, seen, component, expected.CRDs)
		p.Request.Live = append(p.Request.Live, expected)
	default:
		p.refuseAs(stackitem.ForNow, inComponent(component.Name, s.addLive(want, live)))
	}
	return s
}

func (s *status) addLive(want *desired.Desired, live *observed.Live) (refusal error) {
	s.addCapabilities(live.Capabilities)
	for _, report := range live.Reports {
		for _, change := range report.Changes {
			s.causes = append(s.causes, because(reasonDrift, "%s", change)...)
		}
		s.warnings = append(s.warnings, report.Warnings...)
		s.unrepaired = append(s.unrepaired, report.Unrepaired...)
	}
	for _, detail := range live.AlteredFiles {
		s.causes = append(s.causes, because(reasonFile, "%s", detail)...)
	}
	for _, finding := range live.Artifacts {
		if finding.Repairable {
			s.causes = append(s.causes, because(string(finding.Kind), "%s", finding.Detail)...)
		} else {
			s.unrepaired = append(s.unrepaired, finding.Detail)
		}
	}
	for _, need := range live.Unpackaged {
		s.unrepaired = append(s.unrepaired, need.Describe(want.Definition.Build.DifferentialPackageVersion))
	}
	s.pullSecrets = live.PullSecrets
	// An init deploys the servers themselves, and so may be the cure. So may another part of a new build.
	if live.Unreachable != nil && (want.IsInit() || s.carried != nil) {
		s.causes = append(s.causes, because(reasonUnverified, "%v", live.Unreachable)...)
		return nil
	}
	return live.Unreachable
}
