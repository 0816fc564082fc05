package source

import (
	"archive/tar"
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/transform"
)

// Refs maps the full names of git branches and tags to their hashes.
type Refs map[string]string

// Repo is a git repository in a package.
type Repo struct {
	// URL is the repository's address as the component gives it.
	URL string
	// Folder is its name in the component's repos folder.
	Folder string
	// Refs are the branches and tags that zarf pushes.
	Refs Refs
}

var (
	refFilePattern = regexp.MustCompile(`^[^/]+/repos/([^/]+)/\.git/(packed-refs|refs/(?:heads|tags)/.+)$`)
	refPattern     = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64}) (refs/(?:heads|tags)/\S+)$`)
)

// Repos lists a component's git repositories.
func (p *Package) Repos(ctx context.Context, component v1alpha1.ZarfComponent) ([]Repo, error) {
	if len(component.Repos) == 0 {
		return nil, nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	name := componentFile(component.Name)
	if _, seen := p.found.Repos[name]; !seen {
		if err := p.read(ctx, []string{name}, p.found.lookInto); err != nil {
			delete(p.found.Repos, name)
			return nil, p.describe(err)
		}
		p.origin.remember(p.found)
	}
	repos := make([]Repo, 0, len(component.Repos))
	for _, address := range component.Repos {
		repo, err := findRepo(p.found.Repos[name], address)
		if err != nil {
			return nil, p.describe(err)
		}
		repos = append(repos, repo)
	}
	return repos, nil
}

func findRepo(folders map[string]Refs, address string) (Repo, error) {
	// Old packages name the folder without the ref.
	for _, folderOf := range []func(string) (string, error){transform.GitURLtoFolderName, transform.GitURLtoRepoName} {
		folder, err := folderOf(address)
		if err != nil {
			return Repo{}, err
		}
		if refs, found := folders[folder]; found {
			return Repo{URL: address, Folder: folder, Refs: refs}, nil
		}
	}
	return Repo{}, refuse("it is incomplete: it has no branch or tag of the repository %s", address)
}

func componentFile(component string) string {
	return path.Join(layout.ComponentsDir, component+".tar")
}

// lookInto checks the entries of an archive within the package, which zarf would unpack only halfway through
// a deploy, and notes the git refs among them. It leaves any other file unread.
func (v *inventory) lookInto(name string, content io.Reader) error {
	if !isInnerArchive(name) {
		return nil
	}
	repos, err := refsIn(content)
	if err != nil {
		return fmt.Errorf("in %s: %w", name, err)
	}
	v.Repos[name] = repos
	return nil
}

func isInnerArchive(name string) bool {
	return name == layout.DocumentationTar || path.Dir(name) == layout.ComponentsDir
}

func refsIn(content io.Reader) (map[string]Refs, error) {
	repos := map[string]Refs{}
	budget := int64(maxRefs)
	err := eachEntry(bufio.NewReaderSize(content, bufferSize), func(header *tar.Header, content io.Reader) error {
		match := refFilePattern.FindStringSubmatch(path.Clean(header.Name))
		if match == nil || header.Typeflag != tar.TypeReg {
			return nil
		}
		if budget -= min(header.Size, maxRefs) + int64(len(header.Name)); budget < 0 {
			return refusal{
				fmt.Errorf("its git refs are past the limit of %d MiB; package single branches or tags",
					maxRefs/mebibyte),
			}
		}
		text, err := io.ReadAll(content)
		repos[match[1]] = mergeRefs(repos[match[1]], match[2], string(text))
		return err
	})
	return repos, err
}

// mergeRefs adds the refs in one file of a .git folder. A ref's own file wins over packed-refs.
func mergeRefs(known Refs, name, text string) Refs {
	if known == nil {
		known = Refs{}
	}
	if name != "packed-refs" {
		maps.Copy(known, parseRefs(strings.TrimSpace(text)+" "+name))
		return known
	}
	packed := parseRefs(text)
	maps.Copy(packed, known)
	return packed
}

func parseRefs(text string) Refs {
	refs := Refs{}
	for line := range strings.Lines(text) {
		if match := refPattern.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			refs[match[2]] = match[1]
		}
	}
	return refs
}
