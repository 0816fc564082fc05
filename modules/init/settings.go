package zarfinit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"
)

// settings is zarf's state as an init would leave it.
type settings struct {
	next *state.State
	// changes names the settings that differ from the stored ones.
	changes []string
	// generated says that next holds stand-ins for secrets that zarf will generate.
	generated bool
	// rewired says that the registry's mode or a port changes, which takes a new seed.
	rewired bool
	// blankPolicy says that the stored state has no mutation policy.
	blankPolicy bool
	// unused names the components whose credentials the task gives, and zarf will not store as it does not deploy them.
	unused []string
	// renewal says why next has a new certificate for the agent. It is empty if the stored one stays.
	renewal  string
	warnings []string
}

// planSettings lays the task's settings over the stored ones, which may be nil. What the task leaves out is kept.
// It fails on what an init cannot change.
func planSettings(
	stored *state.State, git gitFacts, p *parameters, certificate *pki.GeneratedPKI, selected []string,
	now time.Time,
) (*settings, error) {
	s := &settings{next: &state.State{}, generated: stored == nil}
	if stored != nil {
		*s.next = *stored
	}
	err := errors.Join(
		s.planRegistry(p, selected), s.planGit(p, git, selected), s.planAgent(certificate, selected, now))
	err = cmp.Or(err, s.checkPorts())
	s.set("storage_class", &s.next.StorageClass, p.StorageClass)
	// uds-cli stores none, nor did zarf before v0.78. That acts as all, which zarf stores with its next init.
	s.blankPolicy = stored != nil && stored.AgentMutationPolicy == ""
	s.next.AgentMutationPolicy = cmp.Or(s.next.AgentMutationPolicy, state.MutationPolicyAll)
	s.set("agent_mutation_policy", (*string)(&s.next.AgentMutationPolicy), p.AgentMutationPolicy)
	if stored == nil {
		s.changes = nil
	}
	return s, err
}

// checkPorts refuses what would leave the injector's pod waiting for a port until the timeout.
func (s *settings) checkPorts() error {
	registry, taken := s.next.RegistryInfo, s.next.InjectorInfo.Port
	if registry.RegistryMode == state.RegistryModeProxy {
		taken = cmp.Or(taken, state.ZarfInjectorDefaultHostPort)
	}
	if taken != 0 && taken == registry.Port {
		return fmt.Errorf("the registry and the injector would both need port %d; "+
			"set registry_port or injector_port to another", taken)
	}
	return nil
}

func (s *settings) set(name string, setting *string, given string) {
	if given != "" && given != *setting {
		*setting = given
		s.changes = append(s.changes, name)
	}
}

func (s *settings) noteUnused(component, given string) {
	if given != "" {
		s.unused = append(s.unused, component)
	}
}

// fixed is a setting that only zarf_update_creds can change.
type fixed struct{ name, given, stored string }

func refuseChanges(service string, all ...fixed) error {
	var problems []error
	for _, setting := range all {
		if setting.given != "" && setting.given != setting.stored {
			problems = append(problems,
				fmt.Errorf("%s differs from what the cluster has, and an init cannot change it; "+
					"change it with zarf_update_creds and service: %s, or leave it out to keep it",
					setting.name, service))
		}
	}
	return errors.Join(problems...)
}

func (s *settings) planRegistry(p *parameters, selected []string) error {
	registry := &s.next.RegistryInfo
	if !registry.IsConfigured() {
		return s.planNewRegistry(p, selected)
	}
	if p.RegistrySecret != "" && p.RegistrySecret != registry.Secret {
		return errors.New("registry_secret differs from what the cluster has, " +
			"and neither an init nor zarf_update_creds can change it; leave it out")
	}
	err := refuseChanges("registry",
		fixed{"registry_url", p.RegistryURL, registry.Address},
		fixed{"registry_push_username", p.RegistryPushUsername, registry.PushUsername},
		fixed{"registry_push_password", p.RegistryPushPassword, registry.PushPassword},
		fixed{"registry_pull_username", p.RegistryPullUsername, registry.PullUsername},
		fixed{"registry_pull_password", p.RegistryPullPassword, registry.PullPassword})
	mode := cmp.Or(state.RegistryMode(p.RegistryMode), registry.RegistryMode)
	internal := registry.IsInternal()
	switch {
	case err != nil:
		return err
	case internal == (mode == state.RegistryModeExternal), internal && p.RegistryURL != "":
		return errors.New("an init cannot move between zarf's own registry and an external one; " +
			"use zarf_update_creds with service: registry and registry_url, " +
			"or leave registry_mode and registry_url out")
	case internal:
		s.rewire(p, mode)
	}
	return nil
}

