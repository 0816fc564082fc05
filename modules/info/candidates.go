package info

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// listedPackage is an entry of the packages parameter.
type listedPackage struct {
	Path   string `param:"path,required,path" doc:"A package's path or address, or a folder to search."`
	Shasum string `param:"shasum" doc:"The package's SHA-256, which an https:// address needs."`

	// found says that a search of a folder found the file, which may then be something other than a package.
	found bool
}

// ParamType implements params.Unmarshaler.
func (*listedPackage) ParamType() string { return "raw" }

// UnmarshalParam implements params.Unmarshaler.
func (l *listedPackage) UnmarshalParam(value any) error {
	entry, isMapping := value.(map[string]any)
	if !isMapping {
		entry = map[string]any{"path": value}
	}
	return params.Read(entry, l)
}

// candidate is an entry of the candidates parameter.
type candidate struct {
	Path          string          `param:"path,required" doc:"The package's path or address."`
	Name          string          `param:"name,required" doc:"Its name."`
	Version       string          `param:"version" doc:"Its version."`
	Type          string          `param:"package_type" choices:"init,package,deploy" doc:"init for an init package."`
	Shasum        string          `param:"shasum" doc:"Its SHA-256."`
	Prerequisites document.Inline `param:"prerequisites" doc:"Its PackagePrerequisites document, if it has one."`
}

// Validate implements params.Validator.
func (p *stackPlanParams) Validate() []error {
	var problems []error
	for _, pattern := range p.Patterns {
		if _, err := filepath.Match(pattern, ""); err != nil {
			problems = append(problems,
				fmt.Errorf("patterns: %q is not a file name pattern, such as *.tar.zst", pattern))
		}
	}
	if p.Shasum != "" {
		problems = append(problems,
			errors.New("shasum fits one package only; list that package under packages as {path: ..., shasum: ...}"))
	}
	return problems
}

// gather reads every package before it fails, so that one run names all the bad ones.
func (p *stackPlanParams) gather(ctx context.Context, task *module.Task) ([]describedFile, error) {
	if err := p.resolve(task, true); err != nil {
		return nil, err
	}
	listed, err := p.expand()
	if err != nil {
		return nil, err
	}
	var files []describedFile
	var faults []string
	for _, entry := range listed {
		switch file, err := p.describe(ctx, task, entry); {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case entry.found && source.IsNoPackage(err):
			task.Warn("%s is not a zarf package, and is left out", entry.Path)
		case err == nil:
			files = append(files, file)
		case !slices.Contains(faults, err.Error()):
			faults = append(faults, err.Error())
		}
	}
	if len(faults) > 0 {
		return nil, errors.New("the stack cannot be planned:\n- " + strings.Join(faults, "\n- "))
	}
	if len(listed) > 0 && len(files) == 0 {
		return nil, errors.New("none of the files is a zarf package; check the folder and patterns")
	}
	for _, given := range p.Candidates {
		planned := plannedPackage{
			Path: given.Path, Name: given.Name, Version: given.Version,
			Type: packageType(given.Type == packageType(true)), Shasum: given.Shasum,
		}
		files = append(files, describedFile{planned, given.Prerequisites.Document})
	}
	return files, nil
}

// expand replaces each folder with the files in it, and lists no source twice.
func (p *stackPlanParams) expand() ([]listedPackage, error) {
	var listed []listedPackage
	for _, entry := range p.Packages {
		more := []listedPackage{entry}
		if !source.IsRemote(entry.Path) {
			path := filepath.Clean(entry.Path)
			more[0].Path = path
			if file, err := os.Stat(path); err == nil && file.IsDir() {
				if more, err = p.search(path); err != nil {
					return nil, err
				}
			}
		}
		for _, next := range more {
			at := slices.IndexFunc(listed,
				func(other listedPackage) bool { return other.Path == next.Path })
			if at < 0 {
				listed = append(listed, next)
			} else if listed[at].Shasum == "" && !next.found {
				listed[at] = next
			}
		}
	}
	return listed, nil
}

func (p *stackPlanParams) search(folder string) ([]listedPackage, error) {
	paths, err := prerequisite.Search(folder, p.Patterns)
	var listed []listedPackage
	for _, path := range paths {
		listed = append(listed, listedPackage{Path: path, found: true})
	}
	return listed, err
}

func (p *stackPlanParams) describe(ctx context.Context, task *module.Task, entry listedPackage) (describedFile, error) {
	options := p.Options
	options.Shasum = entry.Shasum
	pkg, err := source.Open(ctx, task, entry.Path, options)
	if err != nil {
		return describedFile{}, err
	}
	metadata := pkg.Definition.Metadata
	planned := plannedPackage{
		Path: entry.Path, Name: metadata.Name, Version: metadata.Version,
		Type: packageType(pkg.Definition.IsInitConfig()), Shasum: entry.Shasum,
	}
	found, prose, err := prerequisite.Of(ctx, pkg)
	if prose != "" {
		task.Warn("%s", prose)
	}
	return describedFile{planned, found}, err
}
