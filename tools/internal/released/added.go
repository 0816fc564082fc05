package released

import (
	"fmt"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

// Added holds the collection's version that brought each name of the baseline, such as "zarf_init parameter.timeout".
// It has none for a name that came with its parent, or that has not been released.
type Added map[string]string

// ReadAdded reads the baseline in a folder.
func ReadAdded(folder string) (Added, error) {
	baseline, err := readBaseline(folder)
	added := Added{}
	for name, s := range baseline {
		added[name] = s.Added
	}
	return added, err
}

func readBaseline(folder string) (contract, error) {
	text, err := os.ReadFile(filepath.Join(folder, ansibleFile))
	if err != nil {
		return nil, fmt.Errorf("%w\nRestore the baseline from git, or write one with make renew-released", err)
	}
	var baseline contract
	if err := yaml.UnmarshalStrict(text, &baseline); err != nil {
		return nil, fmt.Errorf("%s: %w; restore it from git", ansibleFile, err)
	}
	return baseline, nil
}

// note gives a name the version, unless it was released before or its parent has that version. Parents must come first.
func (a Added) note(name, version string) {
	if _, released := a[name]; released {
		return
	}
	ancestor := parent(name)
	for ancestor != "" && a[ancestor] == "" {
		ancestor = parent(ancestor)
	}
	if a[ancestor] != version {
		a[name] = version
	}
}
