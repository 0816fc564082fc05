package remove

import (
	"context"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// command renders the parameters for zarf, once the task's zarf_config has filled in those that are unset.
func command(ctx context.Context, task *module.Task, p *parameters) (*zarfcli.Command, error) {
	remove := zarfcli.New("package", "remove")
	if err := p.Resolve(task, remove, p); err != nil {
		return nil, err
	}
	remove.AddParams(p)
	remove.Flag("confirm", "true")
	p.Show(remove, p.Package)
	if _, err := p.Load(ctx, task, remove); err != nil {
		return nil, err
	}
	// A removal reads no values file from the config file, and parses its flag as CSV.
	pkg, _ := remove.Settings()["package"].(map[string]any)
	deploy, _ := pkg["deploy"].(map[string]any)
	if staged, ok := deploy["values"].([]string); ok {
		remove.PassFlag("values", `"`+strings.ReplaceAll(staged[0], `"`, `""`)+`"`)
	}
	return remove, nil
}
