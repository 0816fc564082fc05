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
	s.in.Secrets.AddUnlessWord(s.secrets...)
}

// chartSecrets notes the secrets among a chart's values, where they may have a telling name that they lacked before,
// and among those of the revision that it upgrades. It returns the values to render with.
func (s *scope) chartSecrets(values map[string]any) map[string]any {
	if s.standIn != nil {
		return redact.Replace(values, nil, s.standIn)
	}
	found := redact.Find(values, nil)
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
		return redact.Replace(given, paths, s.standIn)
	}
	s.ownSecrets = append(s.ownSecrets, redact.Find(given, paths)...)
	return given
}

// replaceSecrets puts a stand-in in the place of every secret that templates can see.
func (s *scope) replaceSecrets(standIn func(any) any) {
	text := func(secret string) string {
		replaced, _ := standIn(secret).(string)
		return replaced
	}
	s.standIn = standIn
	for name, secret := range s.secretVariables() {
		variable, _ := s.variables.GetSetVariable(name)
		variable.Value = text(secret)
		variable.Type = v1alpha1.RawVariableType
	}
	constants := slices.Clone(s.in.Package.Constants)
	for i, constant := range constants {
		if redact.IsSecret(constant.Name, constant.Value) {
			constants[i].Value = text(constant.Value)
		}
	}
	s.variables.SetConstants(constants)
	s.values = redact.Replace(s.values, s.in.Sensitive.Paths(), standIn)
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
