package render

import (
	"os"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// secretVariables returns what templates get for each secret variable that has a value.
func (s *scope) secretVariables() map[string]string {
	texts := map[string]string{}
	for name, variable := range s.variables.GetSetVariableMap() {
		text := variable.Value
		if variable.Type == v1alpha1.FileVariableType {
			content, _ := os.ReadFile(
				s.in.Env.Abs(variable.Value)) // zarf fills in nothing for a file that it cannot read.
			text = string(content)
		}
		if text != "" && (s.in.Sensitive.Covers(*variable) || redact.IsSecret("", text)) {
			texts[name] = text
		}
	}
	return texts
}

func (s *scope) findSecrets() {
	for name, text := range s.secretVariables() {
		if variable, _ := s.variables.GetSetVariable(name); variable.Sensitive {
			s.in.Secrets.Add(text)
		}
		s.secrets = append(s.secrets, text)
	}
	for _, constant := range s.in.Package.Constants {
		if redact.IsSecret(constant.Name, constant.Value) {
			s.secrets = append(s.secrets, constant.Value)
		}
	}
	s.secrets = append(s.secrets, redact.Find(s.values, s.in.Sensitive.Paths())...)
	s.secrets = append(s.secrets, redact.AddressPasswords(map[string]any(s.values))...)
	for _, variable := range s.variables.GetSetVariableMap() {
		s.secrets = append(s.secrets, redact.AddressPasswords(variable.Value)...)
	}
	for _, constant := range s.in.Package.Constants {
		s.secrets = append(s.secrets, redact.AddressPasswords(constant.Value)...)
	}
	s.in.Secrets.AddUnlessWord(s.secrets...)
}

// chartSecrets notes the secrets among a chart's values, where they may have a telling name that they lacked before,
// and among those of the revision that it upgrades. It returns the values to render with.
func (s *scope) chartSecrets(values map[string]any) map[string]any {
	if s.standIn != nil {
		return s.withStandIns(values, nil)
	}
	found := append(redact.Find(values, nil), redact.AddressPasswords(values)...)
	s.ownSecrets = append(s.ownSecrets, found...)
	s.in.Secrets.AddUnlessWord(found...)
	if s.stored != nil {
		s.in.Secrets.AddUnlessWord(redact.Find(s.stored.Config, nil)...)
	}
	return values
}

// overrideSecrets is chartSecrets for a chart's overrides, in which the task may call any path secret.
func (s *scope) overrideSecrets(chart string, given map[string]any) map[string]any {
	paths := s.in.Sensitive.ChartPaths(s.component.Name, chart)
	if s.standIn != nil {
		return s.withStandIns(given, paths)
	}
	s.ownSecrets = append(s.ownSecrets, redact.Find(given, paths)...)
	return given
}

// withStandIns returns a copy of some values in a second render.
func (s *scope) withStandIns(values map[string]any, paths []string) map[string]any {
	blind, _ := redact.ReplaceAddressPasswords(redact.Replace(values, paths, s.standIn), s.standInText).(map[string]any)
	return blind
}

func (s *scope) standInText(secret string) string {
	replaced, _ := s.standIn(secret).(string)
	return replaced
}

// replaceSecrets puts a stand-in in the place of every secret that templates can see.
func (s *scope) replaceSecrets(standIn func(any) any) {
	s.standIn = standIn
	text := s.standInText
	for name, secret := range s.secretVariables() {
		variable, _ := s.variables.GetSetVariable(name)
		variable.Value = text(secret)
		variable.Type = v1alpha1.RawVariableType
	}
	for _, variable := range s.variables.GetSetVariableMap() {
		variable.Value = redact.ReplaceInAddresses(variable.Value, text)
	}
	constants := slices.Clone(s.in.Package.Constants)
	for i, constant := range constants {
		if redact.IsSecret(constant.Name, constant.Value) {
			constants[i].Value = text(constant.Value)
		}
		constants[i].Value = redact.ReplaceInAddresses(constants[i].Value, text)
	}
	s.variables.SetConstants(constants)
	s.values = s.withStandIns(s.values, s.in.Sensitive.Paths())
	if s.state == nil {
		return
	}
	s.state = new(*s.state)
	registry, git := &s.state.RegistryInfo, &s.state.GitServer
	for _, secret := range []*string{
		&registry.PushPassword, &registry.PullPassword, &registry.Secret, &git.PushPassword, &git.PullPassword,
	} {
		*secret = text(*secret)
	}
	s.state.AgentTLS.Key = []byte(text(string(s.state.AgentTLS.Key)))
}
