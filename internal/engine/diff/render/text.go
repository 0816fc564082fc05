package render

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/defenseunicorns/pkg/helpers/v2"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/template"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

var placeholder = regexp.MustCompile(`###ZARF_[A-Z0-9_]+###`)

// longestLine is where zarf stops reading a file.
const longestLine = 1 << 20

// substitute fills in ###ZARF_...### placeholders. It gives what zarf's ReplaceTextTemplate does, quirks and all,
// but in linear time, and without putting secrets in a file.
func (s *scope) substitute(text string) (string, error) {
	if s.templates == nil {
		builtins, err := s.builtins()
		if err != nil {
			return "", err
		}
		s.variables.SetApplicationTemplates(builtins)
		s.templates = s.variables.GetAllTemplates()
	}
	var out strings.Builder
	lines := bufio.NewScanner(strings.NewReader(text))
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		line, done := lines.Text(), 0
		for _, at := range placeholder.FindAllStringIndex(line, -1) {
			out.WriteString(s.replace(line[done:at[0]], line[at[0]:at[1]]))
			done = at[1]
		}
		out.WriteString(line[done:])
		out.WriteByte('\n')
	}
	return out.String(), nil
}

// replace returns what becomes of a placeholder and the text that leads up to it.
func (s *scope) replace(lead, marker string) string {
	found := s.templates[marker]
	if found == nil {
		return lead + marker
	}
	s.noteUse(marker)
	replacement := found.Value
	if found.Sensitive {
		s.ownSecrets = append(s.ownSecrets, found.Value)
	}
	if found.Type == v1alpha1.FileVariableType && found.Value != "" {
		isText, textErr := helpers.IsTextFile(s.in.Env.Abs(found.Value))
		content, readErr := os.ReadFile(s.in.Env.Abs(found.Value))
		if !isText || textErr != nil || readErr != nil {
			s.missingFiles = append(s.missingFiles, "the text file of "+marker)
			if s.actionsRan {
				s.dependsOn("the file %s, which an action may write", found.Value)
			}
			return ""
		}
		replacement = string(content)
	}
	if found.AutoIndent {
		replacement = strings.ReplaceAll(replacement, "\n", "\n"+strings.Repeat(" ", len(lead)))
	}
	return lead + replacement
}

// ErrTemplate marks a failure that only the package and the task's inputs decide, so that a deploy would meet it too.
var ErrTemplate = errors.New("the package's templates do not fit the task's inputs")

// execute runs text as one of zarf's Go templates.
func (s *scope) execute(ctx context.Context, text string) (string, error) {
	var read placeholders.Set
	read.AddTemplate(text)
	if read.Field("State") {
		s.noteState()
		if s.state != nil && len(s.component.StateAccess) > 0 {
			s.ownSecrets = append(s.ownSecrets, zarfstate.Credentials(s.state)...)
		}
	}
	for _, name := range s.actionVariables {
		if read.Variable(name) {
			s.noteUse(variablePlaceholder(name))
		}
	}
	for _, key := range s.actionValues {
		if read.Value(key) {
			s.noteValues(key)
		}
	}
	objects, err := template.NewObjects(s.values).
		WithPackage(s.in.Package).
		WithVariables(s.variables.GetSetVariableMap()).
		WithConstants(s.variables.GetConstants()).
		WithState(template.StateAccess{State: s.state, AccessKeys: s.component.StateAccess})
	if err != nil {
		return "", err
	}
	if text, err = template.Apply(ctx, text, objects); err != nil {
		return "", fmt.Errorf("%w: %w. Give the task the values and variables that the template reads",
			ErrTemplate, err)
	}
	return text, nil
}
