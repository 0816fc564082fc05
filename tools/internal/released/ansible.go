package released

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
)

// contract is every name that a playbook can use, such as "zarf_init parameter.timeout". What comes
// before a name's last dot is its parent.
type contract map[string]spec

// spec is what a playbook can rely on for one name, under the keys of Ansible's documentation.
type spec struct {
	Type     string   `json:"type,omitempty"`
	Elements string   `json:"elements,omitempty"`
	Required bool     `json:"required,omitempty"`
	Default  any      `json:"default,omitempty"`
	Choices  []any    `json:"choices,omitempty"`
	Aliases  []string `json:"aliases,omitempty"`
	Secret   bool     `json:"secret,omitempty"`
	Returned string   `json:"returned,omitempty"`
	Added    string   `json:"added,omitempty"`
}

// documented is a module, a role's entry point, or anything within one.
type documented struct {
	spec
	Name       string                `json:"name"`
	Options    map[string]documented `json:"options"`
	Suboptions map[string]documented `json:"suboptions"`
	Returns    map[string]documented `json:"returns"`
	Contains   map[string]documented `json:"contains"`
}

func (c contract) add(name string, children ...map[string]documented) {
	for _, group := range children {
		for key, child := range group {
			c[name+"."+key] = child.spec
			c.add(name+"."+key, child.Options, child.Suboptions, child.Contains)
		}
	}
}

func (c contract) addModules(ctx context.Context, binary string) error {
	catalog, err := collection.Describe(ctx, binary)
	if err != nil {
		return err
	}
	text, err := json.Marshal(catalog.Modules)
	var modules []documented
	if err := errors.Join(err, json.Unmarshal(text, &modules)); err != nil {
		return err
	}
	for _, module := range modules {
		c[module.Name+" parameter"], c[module.Name+" result"] = spec{}, spec{}
		c.add(module.Name+" parameter", module.Options)
		c.add(module.Name+" result", module.Returns)
	}
	return nil
}

func (c contract) addRole(folder string) error {
	var meta struct {
		EntryPoints map[string]documented `json:"argument_specs"`
	}
	var defaults map[string]any
	err := errors.Join(readYAML(folder, "meta/argument_specs.yml", &meta),
		readYAML(folder, "defaults/main.yml", &defaults))
	if err != nil {
		return err
	}
	for entryPoint, arguments := range meta.EntryPoints {
		name := "role " + filepath.Base(folder) + " " + entryPoint
		c[name] = spec{}
		c.add(name, arguments.Options)
		// The specification only documents a default. This is the one that applies.
		for variable, value := range defaults {
			withDefault := c[name+"."+variable]
			withDefault.Default = value
			c[name+"."+variable] = withDefault
		}
	}
	return nil
}

func readYAML(folder, name string, into any) error {
	text, err := os.ReadFile(filepath.Join(folder, name))
	if err == nil {
		err = yaml.Unmarshal(text, into)
	}
	if err != nil {
		return fmt.Errorf("%s of the role %s: %w", name, filepath.Base(folder), err)
	}
	return nil
}

func (c Checkout) contract(ctx context.Context) (contract, error) {
	roles, rolesErr := filepath.Glob(filepath.Join(c.Root, collection.Source, "roles/*"))
	playbooks, playbooksErr := filepath.Glob(filepath.Join(c.Root, collection.Source, "playbooks/*.yml"))
	filters, filtersErr := filepath.Glob(filepath.Join(c.Root, collection.Source, "plugins/filter/*.py"))
	now, errs := contract{}, []error{rolesErr, playbooksErr, filtersErr}
	for _, binary := range c.Binaries {
		errs = append(errs, now.addModules(ctx, binary))
	}
	for _, folder := range roles {
		errs = append(errs, now.addRole(folder))
	}
	for _, path := range playbooks {
		now["playbook "+strings.TrimSuffix(filepath.Base(path), ".yml")] = spec{}
	}
	for _, path := range filters {
		now["filter "+strings.TrimSuffix(filepath.Base(path), ".py")] = spec{}
	}
	return now, errors.Join(errs...)
}

// ansibleBaseline writes one line for each name, so that a release's diff is easy to review.
func (c Checkout) ansibleBaseline(ctx context.Context, added Added) ([]byte, error) {
	galaxy, err := collection.ReadGalaxy(c.Root)
	if err != nil {
		return nil, err
	}
	now, err := c.contract(ctx)
	text := []byte("# " + header + "\n")
	for _, name := range slices.Sorted(maps.Keys(now)) {
		added.note(name, galaxy.Version)
		line := now[name]
		line.Added = added[name]
		text = fmt.Appendf(text, "%s: %s\n", name, show(line))
	}
	return text, err
}
