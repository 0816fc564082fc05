package kube

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestWhichAnswersHaveChanged(t *testing.T) {
	served := Served{KubeVersion: "v1.34.1", APIs: []string{"v1", "a.test/v1", "down.test/v1"}, Down: []string{"down.test/v1"}}
	for name, c := range map[string]struct {
		asked Capabilities
		want  []string
	}{
		"nothing asked":  {Capabilities{}, nil},
		"the same":       {Capabilities{KubeVersion: "v1.34.1", APIs: map[string]bool{"v1": true, "b.test/v1": false}}, nil},
		"an upgrade":     {Capabilities{KubeVersion: "v1.33.0"}, []string{"Kubernetes went from v1.33.0 to v1.34.1"}},
		"an API arrives": {Capabilities{APIs: map[string]bool{"a.test/v1": false}}, []string{"the cluster now serves a.test/v1"}},
		"one goes":       {Capabilities{APIs: map[string]bool{"b.test/v1": true}}, []string{"the cluster no longer serves b.test/v1"}},
		"one is down":    {Capabilities{APIs: map[string]bool{"down.test/v1/Metric": true, "down.test/v1": false}}, nil},
		"the whole list": {Capabilities{APIs: map[string]bool{"v1": true}, AllAPIs: true}, []string{"the cluster now serves a.test/v1"}},
	} {
		t.Run(name, func(t *testing.T) { assert.DeepEqual(t, c.asked.AnsweredBy(served).ChangesSince(c.asked), c.want) })
	}
}
