package manual

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	index = "docs/README.md"
	// guideWords is the length that the guides must stay under, together and with their code.
	guideWords = 7000
)

// Tree is the repository or an installed collection.
type Tree struct {
	files fs.FS
	names []string
	pages map[string]page
}

// Read parses the Markdown among the named files. No other file counts as being in the tree.
func Read(files fs.FS, names []string) (Tree, error) {
	tree := Tree{files, names, map[string]page{}}
	for _, name := range names {
		if path.Ext(name) != ".md" {
			continue
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return tree, err
		}
		tree.pages[name] = parse(text)
	}
	return tree, nil
}

// CheckRepository reports broken links, guides that are too long, and pages that code names in vain.
// What a module can print must name a page of the installed collection.
func CheckRepository(repository, installed Tree) error {
	problems := repository.brokenLinks(true)
	for _, name := range repository.names {
		if isSource(name) {
			problems = append(problems, repository.brokenMentions(name, installed))
		}
	}
	return errors.Join(append(problems, repository.guidesTooLong())...)
}

// CheckInstalled reports links that do not work offline, and pages that cannot be reached from the manual's first.
func CheckInstalled(installed Tree) error {
	problems, reached := installed.brokenLinks(false), map[string]bool{}
	installed.follow(index, reached)
	for _, name := range installed.names {
		if strings.HasPrefix(name, "docs/") && !reached[name] {
			problems = append(problems, fmt.Errorf("%s: no link leads here from %s", name, index))
		}
	}
	return errors.Join(problems...)
}

func (t Tree) brokenLinks(online bool) []error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(t.pages)) {
		for _, link := range t.pages[name].links {
			target, err := url.Parse(link)
			switch {
			case err != nil, target.IsAbs() && online:
			case target.IsAbs():
				err = errors.New("it needs a network; give the fact in place")
			default:
				err = t.has(resolve(name, target.Path), target.Fragment)
			}
			if err != nil {
				problems = append(problems, fmt.Errorf("%s: the link to %s: %w", name, link, err))
			}
		}
	}
	return problems
}

func resolve(from, target string) string {
	if target == "" {
		return from
	}
	return path.Join(path.Dir(from), target)
}

func (t Tree) has(target, anchor string) error {
	if !slices.ContainsFunc(t.names, func(name string) bool {
		return name == target || strings.HasPrefix(name, target+"/")
	}) {
		return fmt.Errorf("there is no %s", target)
	}
	if anchor != "" && !t.pages[target].anchors[anchor] {
		return fmt.Errorf("%s has no heading #%s", target, anchor)
	}
	return nil
}

func (t Tree) follow(name string, reached map[string]bool) {
	if reached[name] {
		return
	}
	reached[name] = true
	for _, link := range t.pages[name].links {
		target, _, _ := strings.Cut(link, "#")
		t.follow(resolve(name, target), reached)
	}
}

var (
	mention = regexp.MustCompile(`\b(docs/[\w/-]+\.md)(?:#([\w-]+))?`)
	comment = regexp.MustCompile(`^\s*(//|#)`)
	shipped = regexp.MustCompile(`^(collection|examples|modules|shared)/`)
)

// isSource leaves tests out, whose fixtures have docs folders of their own.
func isSource(name string) bool {
	return slices.Contains([]string{".go", ".py", ".sh", ".yml", ".yaml", ".json", ".mk"}, path.Ext(name)) &&
		!strings.HasSuffix(name, "_test.go") && !strings.Contains(name, "/testdata/")
}

func (t Tree) brokenMentions(name string, installed Tree) error {
	text, err := fs.ReadFile(t.files, name)
	problems := []error{err}
	for line := range strings.Lines(string(text)) {
		within, where := t, "the repository"
		if shipped.MatchString(name) && !comment.MatchString(line) {
			within, where = installed, "the installed collection"
		}
		for _, match := range mention.FindAllStringSubmatch(line, -1) {
			if err := within.has(match[1], match[2]); err != nil {
				problems = append(problems, fmt.Errorf("%s names a page, but in %s %w", name, where, err))
			}
		}
	}
	return errors.Join(problems...)
}

func (t Tree) guidesTooLong() error {
	words := 0
	for name := range t.pages {
		if !strings.HasPrefix(name, "docs/guides/") {
			continue
		}
		text, err := fs.ReadFile(t.files, name)
		if err != nil {
			return err
		}
		words += len(strings.Fields(string(text)))
	}
	if words >= guideWords {
		return fmt.Errorf("docs/guides has %d words, and must stay under %d; move the rarer cases to docs/reference",
			words, guideWords)
	}
	return nil
}
