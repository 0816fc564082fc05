package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

// Describe names a group of alternatives, for a sentence.
func Describe(alternatives []document.Package) string {
	choices := make([]string, len(alternatives))
	for i, entry := range alternatives {
		choices[i] = strings.TrimSpace(strings.Join(entry.Aliases(), " or ") + " " + string(entry.Version))
	}
	if id := alternatives[0].ID; id != "" {
		return fmt.Sprintf("a provider of %s (%s)", id, strings.Join(choices, ", or "))
	}
	return "package " + choices[0]
}

func (v *Verdict) packages(alternatives []document.Package, deployed []Package) {
	var faults []string
	for _, entry := range alternatives {
		found, fault := satisfying(entry, deployed)
		if found != nil {
			v.pass("%s is deployed: %s", Describe(alternatives), strings.TrimSpace(found.Name+" "+found.Version))
			return
		}
		if fault != "" {
			faults = append(faults, fault)
		}
	}
	v.Final = true
	switch {
	case len(faults) == 0:
		v.fail("%s is not deployed", Describe(alternatives))
	case len(alternatives) == 1:
		v.fail("%s", faults[0])
	default:
		v.fail("%s is needed: %s", Describe(alternatives), strings.Join(faults, "; "))
	}
}

// satisfying returns a record that meets the entry, or else what is wrong with those that there are.
func satisfying(entry document.Package, deployed []Package) (found *Package, fault string) {
	for i, record := range deployed {
		if !slices.Contains(entry.Aliases(), record.Name) {
			continue
		}
		if err := entry.Version.Check(record.Version); err != nil {
			return nil, fmt.Sprintf("package %s %v", record.Name, err)
		}
		if len(record.Unfinished) > 0 {
			fault = fmt.Sprintf("package %s did not finish deploying (%s); deploy it again",
				record.Name, strings.Join(record.Unfinished, ", "))
		} else if found == nil {
			found = &deployed[i]
		}
	}
	return found, fault
}
