package inputs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Values is the parameter group for a package's values.
type Values struct {
	Files           []string  `param:"values,path" doc:"Values files on the host, in YAML or JSON. Later ones win, and all win over the package's own."`
	SetValues       SetValues `param:"set_values" doc:"Values that win over the files, as a nested mapping whose types are kept. A key with a dot, such as app.replicas or .replicas, is a path as in zarf's --set-values: there, text that reads as a boolean or a 64-bit integer becomes one."`
	SensitiveValues []string  `param:"sensitive_values" doc:"The values that are secret though their names do not say so, as dotted paths such as db.dsn. A path covers all below it, in chart_overrides too. One that matches nothing gets a warning, or fails the task if it looks misspelt."`
}

// SetValues is the set_values parameter: layers of entries, of which later ones win.
type SetValues []map[string]any

// ParamType implements params.Unmarshaler.
func (*SetValues) ParamType() string { return "dict" }

// UnmarshalParam implements params.Unmarshaler.
func (s *SetValues) UnmarshalParam(given any) error {
	entries, err := params.Dict(given)
	*s = SetValues{entries}
	return err
}

// Underlay implements zarfcli.Underlay. In a config file, every key is a path.
func (s *SetValues) Underlay(given any) error {
	entries, err := params.Dict(given)
	paths := map[string]any{}
	for key, entry := range entries {
		paths["."+strings.TrimPrefix(key, ".")] = entry
	}
	*s = slices.Insert(*s, 0, paths)
	return err
}

// Load merges the files and set_values, and gives them to the command as one private file.
// It returns them as zarf will read that file.
func (v Values) Load(ctx context.Context, task *module.Task, command *zarfcli.Command) (value.Values, error) {
	merged := value.Values{}
	sensitive := Sensitive{Values: v.SensitiveValues}.Paths()
	var numbers []misreadNumber
	for _, path := range v.Files {
		file, misread, err := readValuesFile(path, sensitive)
		if err != nil {
			return nil, fmt.Errorf("values: %w", err)
		}
		merged.DeepMerge(file)
		numbers = append(numbers, misread...)
	}
	var shown []string
	for _, layer := range v.SetValues {
		for _, key := range slices.Sorted(maps.Keys(layer)) {
			if err := setValue(merged, key, layer[key]); err != nil {
				return nil, fmt.Errorf("set_values: %s: %w", key, err)
			}
			numbers = append(numbers, longIntegers("set_values: "+key, layer[key])...)
			shown = append(shown, key+"="+redact.Placeholder)
		}
	}
	secrets := redact.Find(merged, sensitive)
	task.Secrets.Add(secrets...)
	task.Secrets.AddUnlessWord(redact.AddressPasswords(map[string]any(merged))...)
	warnOfNumbers(task, numbers, secrets)
	command.ShowFlag("values", v.Files...)
	command.ShowFlag("set-values", shown...)
	if len(merged) == 0 {
		return merged, nil
	}
	path, err := Stage(task, merged)
	if err != nil {
		return nil, fmt.Errorf("values: %w", err)
	}
	// zarf parses this flag as CSV.
	command.PassFlag("values", `"`+strings.ReplaceAll(path, `"`, `""`)+`"`)
	return value.ParseLocalFile(ctx, path)
}

func setValue(values value.Values, key string, entry any) error {
	if !strings.Contains(key, ".") {
		values.DeepMerge(value.Values{key: entry})
		return nil
	}
	if text, isText := entry.(string); isText {
		entry = value.InferType(text)
	}
	return values.Set(value.Path("."+strings.TrimPrefix(key, ".")), entry)
}

// Stage writes values to a private file, which zarf reads back with the same types.
func Stage(task *module.Task, values value.Values) (string, error) {
	text, err := json.Marshal(spellFractions(map[string]any(values)))
	if unsupported, ok := errors.AsType[*json.UnsupportedValueError](err); ok {
		return "", fmt.Errorf("%s is not a number that Kubernetes can hold; put it in quotes", unsupported.Str)
	} else if err != nil {
		return "", err
	}
	if err := stagedLimits.Check(text); errors.Is(err, textfile.ErrLimit) {
		return "", fmt.Errorf("taken together, %w", err)
	}
	folder, err := task.TempDir("values")
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, "values.yaml")
	return path, os.WriteFile(path, text, 0o600)
}

// spellFractions spells each fraction so that YAML reads it back as one.
func spellFractions(entry any) any {
	switch typed := entry.(type) {
	case map[string]any:
		for name, inner := range typed {
			typed[name] = spellFractions(inner)
		}
	case []any:
		for i, inner := range typed {
			typed[i] = spellFractions(inner)
		}
	case json.Number:
		if number, err := typed.Float64(); err == nil && strings.ContainsAny(typed.String(), "eE") {
			return spellFractions(number)
		}
	case float64:
		if math.IsInf(typed, 0) || math.IsNaN(typed) {
			return typed
		}
		digits := strconv.FormatFloat(typed, 'f', -1, 64)
		if !strings.Contains(digits, ".") {
			digits += ".0"
		}
		return json.Number(digits)
	}
	return entry
}
