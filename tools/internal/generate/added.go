package generate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/released"
)

var (
	addedLine  = regexp.MustCompile(`(?m)^ *version_added: .*\n`)
	filterName = regexp.MustCompile(`(?m)^name: \w+\n`)
	blockKey   = regexp.MustCompile(`^( *)(\w+):\n$`)
)

// history is a place in the baseline, such as a module's parameters or one of them.
type history struct {
	added released.Added
	name  string
}

func (h history) of(key string) history { return history{h.added, h.name + "." + key} }

func (h history) version() string { return h.added[h.name] }

// sentence follows a description in the manual.
func (h history) sentence() string {
	if h.version() == "" {
		return ""
	}
	return " Added in " + h.version() + "."
}

func (h history) line(indent string) string {
	if h.version() == "" {
		return ""
	}
	return indent + "version_added: " + h.version() + "\n"
}

// addHandWritten sets version_added in the roles' argument specs and the filters, and leaves the rest of each as it is.
func (f Files) addHandWritten(root fs.FS, added released.Added) error {
	specs, specsErr := fs.Glob(root, collection.Source+"/roles/*/meta/argument_specs.yml")
	filters, filtersErr := fs.Glob(root, collection.Source+"/plugins/filter/*.py")
	problems := []error{specsErr, filtersErr}
	read := func(name string) string {
		text, err := fs.ReadFile(root, name)
		problems = append(problems, err)
		return addedLine.ReplaceAllString(string(text), "")
	}
	for _, name := range specs {
		f[name] = datedRole(read(name), path.Base(path.Dir(path.Dir(name))), added)
	}
	for _, name := range filters {
		filter := history{added, "filter " + strings.TrimSuffix(path.Base(name), ".py")}
		f[name] = []byte(filterName.ReplaceAllString(read(name), "${0}"+filter.line("")))
	}
	return errors.Join(problems...)
}

// datedRole relies on the layout that ansible-lint keeps, in which each level is indented by two spaces.
func datedRole(specs, role string, added released.Added) []byte {
	var text []byte
	var keys []string
	for line := range strings.Lines(specs) {
		text = append(text, line...)
		match := blockKey.FindStringSubmatch(line)
		if match == nil || len(match[1])/2 > len(keys) {
			continue
		}
		keys = append(keys[:len(match[1])/2], match[2])
		name := strings.ReplaceAll(strings.Join(keys[1:], "."), ".options.", ".")
		text = append(text, history{added, fmt.Sprintf("role %s %s", role, name)}.line(match[1]+"  ")...)
	}
	return text
}
