// Package soak watches a stack's objects and pods for a break in their health.
//
// Kubernetes keeps a count of each container's restarts, and the time at which each object last became ready. So a
// look that is compared with a baseline also finds a break that began and ended while no one was looking.
package soak

import (
	"fmt"
	"maps"
	"slices"
)

// Look is the state of a stack's objects and of their pods, by name.
type Look map[string]Mark

// Mark is what a look keeps of one object.
type Mark struct {
	// Fault is a sentence, if the object is missing or not ready.
	Fault string `json:"fault,omitempty"`
	// ReadySince is when its condition Ready or Available became true. It is empty while that is not so.
	ReadySince string `json:"since,omitempty"`

	// Wanted and Ready count a workload's replicas.
	Wanted int `json:"wanted,omitempty"`
	Ready  int `json:"-"`

	// PodUID is set for a pod, and Workload if one of the stack's own workloads selects it.
	PodUID   string `json:"uid,omitempty"`
	Workload string `json:"workload,omitempty"`
	Restarts int    `json:"restarts,omitempty"`
	// LastEnd says how the container that restarted had ended.
	LastEnd string `json:"-"`
	// Ended says the same of a container that has not restarted yet.
	Ended string `json:"-"`
}

// Faults has a sentence for each object that is not healthy now.
func (l Look) Faults() (sentences []string) {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if fault := l[name].Fault; fault != "" {
			sentences = append(sentences, fault)
		}
	}
	return sentences
}

// Baseline leaves out the objects of which there is nothing to compare.
func (l Look) Baseline() Look {
	baseline := maps.Clone(l)
	maps.DeleteFunc(baseline, func(_ string, mark Mark) bool { return mark == Mark{} })
	return baseline
}

// Watch compares looks with a baseline.
type Watch struct {
	Baseline Look
	// scaled has the fewest replicas that each workload has wanted, for those whose number has changed.
	scaled map[string]int
}

// Breaks has a sentence for each break since the baseline. What an autoscaler adds or takes away is none.
func (w *Watch) Breaks(now Look) (sentences []string) {
	w.noteScaling(now)
	for _, name := range slices.Sorted(maps.Keys(now)) {
		mark, was := now[name], w.Baseline[name]
		if mark.PodUID != was.PodUID {
			was = Mark{}
		}
		fewest, isScaled := w.scaled[name]
		switch {
		case mark.Restarts > was.Restarts:
			sentences = append(sentences, restarted(name, mark.Restarts-was.Restarts, mark.LastEnd))
		case isScaled && mark.Ready >= fewest:
		case mark.Fault != "":
			sentences = append(sentences, mark.Fault)
		case was.ReadySince != "" && mark.ReadySince != was.ReadySince:
			sentences = append(sentences, withCause(name+" stopped being ready", mark.Ended))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.Baseline)) {
		was := w.Baseline[name]
		_, isScaled := w.scaled[was.Workload]
		if was.Workload != "" && !isScaled && now[name].PodUID != was.PodUID {
			sentences = append(sentences, name+" was evicted or deleted.")
		}
	}
	return sentences
}

func (w *Watch) noteScaling(now Look) {
	if w.scaled == nil {
		w.scaled = map[string]int{}
	}
	for name, mark := range now {
		if was := w.Baseline[name]; mark.Wanted > 0 && mark.Wanted != was.Wanted {
			fewest, isScaled := w.scaled[name]
			if !isScaled {
				fewest = was.Wanted
			}
			w.scaled[name] = min(fewest, mark.Wanted)
		}
	}
}

func restarted(pod string, times int, lastEnd string) string {
	sentence := pod + " restarted"
	if times > 1 {
		sentence += fmt.Sprintf(" %d times", times)
	}
	return withCause(sentence, lastEnd)
}

func withCause(sentence, cause string) string {
	if cause != "" {
		sentence += " (" + cause + ")"
	}
	return sentence + "."
}
