package converge

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
)

const statePrefix = "state "

// statePart is a part of zarf's state that a component can read. Only those that it does read count as its inputs:
// otherwise each later phase of an init, and each new password, would undo every package's convergence.
type statePart struct {
	name string
	// builtins are the names, less ZARF_, under which templates and actions get it.
	builtins []string
	// access is what a Go template needs to read it through .State, if anything.
	access v1alpha1.StateAccessKey
	value  func(*state.State) []any
}

var stateParts = []statePart{
	{"registry address", []string{"REGISTRY", "NODEPORT", "REGISTRY_PORT"}, "",
		func(s *state.State) []any { return []any{s.RegistryInfo.Address, s.RegistryInfo.Port} }},
	{"registry mode", []string{"REGISTRY_PROXY", "REGISTRY_MTLS_ENABLED"}, "",
		func(s *state.State) []any {
			return []any{s.RegistryInfo.RegistryMode == state.RegistryModeProxy, s.RegistryInfo.ShouldUseMTLS()}
		}},
	{"registry users", []string{"HTPASSWD"}, "",
		func(s *state.State) []any { return []any{s.RegistryInfo.PushUsername, s.RegistryInfo.PullUsername} }},
	{"registry push password", []string{"HTPASSWD", "REGISTRY_AUTH_PUSH"}, v1alpha1.StateAccessRegistryCredentials,
		func(s *state.State) []any { return []any{s.RegistryInfo.PushPassword} }},
	{"registry pull password", []string{"HTPASSWD", "REGISTRY_AUTH_PULL"}, v1alpha1.StateAccessRegistryCredentials,
		func(s *state.State) []any { return []any{s.RegistryInfo.PullPassword} }},
	{"registry secret", []string{"REGISTRY_SECRET"}, v1alpha1.StateAccessRegistryCredentials,
		func(s *state.State) []any { return []any{s.RegistryInfo.Secret} }},
	{"injector", []string{"SEED_REGISTRY", "INJECTOR_IMAGE", "INJECTOR_HOSTPORT", "INJECTOR_PAYLOAD_CONFIGMAPS", "INJECTOR_SHASUM"}, "",
		func(s *state.State) []any {
			return []any{s.InjectorInfo.Image, s.InjectorInfo.Port, s.InjectorInfo.PayLoadConfigMapAmount, s.InjectorInfo.PayLoadShaSum}
		}},
	{"git address", nil, "",
		func(s *state.State) []any { return []any{s.GitServer.Address} }},
	{"git users", []string{"GIT_PUSH", "GIT_PULL"}, "",
		func(s *state.State) []any { return []any{s.GitServer.PushUsername, s.GitServer.PullUsername} }},
	{"git push password", []string{"GIT_AUTH_PUSH"}, v1alpha1.StateAccessGitCredentials,
		func(s *state.State) []any { return []any{s.GitServer.PushPassword} }},
	{"git pull password", []string{"GIT_AUTH_PULL"}, v1alpha1.StateAccessGitCredentials,
		func(s *state.State) []any { return []any{s.GitServer.PullPassword} }},
	{"storage class", []string{"STORAGE_CLASS"}, "",
		func(s *state.State) []any { return []any{s.StorageClass} }},
	{"IP family", []string{"IPV6_ONLY"}, "",
		func(s *state.State) []any { return []any{s.IPFamily == state.IPFamilyIPv6} }},
	{"agent certificate", []string{"AGENT_CRT", "AGENT_KEY", "AGENT_CA"}, v1alpha1.StateAccessAgentCerts,
		func(s *state.State) []any { return []any{s.AgentTLS.CA, s.AgentTLS.Cert} }},
	{"agent mutation policy", []string{"AGENT_MUTATION_POLICY"}, "",
		func(s *state.State) []any { return []any{s.AgentMutationPolicy} }},
	{"agent presence", nil, "",
		func(s *state.State) []any { return []any{s.AgentIsConfigured()} }},
}

// stateInputs gives the value of every part. A cluster with no state counts as an empty one, as in a connected deploy.
func stateInputs(zarfState *state.State) map[string]string {
	if zarfState == nil {
		zarfState = &state.State{}
	}
	values := map[string]string{}
	for _, part := range stateParts {
		values[statePrefix+part.name] = fmt.Sprintf("%#v", part.value(zarfState))
	}
	return values
}

// stateRead lists the inputs from zarf's state that a component reads.
func (r *run) stateRead(ctx context.Context, component *Component) ([]string, error) {
	if component.Inert || !r.needsCluster {
		return nil, nil
	}
	layout, err := r.Package.Layout(ctx)
	if err != nil {
		return nil, err
	}
	found := mentions{}
	definition, err := json.Marshal(component.ZarfComponent)
	if err != nil {
		return nil, err
	}
	found.scanText(definition, true)
	// A value, or a variable in a file that zarf templates twice, can hold a marker of its own.
	found.scanText([]byte(r.valuesText+fmt.Sprint(r.variables)), false)
	if err := found.scanComponent(filepath.Join(layout.DirPath(), "components", component.Name+".tar")); err != nil {
		return nil, fmt.Errorf("reading component %s: %w", component.Name, err)
	}
	return found.parts(component.ZarfComponent, r.connected()), nil
}

// keepStateLoaded ties each host-side component that reads zarf's state to the cluster component before it.
// zarf loads its state for the first such component that it runs, so without one the templates would stay unfilled.
func (r *run) keepStateLoaded(ctx context.Context, s *Situation) error {
	loader := ""
	for _, component := range s.Components {
		switch {
		case component.Exempt:
		case component.RequiresCluster() && component.IsRequired():
			return nil
		case component.RequiresCluster():
			loader = component.Name
		case loader != "":
			read, err := r.stateRead(ctx, component)
			if err != nil {
				return err
			}
			if len(read) > 0 {
				component.Needs = append(component.Needs, loader)
			}
		}
	}
	return nil
}
