package info

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Reading is the group of parameters with which the modules read packages, as the acting modules do.
type Reading struct {
	source.Options
	zarfcli.Config
}

// resolve applies zarf_config as a deploy of the package would.
func (r *Reading) resolve(task *module.Task, isInit bool) error {
	if r.ZarfConfig == "" {
		return nil
	}
	command := zarfcli.New("package", "deploy")
	if isInit {
		command = zarfcli.New("init")
	}
	return r.Resolve(task, command, &r.Options)
}
