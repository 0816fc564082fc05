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
	// Packages names the only packages to work on, if it is not empty.
	Packages []string
	// SkipsSignatures asks that no signature be verified.
	SkipsSignatures bool
	Warnings        []string

	shared    map[string]any
	variables map[string]map[string]any
	// assigned is as uds-cli's --set: by package, with the empty name for all.
	assigned map[string]map[string]any
}

// keyParameters and optionParameters map the keys and the options that stand for parameters.
var (
	keyParameters = map[string]string{
		"retries": "retries", "forceconflicts": "force_conflicts", "publickeypath": "public_key",
	}
	optionParameters = map[string][]string{
		"architecture":    {"architecture"},
		"insecure":        {"plain_http", "insecure_skip_tls_verify"},
		"oci_concurrency": {"oci_concurrency"},
	}
)

// otherKeys are read one by one, but for the last three, which have nothing to say to a task.
var otherKeys = []string{"options", "packages", "setVariables", "shared", "variables", "config", "resume", "source"}

// ownOptions concern only uds-cli's own terminal and cache.
var ownOptions = []string{"confirm", "log_level", "no_color", "no_log_file", "no_progress", "uds_cache"}

// ParseConfig reads the text of a uds-config.yaml. Its errors and warnings quote no value.
func ParseConfig(text []byte, folder string) (*Config, error) {
	file, asWritten, err := parseTwice(text)
	if err != nil {
		return nil, err
	}
	c := &Config{Folder: folder, Settings: map[string]any{}, variables: map[string]map[string]any{}}
	problems := c.readKeys(file)
	c.shared, err = c.readVariables("shared", file["shared"], asWritten["shared"])
	problems = append(problems, err, c.readOptions(file["options"]), c.readAssigned(asWritten["setVariables"]))
	packages, err := section("variables", file["variables"])
	problems = append(problems, err)
	written, _ := asWritten["variables"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		c.variables[name], err = c.readVariables("variables."+name, packages[name], written[name])
		problems = append(problems, err)
	}
	return c, errors.Join(problems...)
}

// parseTwice returns a file with the numbers that uds-cli reads in it, and with their own spelling.
func parseTwice(text []byte) (file, asWritten map[string]any, err error) {
	asWritten, err = textfile.Mapping(text)
	if err != nil || len(asWritten) == 0 {
		return nil, nil, err
	}
	root, err := textfile.Document(text)
	if err != nil {
		return nil, nil, err
	}
	typed, err := plainOf(root)
	file, _ = typed.(map[string]any)
	return file, asWritten, err
}

func (c *Config) readKeys(file map[string]any) (problems []error) {
	known := slices.Concat(otherKeys, slices.Sorted(maps.Keys(keyParameters)))
	for _, key := range slices.Sorted(maps.Keys(file)) {
		switch parameter := keyParameters[key]; {
		case !slices.Contains(known, key):
			problems = append(problems,
				fmt.Errorf("%s is not a key of a uds-config.yaml; %s", key, params.Suggest(key, known)))
		case parameter != "" && file[key] != nil:
			c.Settings[parameter] = file[key]
		}
	}
	if file["packages"] == nil {
		return problems
	}
	names, err := params.List(file["packages"])
	if err != nil {
		return append(problems, errors.New("packages is not a list of the names of packages"))
	}
	for _, entry := range names {
		for name := range strings.SplitSeq(params.String(entry), ",") {
			c.Packages = append(c.Packages, strings.TrimSpace(name))
		}
	}
	return problems
}

func (c *Config) readAssigned(given any) error {
	entries, err := section("setVariables", given)
	c.assigned = map[string]map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		pkg, name, isForOne := strings.Cut(key, ".")
		if !isForOne {
			pkg, name = "", key
		}
		if c.assigned[pkg] == nil {
			c.assigned[pkg] = map[string]any{}
		}
		c.assigned[pkg][strings.ToUpper(name)] = entries[key]
	}
	return err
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
		switch {
		case name == "skip_signature_validation":
			c.SkipsSignatures, _ = params.Bool(options[name]) // What is no boolean skips nothing.
		case optionParameters[name] == nil && !slices.Contains(ownOptions, name):
			c.Warnings = append(c.Warnings, fmt.Sprintf("options.%s has no effect; use the task's parameters", name))
		}
		for _, parameter := range optionParameters[name] {
			c.Settings[parameter] = options[name]
		}
	}
	return err
}

func (c *Config) readVariables(place string, given, asWritten any) (map[string]any, error) {
	entries, err := section(place, given)
	written, _ := asWritten.(map[string]any)
	variables := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		name := strings.ToUpper(key)
		if _, isRepeat := variables[name]; isRepeat {
			return nil, fmt.Errorf("%s has %s twice, as the case of a variable's name is ignored; keep one",
				place, name)
		}
		if number, isNumber := entries[key].(json.Number); isNumber && textOf(number) != fmt.Sprint(written[key]) {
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
