// Package guide runs the commands that a page of the manual shows, and holds the page to what they print.
//
// A yaml block starts with a comment that names its file in examples/, and must equal that file. A console block is a
// command after "$ ", and then its output. With E2E_REFRESH=1 both kinds are rewritten, and not compared.
package guide

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// shownFolder is where the manual keeps its packages.
const shownFolder = "/srv/zarf"

var (
	exampleBlock = regexp.MustCompile("(?s)```yaml\n(?:# (examples/\\S+)\n)?(.*?)```")
	consoleBlock = regexp.MustCompile("(?s)```console\n\\$ (.*?[^\\\\]\n)(.*?)```")
)

// Page is a page that a test is following.
type Page struct {
	// Folder stands for /srv/zarf.
	Folder string

	t          *testing.T
	name, text string
	options    []ansible.Option
	// toReal and toShown are pairs for strings.NewReplacer.
	toReal, toShown []string
	commandsRun     int
	// unrun lists the page's examples that no command has named.
	unrun []string
}

// Open starts on a page, named from the repository's root. The test must run every command and every example on it.
func Open(t *testing.T, name string, options ...ansible.Option) *Page {
	t.Helper()
	p := &Page{Folder: t.TempDir(), t: t, name: name, text: tools.ReadFile(t, tools.Root(name)), options: options}
	p.Show(p.Folder, shownFolder)
	for _, block := range slices.Backward(exampleBlock.FindAllStringSubmatchIndex(p.text, -1)) {
		assert.Assert(t, block[2] >= 0, "a yaml block of %s does not name its file in examples/", name)
		example := p.text[block[2]:block[3]]
		p.unrun = append(p.unrun, example)
		p.hold(block[4], block[5], strings.TrimPrefix(tools.ReadFile(t, tools.Root(example)), "---\n"))
	}
	t.Cleanup(func() {
		if !t.Failed() {
			assert.Equal(t, p.commandsRun, strings.Count(p.text, "```console"), "every command of %s must be run", name)
			assert.Assert(t, len(p.unrun) == 0, "no command of %s runs %s", name, p.unrun)
		}
	})
	return p
}

// Place gives a file a name in /srv/zarf, and returns its real path there.
func (p *Page) Place(name, file string) string {
	p.t.Helper()
	link := filepath.Join(p.Folder, name)
	assert.NilError(p.t, os.MkdirAll(filepath.Dir(link), 0o755))
	assert.NilError(p.t, os.Symlink(file, link))
	return link
}

// Show says how the page writes something that differs from run to run, such as an address.
func (p *Page) Show(actual, shown string) {
	p.toReal = append(p.toReal, shown, actual)
	p.toShown = append(p.toShown, actual, shown)
}

// Next runs the page's next command, and holds the page to its output.
func (p *Page) Next(options ...ansible.Option) ansible.Run {
	p.t.Helper()
	p.commandsRun++
	run, block := p.run(options)
	p.hold(block[4], block[5], abridge(strings.NewReplacer(p.toShown...).Replace(run.Output)))
	return run
}

// Again repeats the last command, and leaves its output to the caller.
func (p *Page) Again(options ...ansible.Option) ansible.Run {
	p.t.Helper()
	run, _ := p.run(options)
	return run
}

func (p *Page) run(options []ansible.Option) (ansible.Run, []int) {
	p.t.Helper()
	blocks := consoleBlock.FindAllStringSubmatchIndex(p.text, -1)
	assert.Assert(p.t, p.commandsRun <= len(blocks), "%s has only %d commands", p.name, len(blocks))
	block, toReal := blocks[p.commandsRun-1], strings.NewReplacer(append([]string{"\\\n", ""}, p.toReal...)...)
	words := strings.Fields(toReal.Replace(p.text[block[2]:block[3]]))
	assert.Assert(p.t, len(words) > 1 && words[0] == "ansible-playbook",
		"%s: a command must start with ansible-playbook and its playbook", p.name)
	p.unrun = slices.DeleteFunc(p.unrun, func(example string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, example) })
	})

	examples := map[string]string{}
	assert.NilError(p.t,
		fs.WalkDir(os.DirFS(tools.Root()), "examples", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				examples[name] = toReal.Replace(tools.ReadFile(p.t, tools.Root(name)))
			}
			return err
		}))
	// The pages show what the pinned ansible-core prints. Others word an error differently.
	own := []ansible.Option{ansible.Files(examples), ansible.Flags(words[2:]...), ansible.With(ansible.Core220)}
	return ansible.Playbook(p.t, words[1], slices.Concat(own, p.options, options)...), block
}

// hold requires a part of the page to be the given text.
func (p *Page) hold(start, end int, want string) {
	p.t.Helper()
	if os.Getenv("E2E_REFRESH") != "1" {
		assert.Equal(p.t, p.text[start:end], want, "%s is out of date: run make refresh-guides, and read what changed",
			p.name)
		return
	}
	p.text = p.text[:start] + want + p.text[end:]
	assert.NilError(p.t, os.WriteFile(tools.Root(p.name), []byte(p.text), 0o644))
}
