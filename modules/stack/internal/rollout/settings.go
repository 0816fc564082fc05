// Package rollout decides how a release moves through a fleet: which sites go when, and when to halt. It does no I/O.
package rollout

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// The playbook's variables.
const (
	WavesVariable       = "zarf_rollout_waves"
	SoakVariable        = "zarf_rollout_soak"
	MaxFailuresVariable = "zarf_rollout_max_failures"
	GateVariable        = "zarf_rollout_gate"
	RollbackVariable    = "zarf_rollout_rollback"
	PlanVariable        = "zarf_rollout_plan"
)

// Settings are one site's variables. All sites must agree on Waves, MaxFailures and Plan.
type Settings struct {
	Waves       []Wave
	MaxFailures int
	Plan        string
	Soak        time.Duration
	Gate        string
	Rollback    bool
}

// Wave is an entry of zarf_rollout_waves, with one of its fields set.
type Wave struct {
	Count   int
	Percent float64
	Group   string
}

// String spells the entry as the variable does.
func (w Wave) String() string {
	switch {
	case w.Count > 0:
		return strconv.Itoa(w.Count)
	case w.Percent > 0:
		return strconv.FormatFloat(w.Percent, 'f', -1, 64) + "%"
	}
	return w.Group
}

// ReadSettings takes every variable whose name starts with zarf_rollout_, and reports all that are wrong.
func ReadSettings(variables map[string]any) (Settings, error) {
	s := Settings{Waves: []Wave{{Count: 1}, {Percent: 10}, {Percent: 100}}, Rollback: true}
	readers := map[string]func(any) error{
		WavesVariable:       into(&s.Waves, readWaves),
		SoakVariable:        into(&s.Soak, params.Duration),
		MaxFailuresVariable: into(&s.MaxFailures, readMaxFailures),
		GateVariable:        into(&s.Gate, readPath),
		RollbackVariable:    into(&s.Rollback, params.Bool),
		PlanVariable:        into(&s.Plan, readPath),
	}
	known := slices.Sorted(maps.Keys(readers))
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value, read := variables[name], readers[name]
		isUnset := value == nil || value == ""
		switch {
		case read == nil:
			// Any other name may be the operator's own.
			if meant := params.Misspelt(strings.TrimSuffix(name, "_file"), known); len(meant) > 0 {
				problems = append(problems,
					fmt.Errorf("%s is not a variable of the rollout; did you mean %s?", name, meant[0]))
			}
		case isUnset && name == PlanVariable: // Taken for unset, it would apply a plan that no one has reviewed.
			problems = append(problems, errors.New(name+" is empty; name a plan's file, or leave it undefined"))
		case !isUnset:
			if err := read(value); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", name, err))
			}
		}
	}
	return s, errors.Join(problems...)
}

func into[T any](field *T, read func(any) (T, error)) func(any) error {
	return func(value any) (err error) {
		*field, err = read(value)
		return err
	}
}

func readPath(value any) (string, error) {
	path, isText := value.(string)
	if !isText {
		return "", errors.New("it must be the path of one file on the controller")
	}
	return path, nil
}

func readMaxFailures(value any) (int, error) {
	number, err := params.Int(value)
	if err != nil || number < 0 {
		return 0, fmt.Errorf("%s is not a number of sites; write 0 or more", params.String(value))
	}
	return number, nil
}

const wavesExample = `write counts, percentages or inventory groups, such as [1, "10%", "100%"] or [lab, pilot, all]`

// readWaves also takes the text that -e zarf_rollout_waves=[1,10%] gives.
func readWaves(value any) ([]Wave, error) {
	if text, isText := value.(string); isText {
		value = strings.Trim(text, "[] ")
	}
	entries, err := params.List(value)
	if err != nil || len(entries) == 0 || value == "" {
		return nil, errors.New("it lists no wave; " + wavesExample)
	}
	waves := make([]Wave, len(entries))
	for i, entry := range entries {
		if waves[i], err = readWave(entry); err != nil {
			return nil, err
		}
	}
	return waves, nil
}

func readWave(entry any) (Wave, error) {
	text := strings.Trim(params.String(entry), `'" `)
	digits, isPercent := strings.CutSuffix(text, "%")
	number, notNumber := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	count, notCount := params.Int(text)
	_, isText := entry.(string)
	switch {
	case isPercent && notNumber == nil && number > 0 && number <= 100:
		return Wave{Percent: number}, nil
	case isPercent:
		return Wave{}, fmt.Errorf("%s is not a percentage above 0 and up to 100", text)
	case notCount == nil && count > 0:
		return Wave{Count: count}, nil
	case isText && text != "" && (notNumber != nil || !strings.ContainsAny(text, "0123456789")):
		return Wave{Group: text}, nil //nolint:nilerr // What is no number names a group.
	}
	return Wave{}, fmt.Errorf("%q is not a wave; %s", text, wavesExample)
}

// disagreement names a variable that must be the same for the whole fleet, and is not.
func (s Settings) disagreement(other Settings) string {
	switch {
	case !slices.Equal(s.Waves, other.Waves):
		return WavesVariable
	case s.MaxFailures != other.MaxFailures:
		return MaxFailuresVariable
	case s.Plan != other.Plan:
		return PlanVariable
	}
	return ""
}
