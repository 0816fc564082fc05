// Package generate derives the collection's documentation and routing from what the binaries say of themselves.
package generate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/released"
)

const notice = "Generated from the modules' Go schemas by `make generate`. Do not edit."

// Files holds generated text by its path in the repository.
type Files map[string][]byte

// For generates the files of the modules in the given binaries, and the files that list every module.
func For(ctx context.Context, root string, binaries []string) (Files, error) {
	entries, err := collection.Entries(root)
	if err != nil {
		return nil, err
	}
	added, err := released.ReadAdded(filepath.Join(root, "released"))
	if err != nil {
		return nil, err
	}
	files := Files{}
	if err := files.addHandWritten(os.DirFS(root), added); err != nil {
		return nil, err
	}
	for _, binary := range binaries {
		program := filepath.Base(binary)
		if program == collection.Multicall {
			continue // It only repeats the others.
		}
		source, err := sourceOf(root, program)
		if err != nil {
			return nil, err
		}
		catalog, err := collection.Describe(ctx, binary)
		if err != nil {
			return nil, err
		}
		for _, m := range catalog.Modules {
			entries[m.Name] = collection.Entry{
				Program: program, Source: source, ReadOnly: m.ReadOnly, Options: slices.Sorted(maps.Keys(m.Options)),
			}
			if err := files.addModule(m, entries[m.Name], added); err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
		}
	}
	names := slices.Sorted(maps.Keys(entries))
	files[filepath.Join(collection.Source, "meta", "runtime.yml")] = routing(names)
	files[filepath.Join("docs", "reference", "modules", "README.md")] = index(entries)
	return files, files.addSanityIgnores(os.DirFS(root), names)
}

func sourceOf(root, program string) (string, error) {
	mains, err := fs.Glob(os.DirFS(root), "modules/*/cmd/"+program)
	if err != nil || len(mains) != 1 {
		return "", errors.Join(err, fmt.Errorf("%s must be built from exactly one folder modules/*/cmd/%[1]s", program))
	}
	return filepath.Dir(filepath.Dir(mains[0])), nil
}

func (f Files) addModule(m module.Description, entry collection.Entry, added released.Added) error {
	parameters, results := history{added, m.Name + " parameter"}, history{added, m.Name + " result"}
	entryText, entryErr := collection.JSON(entry)
	stubText, stubErr := stub(m, parameters, results)
	f[filepath.Join(collection.Source, collection.ModulesFolder, m.Name+".json")] = entryText
	f[filepath.Join(collection.Source, "plugins", "modules", m.Name+".py")] = stubText
	f[filepath.Join("docs", "reference", "modules", m.Name+".md")] = page(m, parameters, results)
	return errors.Join(entryErr, stubErr, undocumented(m.Options))
}

func undocumented(options map[string]module.Option) error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if options[name].Description == "" {
			problems = append(problems, fmt.Errorf("the parameter %s has no doc tag", name))
		}
		problems = append(problems, undocumented(options[name].Suboptions))
	}
	return errors.Join(problems...)
}

// routing sends every module to the one action plugin, and puts them all in one group for module_defaults.
func routing(names []string) []byte {
	var group, routes strings.Builder
	for _, name := range names {
		fmt.Fprintf(&group, "    - %s\n", name)
		fmt.Fprintf(&routes, "    %s:\n      action_plugin: airgap.zarf.zarf\n", name)
	}
	return fmt.Appendf(nil,
		"---\n# %s\nrequires_ansible: \">=2.%d.0\"\naction_groups:\n  zarf:\n%splugin_routing:\n  modules:\n%s",
		notice, oldestCore, group.String(), routes.String())
}

// Write saves the files in the repository at root.
func (f Files) Write(root string) error {
	for name, text := range f {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Check fails if the repository at root holds anything else in the place of these files.
func (f Files) Check(root string) error {
	var stale []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if text, err := os.ReadFile(filepath.Join(root, name)); err != nil || !bytes.Equal(text, f[name]) {
			stale = append(stale, name)
		}
	}
	if len(stale) > 0 {
		return fmt.Errorf("these generated files are not current; run make generate and commit them:\n  %s",
			strings.Join(stale, "\n  "))
	}
	return nil
}
