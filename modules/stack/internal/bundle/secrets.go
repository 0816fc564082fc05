package bundle

import (
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// noteSecretExports calls an export sensitive if an override puts it where the name says that it is a secret,
// which the package that exports it cannot know.
func (e *Entry) noteSecretExports() {
	note := func(name, path string) {
		values := map[string]any{}
		exports := func(other *Entry) bool { return slices.Contains(other.Exported(), name) }
		if slices.ContainsFunc(e.earlier, exports) && assign(values, path, name) == nil &&
			len(redact.Find(values, nil)) > 0 {
			e.bundle.sensitive[name] = true
		}
	}
	for _, chart := range e.charts() {
		for _, given := range chart.Values {
			if text, _ := given.Value.plain.(string); text != "" && placeholder.FindString(text) == text {
				note(strings.ToUpper(text[2:len(text)-1]), given.Path)
			}
		}
		for _, declared := range chart.Variables {
			if !declared.isFile() {
				note(declared.Name, declared.Path)
			}
		}
	}
}

// secretValues lists the paths to which its sensitive variables go, whether or not they have a value.
func (e *Entry) secretValues() (paths []string) {
	for _, chart := range e.charts() {
		for _, declared := range chart.Variables {
			if declared.Sensitive || e.bundle.sensitive[declared.Name] {
				path, _ := dotted(declared.Path)
				paths = append(paths, chart.String()+"."+path)
			}
		}
	}
	return paths
}
