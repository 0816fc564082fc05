package generate

import (
	"fmt"
	"io/fs"
	"path"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
)

// The minor versions of ansible-core 2 that the collection supports.
const (
	oldestCore = 14
	newestCore = 21
)

// addSanityIgnores writes ansible-test's list of exceptions, of which each version of ansible-core reads its own copy.
func (f Files) addSanityIgnores(root fs.FS, modules []string) error {
	actions, err := fs.Glob(root, collection.Source+"/plugins/action/*.py")
	var text []byte
	for _, name := range actions {
		text = fmt.Appendf(text, "plugins/action/%s action-plugin-docs # no module has this plugin's name\n",
			path.Base(name))
	}
	for _, name := range modules {
		text = fmt.Appendf(text,
			"plugins/modules/%s.py validate-modules:missing-gplv3-license # the licence is Apache-2.0\n", name)
	}
	for minor := oldestCore; minor <= newestCore; minor++ {
		f[path.Join(collection.Source, "tests", "sanity", fmt.Sprintf("ignore-2.%d.txt", minor))] = text
	}
	return err
}
