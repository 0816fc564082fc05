package zarfinit

import (
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// ChooseDirectory implements module.DirectoryChooser: a task starts in a local package's folder.
func (p *parameters) ChooseDirectory(current environ.Env) environ.Env {
	if p.InitPackage == "" || source.IsRemote(p.InitPackage) {
		return current
	}
	p.InitPackage = filepath.Clean(current.Abs(p.InitPackage))
	for _, folder := range []string{p.InitPackage, filepath.Dir(p.InitPackage)} {
		if entered, err := current.Enter(folder); err == nil {
			return entered
		}
	}
	return current // Opening the package says what is wrong.
}