func (s *settings) rewire(p *parameters, mode state.RegistryMode) {
	registry, injector := &s.next.RegistryInfo, &s.next.InjectorInfo
	before := len(s.changes)
	port := cmp.Or(p.RegistryPort, registry.Port)
	if mode != registry.RegistryMode {
		s.changes = append(s.changes, "registry_mode")
		registry.RegistryMode, injector.Port, injector.Image = mode, 0, ""
		port = cmp.Or(p.RegistryPort, defaultPorts[mode])
		registry.MTLSStrategy = strategies[mode]
	} else if port != registry.Port {
		s.changes = append(s.changes, "registry_port")
	}
	if p.InjectorPort != 0 && p.InjectorPort != injector.Port {
		s.changes = append(s.changes, "injector_port")
		injector.Port = p.InjectorPort
	}
	if mode == state.RegistryModeProxy { // Only there does the injector stay.
		s.set("injector_image", &injector.Image, p.InjectorImage)
	}
	if s.rewired = len(s.changes) > before; s.rewired {
		s.generated = true
		registry.SetPort(port)
		registry.Address = state.LocalhostRegistryAddress(s.next.IPFamily, port)
	}
}

var (
	defaultPorts = map[state.RegistryMode]int{
		state.RegistryModeNodePort: state.ZarfInClusterContainerRegistryNodePort,
		state.RegistryModeProxy:    state.ZarfRegistryHostPort,
	}
	strategies = map[state.RegistryMode]state.MTLSStrategy{
		state.RegistryModeNodePort: state.MTLSStrategyNone, state.RegistryModeProxy: state.MTLSStrategyZarfManaged,
	}
)

func (s *settings) planNewRegistry(p *parameters, selected []string) error {
	switch {
	case p.RegistryURL != "" && (p.RegistryPushUsername == "" || p.RegistryPushPassword == ""):
		return errors.New("registry_url needs registry_push_username and registry_push_password")
	case p.RegistryURL == "" && p.RegistryMode == string(state.RegistryModeExternal):
		return errors.New("registry_mode: external needs registry_url")
	case p.RegistryURL == "" && !slices.ContainsFunc(selected, isRegistryComponent):
		s.noteUnused(seed, p.RegistryPushUsername+p.RegistryPushPassword+
			p.RegistryPullUsername+p.RegistryPullPassword+p.RegistrySecret)
		return nil
	}
	registry := state.RegistryInfo{
		Address: p.RegistryURL, RegistryMode: state.RegistryMode(p.RegistryMode), Secret: p.RegistrySecret,
		PushUsername: p.RegistryPushUsername, PushPassword: p.RegistryPushPassword,
		PullUsername: p.RegistryPullUsername, PullPassword: p.RegistryPullPassword,
		Port: p.RegistryPort, MTLSStrategy: strategies[state.RegistryMode(p.RegistryMode)],
	}
	err := registry.FillInEmptyValues(s.next.IPFamily)
	s.next.RegistryInfo, s.next.InjectorInfo.Port = registry, p.InjectorPort
	s.changes = append(s.changes, "the registry")
	return err
}

func (s *settings) planGit(p *parameters, facts gitFacts, selected []string) error {
	git := &s.next.GitServer
	differences := refuseChanges("git",
		fixed{"git_url", p.GitURL, git.Address},
		fixed{"git_push_username", p.GitPushUsername, git.PushUsername},
		fixed{"git_push_password", p.GitPushPassword, git.PushPassword},
		fixed{"git_pull_username", p.GitPullUsername, git.PullUsername},
		fixed{"git_pull_password", p.GitPullPassword, git.PullPassword})
	// The settings of a server that does not exist bind nothing.
	if git.IsConfigured() && (!facts.absent || differences == nil) {
		return differences
	}
	var kept state.GitServerInfo
	switch {
	case p.GitURL != "" && (p.GitPushUsername == "" || p.GitPushPassword == ""):
		return errors.New("git_url needs git_push_username and git_push_password")
	case p.GitURL != "":
	case !slices.Contains(selected, gitServer):
		s.noteUnused(gitServer, p.gitLogin())
		return nil
	case facts.absent && facts.holdsAccounts():
		return fmt.Errorf("the git credentials differ from the stored ones, "+
			"and the volume claim %s still has the accounts of an earlier git server; "+
			"leave them out to deploy it again, and then change them with zarf_update_creds and service: git",
			facts.claimName)
	default:
		kept = *git // Pull Secrets hold them already.
	}
	*git = state.GitServerInfo{
		Address:      p.GitURL,
		PushUsername: cmp.Or(p.GitPushUsername, kept.PushUsername),
		PushPassword: cmp.Or(p.GitPushPassword, kept.PushPassword),
		PullUsername: cmp.Or(p.GitPullUsername, kept.PullUsername),
		PullPassword: cmp.Or(p.GitPullPassword, kept.PullPassword),
	}
	s.changes = append(s.changes, "the git server")
	return git.FillInEmptyValues()
}

func (s *settings) planAgent(certificate *pki.GeneratedPKI, selected []string, now time.Time) error {
	switch {
	case s.next.AgentIsConfigured():
		return s.planRenewal(certificate, slices.Contains(selected, agent), now)
	case !slices.Contains(selected, agent):
		if certificate != nil {
			s.unused = append(s.unused, agent)
		}
	case certificate != nil:
		s.next.AgentTLS, s.next.AgentTLSUserProvided = *certificate, true
	default:
		generated, err := pki.GeneratePKI(state.ZarfAgentHost)
		s.next.AgentTLS, s.generated = generated, true
		return err
	}
	return nil
}
