package release

import (
	"context"
	"fmt"
	"go/build"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/changelog"
)

// Status says in a line whether the module has changed since its latest tag, and where.
func (m *Module) Status(ctx context.Context) (string, error) {
	tag, err := m.latestTag(ctx)
	if err != nil || tag == "" {
		return "never released", err
	}
	files, err := m.changedSince(ctx, tag)
	if err != nil || len(files) == 0 {
		return "unchanged since " + tag, err
	}
	for i, file := range files {
		files[i] = path.Dir(file)
	}
	slices.Sort(files)
	return fmt.Sprintf("changed since %s: %s", tag, strings.Join(slices.Compact(files), ", ")), nil
}

// latestTag returns the highest version in this branch's history, or nothing.
func (m *Module) latestTag(ctx context.Context) (string, error) {
	tags, err := m.repo.Git(ctx, "tag", "--merged", "HEAD", "--list", m.dir+"/v*")
	latest := ""
	for tag := range strings.FieldsSeq(tags) {
		version := path.Base(tag)
		if changelog.IsVersion(version[1:]) && semver.Compare(version, path.Base(latest)) > 0 {
			latest = tag
		}
	}
	return latest, err
}

// changedSince lists the files of the module's programs that differ between a revision and the working tree.
func (m *Module) changedSince(ctx context.Context, revision string) ([]string, error) {
	built, err := m.inputs()
	if err != nil {
		return nil, err
	}
	edited, err := m.repo.Git(ctx, "diff", "--name-only", "--no-renames", "-z", revision, "--")
	if err != nil {
		return nil, err
	}
	added, err := m.repo.Git(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	return slices.DeleteFunc(strings.Split(edited+added, "\x00"),
		func(file string) bool { return !built.includes(file) }), err
}

// inputs is what the repository contributes to a module's programs. It names no files, so that deleted ones match too.
type inputs struct {
	packages map[string]bool
	// patterns match files, or folders with all that they hold.
	patterns []string
}

func (in *inputs) includes(file string) bool {
	if in.packages[path.Dir(file)] && slices.Contains([]string{".go", ".s"}, path.Ext(file)) &&
		!strings.HasSuffix(file, "_test.go") {
		return true
	}
	for name := file; name != "." && name != ""; name = path.Dir(name) {
		for _, pattern := range in.patterns {
			if matches, _ := path.Match(pattern, name); matches {
				return true
			}
		}
	}
	return false
}

// inputs follows imports through the repository, on every platform at once. go.mod stands for the third parties.
func (m *Module) inputs() (*inputs, error) {
	queue, err := m.programs()
	if err != nil {
		return nil, err
	}
	in := &inputs{packages: map[string]bool{}, patterns: []string{m.dir + "/go.mod", m.dir + "/VERSION"}}
	everyPlatform := build.Context{UseAllFiles: true, Compiler: "gc"}
	for ; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		if in.packages[dir] {
			continue
		}
		in.packages[dir] = true
		pkg, err := everyPlatform.ImportDir(m.repo.Path(dir), 0)
		if err != nil {
			return nil, fmt.Errorf("reading the imports of %s: %w", dir, err)
		}
		for _, pattern := range pkg.EmbedPatterns {
			in.patterns = append(in.patterns, path.Join(dir, strings.TrimPrefix(pattern, "all:")))
		}
		for _, imported := range pkg.Imports {
			if owner := m.repo.Owner(imported); owner != nil {
				queue = append(queue, owner.Dir+strings.TrimPrefix(imported, owner.Path()))
			}
		}
	}
	return in, nil
}
