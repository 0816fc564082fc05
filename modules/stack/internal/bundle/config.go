package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Config is a uds-config.yaml. The zero value is an empty one.
type Config struct {
	// Folder holds the file, and is where its paths start.
	Folder string
	// Settings are its options, as the parameters that stand for them.
	Settings map[string]any
	Warnings []string

	shared    map[string]any
	variables map[string]map[string]any
}

var configKeys = []string{"options", "retries", "shared", "variables"}

// optionParameters maps each option that has an effect to its parameters.
var optionParameters = map[string][]string{
	"architecture":    {"architecture"},
	"insecure":        {"plain_http", "insecure_skip_tls_verify"},
	"oci_concurrency": {"oci_concurrency"},
}

// ParseConfig reads the text of a uds-config.yaml. Its errors and warnings quote no value.
func ParseConfig(text []byte, folder string) (*Config, error) {
	file, err := textfile.Mapping(text)
	if err != nil {
		return nil, err
	}
	c := &Config{Folder: folder, Settings: map[string]any{}, variables: map[string]map[string]any{}}
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(file)) {
		if !slices.Contains(configKeys, key) {
			problems = append(problems,
				fmt.Errorf("%s is not a key of a uds-config.yaml; %s", key, params.Suggest(key, configKeys)))
		}
	}
	if file["retries"] != nil {
		c.Settings["retries"] = file["retries"]
	}
	c.shared, err = c.readVariables("shared", file["shared"])
	problems = append(problems, err, c.readOptions(file["options"]))
	packages, err := section("variables", file["variables"])
	problems = append(problems, err)
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		c.variables[name], err = c.readVariables("variables."+name, packages[name])
		problems = append(problems, err)
	}
	return c, errors.Join(problems...)
}

func section(place string, given any) (map[string]any, error) {
	mapping, isMapping := given.(map[string]any)
	if !isMapping && given != nil {
		return nil, fmt.Errorf("%s is not a mapping of names to values; "+
			"see the example in the collection's docs/reference/bundles.md", place)
	}
	return mapping, nil
}

func (c *Config) readOptions(given any) error {
	options, err := section("options", given)
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if optionParameters[name] == nil {
			c.Warnings = append(c.Warnings, fmt.Sprintf("options.%s has no effect; use the task's parameters", name))
		}
		for _, parameter := range optionParameters[name] {
			c.Settings[parameter] = options[name]
		}
	}
	return err
}

func (c *Config) readVariables(place string, given any) (map[string]any, error) {
	entries, err := section(place, given)
	variables := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		name := strings.ToUpper(key)
		if _, isRepeat := variables[name]; isRepeat {
			return nil, fmt.Errorf("%s has %s twice, as the case of a variable's name is ignored; keep one",
				place, name)
		}
		if number, isNumber := entries[key].(json.Number); isNumber && textOf(number) != number.String() {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s.%s is read as a number, "+
				"which changes its spelling; put it in quotes if it is text", place, key))
		}
		variables[name] = entries[key]
	}
	return variables, err
}

// Unmatched has a warning for each package under variables that the bundle lacks. One file may serve several bundles.
func (c *Config) Unmatched(d *Definition) (warnings []string) {
	var names []string
	for _, entry := range d.Packages {
		names = append(names, entry.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.variables)) {
		if !slices.Contains(names, name) {
			warnings = append(warnings, fmt.Sprintf("variables.%s has no effect, as the bundle has no such package; %s",
				name, params.Suggest(name, names)))
		}
	}
	return warnings
}
