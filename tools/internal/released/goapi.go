package released

import (
	"context"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

// compiled is the checkout's packages and their dependencies, read from the build cache.
type compiled struct {
	types.Importer
	repo *repository.Repository
	// public lists the packages that another repository can import.
	public []string
}

func (c Checkout) compile(ctx context.Context, files *token.FileSet) (*compiled, error) {
	repo, err := repository.Open(c.Root)
	if err != nil {
		return nil, err
	}
	args := []string{"list", "-export", "-deps", "-f={{.ImportPath}}\t{{.Name}}\t{{.Export}}"}
	for _, module := range repo.Workspace() {
		if top, _, _ := strings.Cut(module.Dir, "/"); top == "shared" || top == "modules" {
			args = append(args, "./"+module.Dir+"/...")
		}
	}
	listing, err := repository.Go(ctx, repo.Root, nil, args...)
	if err != nil {
		return nil, err
	}
	now, exports := &compiled{repo: repo}, map[string]string{}
	for line := range strings.Lines(listing) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		path, name, export := fields[0], fields[1], fields[2]
		exports[path] = export
		if repo.Owner(path) != nil && name != "main" && export != "" && !isInternal(path) {
			now.public = append(now.public, path)
		}
	}
	now.Importer = importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		if exports[path] == "" {
			// Only the baseline imports it.
			export, err := repository.Go(ctx, repo.Root, nil, "list", "-export", "-f={{.Export}}", path)
			if err != nil {
				return nil, err
			}
			exports[path] = strings.TrimSpace(export)
		}
		return os.Open(exports[path])
	})
	return now, nil
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// goBaseline declares the public packages, and those of our internal ones that their declarations name.
func (c Checkout) goBaseline(ctx context.Context) ([]byte, error) {
	now, err := c.compile(ctx, token.NewFileSet())
	if err != nil {
		return nil, err
	}
	archive, paths := txtar.Archive{Comment: []byte(header + "\n")}, slices.Sorted(slices.Values(now.public))
	for i := 0; i < len(paths); i++ {
		pkg, err := now.Import(paths[i])
		if err != nil {
			return nil, err
		}
		source, imports := declare(pkg)
		archive.Files = append(archive.Files, txtar.File{Name: pkg.Path(), Data: []byte(source)})
		for _, path := range imports {
			if now.repo.Owner(path) != nil && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return txtar.Format(&archive), nil
}

// baseline imports our packages as they were released, and third parties' as they are now.
type baseline struct {
	files   *token.FileSet
	sources []txtar.File
	checked map[string]*types.Package
	others  types.Importer
}

func (b baseline) Import(path string) (*types.Package, error) {
	index := slices.IndexFunc(b.sources, func(source txtar.File) bool { return source.Name == path })
	if index < 0 {
		return b.others.Import(path)
	}
	if pkg := b.checked[path]; pkg != nil {
		return pkg, nil
	}
	file, err := parser.ParseFile(b.files, path, b.sources[index].Data, 0)
	if err != nil {
		return nil, err
	}
	pkg, err := (&types.Config{Importer: b, IgnoreFuncBodies: true}).Check(path, b.files, []*ast.File{file}, nil)
	if err == nil {
		b.checked[path] = pkg
	}
	return pkg, err
}

func (c Checkout) goBreaks(ctx context.Context, declarations []byte) ([]string, error) {
	files := token.NewFileSet()
	now, err := c.compile(ctx, files)
	if err != nil {
		return nil, err
	}
	released := baseline{files, txtar.Parse(declarations).Files, map[string]*types.Package{}, now}
	var breaks []string
	for _, source := range released.sources {
		if isInternal(source.Name) {
			continue
		}
		if !slices.Contains(now.public, source.Name) {
			breaks = append(breaks, source.Name+": the package was removed")
			continue
		}
		before, err := released.Import(source.Name)
		if err != nil {
			return nil, fmt.Errorf("the released declarations in %s do not compile with today's dependencies: %w", goFile, err)
		}
		after, err := now.Import(source.Name)
		if err != nil {
			return nil, err
		}
		for _, change := range apidiff.Changes(before, after).Changes {
			// That constant is there to follow the pin.
			if !change.Compatible && !strings.HasPrefix(change.Message, "ZarfVersion: value changed") {
				breaks = append(breaks, source.Name+": "+change.Message)
			}
		}
	}
	return breaks, nil
}
