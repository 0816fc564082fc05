package stack

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// grouped says once what many items say.
type grouped struct {
	texts  []string
	labels map[string][]string
}

func (g *grouped) add(label, text string) {
	if g.labels == nil {
		g.labels = map[string][]string{}
	}
	if g.labels[text] == nil {
		g.texts = append(g.texts, text)
	}
	g.labels[text] = append(g.labels[text], label)
}

func (g *grouped) lines() (lines []string) {
	for _, text := range g.texts {
		lines = append(lines, abridge(g.labels[text])+": "+text)
	}
	return lines
}

// dropWarningsOfSharedValues leaves an entry of the task's sensitive_values its warning only if
// no package may have that value.
func (s *stack) dropWarningsOfSharedValues() {
	given, _ := params.List(s.arguments(&item{}, nil, deployModule.Parameters())["sensitive_values"])
	var shared inputs.Sensitive
	for _, path := range given {
		shared.Values = append(shared.Values, text(path))
	}
	for _, path := range shared.Paths() {
		warning := inputs.UnmatchedValueWarning(path)
		mayHaveIt := func(it *item) bool {
			return it.skipped || (!it.absent && !slices.Contains(it.latest.answer.Warnings, warning))
		}
		isMeantForSome := slices.ContainsFunc(s.items, mayHaveIt)
		for _, it := range s.items {
			if !it.skipped && (it.absent || isMeantForSome) {
				it.latest.answer.Warnings = slices.DeleteFunc(it.latest.answer.Warnings, func(said string) bool {
					return said == warning
				})
			}
		}
	}
}
