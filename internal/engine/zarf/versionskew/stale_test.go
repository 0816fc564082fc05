package versionskew

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

const newerRecord = `{"name": "shop", "digest": "sha256:one", "cliVersion": "v1.0.0", "generation": 3, "serial": 9007199254740993,
  "data": {"kind": "ZarfPackageConfig", "metadata": {"name": "shop", "owner": "us"}, "components": [{"name": "db"}, {"name": "web"}]},
  "packageData": {"zarf.dev/v1beta1": {"components": [{"name": "db"}, {"name": "web"}]}},
  "deployedComponents": [
    {"name": "db", "status": "Succeeded", "observedGeneration": 3, "lastEvent": {"type": "Deploy"}},
    {"name": "web", "status": "Succeeded", "observedGeneration": 3, "lastEvent": {"type": "Deploy"},
     "installedCharts": [{"namespace": "shop", "chartName": "web", "adopted": false}]}],
  "events": [{"type": "Deploy"}],
  "deployConfig": {"setVariables": {"token": "x"}, "values": {"replicas": 2}}}`

const (
	dbEvent  = "deployedComponents[db].lastEvent"
	webEvent = "deployedComponents[web].lastEvent"
)

func unknownIn[T any](t *testing.T, text []byte) (paths []string) {
	t.Helper()
	r, err := read[T](text)
	assert.NilError(t, err)
	visitUnknown(r.whole, r.known, "", func(path string, _ any) { paths = append(paths, path) })
	return paths
}

func lost[T any](t *testing.T, before string, after []byte) (paths []string) {
	t.Helper()
	kept := unknownIn[T](t, after)
	for _, path := range unknownIn[T](t, []byte(before)) {
		if !slices.Contains(kept, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestRecordKeepsWhatStillHolds(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*state.DeployedPackage)
		lost   []string
	}{
		"nothing":       {func(*state.DeployedPackage) {}, nil},
		"another order": {func(r *state.DeployedPackage) { slices.Reverse(r.DeployedComponents) }, nil},
		"our own mark":  {func(r *state.DeployedPackage) { r.DeployedComponents[0].ObservedGeneration = 0 }, nil},
		"a deploy":      {func(r *state.DeployedPackage) { r.DeployedComponents[0].ObservedGeneration = 4 }, []string{dbEvent}},
		"a removal":     {func(r *state.DeployedPackage) { r.DeployedComponents[1].Status = state.ComponentStatusRemoving }, []string{webEvent}},
		"another build": {func(r *state.DeployedPackage) { r.Digest = "sha256:two" }, []string{"data.metadata.owner", deployConfig, packageData}},
		"a further component": {func(r *state.DeployedPackage) {
			r.DeployedComponents = append(r.DeployedComponents, state.DeployedComponent{Name: "cache"})
		}, []string{deployConfig, packageData}},
	} {
		t.Run(name, func(t *testing.T) {
			var now state.DeployedPackage
			assert.NilError(t, json.Unmarshal([]byte(newerRecord), &now))
			c.change(&now)
			text, err := Record([]byte(newerRecord), &now)
			assert.NilError(t, err)
			assert.DeepEqual(t, lost[state.DeployedPackage](t, newerRecord, text), c.lost)
			assert.Check(t, cmp.Contains(string(text), "9007199254740993"))

			var again state.DeployedPackage
			assert.NilError(t, json.Unmarshal(text, &again))
			assert.DeepEqual(t, again.DeployedComponents, now.DeployedComponents)
		})
	}
}

func TestPackageDataLosesARemovedComponent(t *testing.T) {
	now := &state.DeployedPackage{Digest: "sha256:one", DeployedComponents: []state.DeployedComponent{{Name: "db"}}}
	now.Data.Components = []v1alpha1.ZarfComponent{{Name: "db"}}
	text, err := Record([]byte(newerRecord), now)
	assert.NilError(t, err)
	assert.Check(t, cmp.Contains(string(text), `"packageData":{"zarf.dev/v1beta1":{"components":[{"name":"db"}]}}`))
	assert.Check(t, !strings.Contains(string(text), "web"))
}

func TestDeployDropsWhatItOutdates(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Deploy)
		lost   []string
	}{
		"a repair":                {func(*Deploy) {}, []string{webEvent}},
		"the same values, merged": {func(d *Deploy) { d.Values, d.Overrides = d.Overrides, nil }, []string{webEvent}},
		"another variable":        {func(d *Deploy) { d.Variables["TOKEN"] = "y" }, []string{deployConfig, webEvent}},
		"no variable":             {func(d *Deploy) { d.Variables = nil }, []string{deployConfig, webEvent}},
		"another value":           {func(d *Deploy) { d.Overrides["replicas"] = 3 }, []string{deployConfig, webEvent}},
		"connected":               {func(d *Deploy) { d.Connected = true }, []string{deployConfig, webEvent}},
		"another build":           {func(d *Deploy) { d.Digest = "sha256:two" }, []string{deployConfig, webEvent, packageData}},
	} {
		t.Run(name, func(t *testing.T) {
			deploy := Deploy{Digest: "sha256:one", Components: []string{"web"}, Variables: map[string]string{"TOKEN": "x"}, Overrides: object{"replicas": 2}}
			c.change(&deploy)
			text, err := deploy.WithoutStale([]byte(newerRecord))
			assert.NilError(t, err)
			assert.DeepEqual(t, lost[state.DeployedPackage](t, newerRecord, text), c.lost)
		})
	}
}

func TestStateKeepsWhatStillHolds(t *testing.T) {
	const newerState = `{"agentInfo": {"tls": {"ca": "b25l"}}, "agentTLS": {"ca": "b25l"}, "agentMutationPolicy": "all", "registryInfo": {"tier": 2}}`
	for name, c := range map[string]struct {
		change func(*state.State)
		lost   []string
	}{
		"a password":          {func(s *state.State) { s.RegistryInfo.PushPassword = "new" }, nil},
		"the certificate":     {func(s *state.State) { s.AgentTLS.CA = []byte("two") }, []string{agentInfo}},
		"whose it is":         {func(s *state.State) { s.AgentTLSUserProvided = true }, []string{agentInfo}},
		"the mutation policy": {func(s *state.State) { s.AgentMutationPolicy = "labeled" }, []string{agentInfo}},
	} {
		t.Run(name, func(t *testing.T) {
			var now state.State
			assert.NilError(t, json.Unmarshal([]byte(newerState), &now))
			c.change(&now)
			text, err := State([]byte(newerState), &now)
			assert.NilError(t, err)
			assert.DeepEqual(t, lost[state.State](t, newerState, text), c.lost)

			ours, err := State(nil, &now)
			assert.NilError(t, err)
			assert.Check(t, !HasUnknownFields[state.State](ours))
		})
	}
}
