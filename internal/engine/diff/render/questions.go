package render

import (
	"encoding/json"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// questions notes what one run of a chart's templates reads in .Capabilities.
type questions struct {
	capabilities *common.Capabilities
	answers      kube.Capabilities
	lists        []*listUse
}

// listUse follows one reading of .Capabilities.APIVersions. If Has was not called on it, it was used whole.
type listUse struct {
	*questions
	wasAsked bool
}

// watchedCapabilities stands for Helm's in templates.
// Its fields are exported, since a chart's deepCopy drops any other.
type watchedCapabilities struct {
	HelmVersion any
	Questions   func() *questions
}

// watchedAPIs is the list of served APIs. So that templates can range over it, it is a slice,
// which keeps its listUse just past its end.
type watchedAPIs []any

func (q *questions) watched() watchedCapabilities {
	return watchedCapabilities{HelmVersion: q.capabilities.HelmVersion, Questions: func() *questions { return q }}
}

func (q *questions) result() kube.Capabilities {
	q.answers.AllAPIs = slices.ContainsFunc(q.lists,
		func(use *listUse) bool { return !use.wasAsked })
	if q.answers.AllAPIs {
		for _, api := range q.capabilities.APIVersions {
			q.answers.APIs[api] = true
		}
	}
	return q.answers
}

// KubeVersion is for templates.
func (w watchedCapabilities) KubeVersion() *common.KubeVersion {
	q := w.Questions()
	q.answers.KubeVersion = q.capabilities.KubeVersion.Version
	return &q.capabilities.KubeVersion
}

// APIVersions is for templates.
func (w watchedCapabilities) APIVersions() watchedAPIs {
	use := &listUse{questions: w.Questions()}
	use.lists = append(use.lists, use)
	list := make(watchedAPIs, 0, len(use.capabilities.APIVersions)+1)
	for _, api := range use.capabilities.APIVersions {
		list = append(list, api)
	}
	return append(list, use)[:len(list)]
}

// MarshalJSON is for a template's toJson and toYaml.
func (w watchedCapabilities) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{
		"KubeVersion": w.KubeVersion(), "APIVersions": w.APIVersions(), "HelmVersion": w.HelmVersion,
	})
}

// Has is for templates. A copy of the list has no listUse, and so counts as read whole.
func (list watchedAPIs) Has(api string) bool {
	served := slices.Contains(list, any(api))
	for _, past := range list[len(list):cap(list)] {
		if use, found := past.(*listUse); found {
			use.wasAsked, use.answers.APIs[api] = true, served
		}
	}
	return served
}
