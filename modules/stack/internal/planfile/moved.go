package planfile

import (
	"fmt"
	"slices"
)

// Moved has a sentence for each package whose part of the plan is no longer the reviewed one.
func Moved(reviewed, now []Package) (sentences []string) {
	for _, p := range now {
		if was, isPlanned := Find(reviewed, p.Name); !isPlanned {
			sentences = append(sentences, p.Name+" is not in the plan")
		} else if how := p.movedFrom(was); how != "" {
			sentences = append(sentences, p.Name+" "+how)
		}
	}
	for _, was := range reviewed {
		if _, isListed := Find(now, was.Name); !isListed {
			sentences = append(sentences, was.Name+" is in the plan, and no longer in the stack")
		}
	}
	return sentences
}

// Find looks a package up by its name.
func Find(packages []Package, name string) (Package, bool) {
	at := slices.IndexFunc(packages, func(p Package) bool { return p.Name == name })
	if at < 0 {
		return Package{}, false
	}
	return packages[at], true
}

func (p Package) movedFrom(was Package) string {
	switch {
	case p.Action == Skipped && was.Action == Skipped:
		return ""
	case p.Action == Skipped:
		return "is skipped now"
	case was.Action == Skipped:
		return "was skipped in the plan"
	case p.Version != was.Version:
		return fmt.Sprintf("is %s now, and was %s in the plan", orDash(p.Version), orDash(was.Version))
	case p.Build != was.Build:
		return "is another build than the plan's"
	case p.Action == OK && was.Action != OK:
		return "has been converged since the plan was made"
	case p.Action != OK && was.Action == OK:
		return "needed no change in the plan, and needs one now"
	case p.Digest != was.Digest:
		return "has other inputs than in the plan, or its objects in the cluster have changed"
	}
	return ""
}
