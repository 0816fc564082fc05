package receipt

import (
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
)

// Marks name the inputs that have been called secret, as "variable LICENCE" or "value .sentry.dsn". They are sorted.
type Marks []string

const (
	variableMark = "variable "
	valueMark    = "value "
)

// MarksOf gives a task's word in the form that is stored.
func MarksOf(sensitive inputs.Sensitive) Marks {
	var marks Marks
	for _, name := range sensitive.Variables {
		marks = append(marks, variableMark+strings.ToUpper(strings.TrimSpace(name)))
	}
	for _, path := range sensitive.Paths() {
		marks = append(marks, valueMark+"."+path)
	}
	return marks.With(nil)
}

// With returns the marks of both.
func (m Marks) With(more Marks) Marks {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(m, more))))
}

// Covers reports whether all the others are among these.
func (m Marks) Covers(others Marks) bool {
	return !slices.ContainsFunc(others, func(mark string) bool { return !slices.Contains(m, mark) })
}

// Sensitive is the reverse of MarksOf.
func (m Marks) Sensitive() inputs.Sensitive {
	var sensitive inputs.Sensitive
	for _, mark := range m {
		if name, isVariable := strings.CutPrefix(mark, variableMark); isVariable {
			sensitive.Variables = append(sensitive.Variables, name)
		} else if path, isValue := strings.CutPrefix(mark, valueMark); isValue {
			sensitive.Values = append(sensitive.Values, path)
		}
	}
	return sensitive
}

// ForMasking copies the set's receipts, and some earlier ones, to say what a diff may show. A receipt from before one
// of the set's marks or the task's cannot say where that secret went, so its copy describes no release.
func (s *Set) ForMasking(task Marks, earlier map[string]*Receipt) []*Receipt {
	marks := s.Marks.With(task)
	var copies []*Receipt
	for _, receipts := range []map[string]*Receipt{s.Receipts, earlier} {
		for _, have := range receipts {
			copied := *have
			if !have.Marks.Covers(marks) {
				copied.Releases = nil
			}
			copies = append(copies, &copied)
		}
	}
	return copies
}
