package render

import (
	"encoding/base64"
	"maps"
	"strconv"
	"strings"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/variables"
	"golang.org/x/crypto/bcrypt"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// builtins are the placeholders that zarf fills from its state.
func (s *scope) builtins() (map[string]*variables.TextTemplate, error) {
	templates := map[string]*variables.TextTemplate{}
	if s.state == nil {
		return templates, nil
	}
	registry, git, injector, agent := s.state.RegistryInfo, s.state.GitServer, s.state.InjectorInfo, s.state.AgentTLS
	texts := map[string]string{
		"DATA_INJECTION_MARKER":       config.GetDataInjectionMarker(),
		"GIT_PULL":                    git.PullUsername,
		"GIT_PUSH":                    git.PushUsername,
		"INJECTOR_HOSTPORT":           strconv.Itoa(injector.Port),
		"INJECTOR_IMAGE":              injector.Image,
		"INJECTOR_PAYLOAD_CONFIGMAPS": strconv.Itoa(injector.PayLoadConfigMapAmount),
		"INJECTOR_SHASUM":             injector.PayLoadShaSum,
		"IPV6_ONLY":                   strconv.FormatBool(s.state.IPFamily == state.IPFamilyIPv6),
		"NODEPORT":                    strconv.Itoa(registry.Port),
		"REGISTRY":                    registry.Address,
		"REGISTRY_MTLS_ENABLED":       strconv.FormatBool(registry.ShouldUseMTLS()),
		"REGISTRY_PORT":               strconv.Itoa(registry.Port),
		"REGISTRY_PROXY":              strconv.FormatBool(registry.RegistryMode == state.RegistryModeProxy),
		"STORAGE_CLASS":               s.state.StorageClass,
	}
	secrets := map[string]string{
		"GIT_AUTH_PULL":      git.PullPassword,
		"GIT_AUTH_PUSH":      git.PushPassword,
		"REGISTRY_AUTH_PULL": registry.PullPassword,
		"REGISTRY_AUTH_PUSH": registry.PushPassword,
	}
	// Go templates can read these in any component that asks for access.
	s.in.Secrets.Add(registry.Secret, string(agent.Key))

	switch s.component.Name {
	case "zarf-agent":
		texts["AGENT_MUTATION_POLICY"] = string(s.state.AgentMutationPolicy)
		texts["AGENT_CA"] = base64.StdEncoding.EncodeToString(agent.CA)
		texts["AGENT_CRT"] = base64.StdEncoding.EncodeToString(agent.Cert)
		secrets["AGENT_KEY"] = base64.StdEncoding.EncodeToString(agent.Key)
	case "zarf-seed-registry", "zarf-registry":
		htpasswd, err := s.htpasswd()
		if err != nil {
			return nil, err
		}
		texts["SEED_REGISTRY"] = state.LocalhostRegistryAddress(s.state.IPFamily, injector.Port)
		secrets["HTPASSWD"], secrets["REGISTRY_SECRET"] = htpasswd, registry.Secret
	}

	for _, secret := range secrets {
		s.in.Secrets.Add(secret)
	}
	maps.Copy(texts, secrets)
	for name, text := range texts {
		templates["###ZARF_"+name+"###"] = &variables.TextTemplate{Value: text, Sensitive: secrets[name] != ""}
	}
	return templates, nil
}

func (s *scope) htpasswd() (string, error) {
	registry := s.state.RegistryInfo
	if s.standIn != nil {
		return opaque(registry.PushPassword), nil // Hashing is slow on purpose.
	}
	if s.in.KeepSalts && s.stored != nil {
		stored, _, err := unstructured.NestedString(s.stored.Config, "secrets", "htpasswd")
		push, pull, _ := strings.Cut(stored, "\n")
		if err == nil && admits(push, registry.PushUsername, registry.PushPassword) &&
			admits(pull, registry.PullUsername, registry.PullPassword) {
			// The placeholder stands in a quoted YAML string, so its line break is an escape.
			return push + `\n` + pull, nil
		}
	}
	return registry.Htpasswd()
}

func admits(entry, user, password string) bool {
	hash, isUser := strings.CutPrefix(entry, user+":")
	return isUser && bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) == nil
}
