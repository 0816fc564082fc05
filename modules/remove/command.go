package remove

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// command renders the parameters for zarf, once the task's zarf_config has filled in those that are unset.
func command(ctx context.Context, task *module.Task, p *parameters) (*zarfcli.Command, value.Values, error) {
	remove := zarfcli.New("package", "remove")
	if err := p.Resolve(task, remove, p); err != nil {
		return nil, nil, err
	}
	remove.AddParams(p)
	remove.Flag("confirm", "true")
	p.Show(remove, p.Package)
	values, err := p.Load(ctx, task, remove)
	return remove, values, err
}

// commandFromReceipt has zarf's library run a component's removal actions, with neither a package nor a record.
func (r *removal) commandFromReceipt(going component) (_ *zarfcli.Command, err error) {
	request := &deployoptions.Removal{Namespace: r.subject.Namespace, Timeout: r.params.Timeout}
	request.Definition.Metadata.Name = r.subject.Package
	request.Definition.Components = []v1alpha1.ZarfComponent{going.ZarfComponent}
	if request.Values, err = inputs.Stage(r.task, r.values); err != nil {
		return nil, err
	}
	private, err := r.task.TempDir("request")
	if err != nil {
		return nil, err
	}
	remove := zarfcli.New("package", "remove")
	remove.Arg(r.subject.Package)
	return remove, (&deployoptions.Request{Removal: request}).Send(remove, private)
}

// passDefaults puts the package's own values beneath the task's. zarf's removal reads only those that it is given.
func passDefaults(
	ctx context.Context, task *module.Task, pkg *source.Package, given inputs.Values, remove *zarfcli.Command,
) (value.Values, error) {
	defaults, err := pkg.Values(ctx)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(defaults)
	if err != nil {
		return nil, fmt.Errorf("the package's own values: %w", err)
	}
	folder, err := task.TempDir("defaults")
	if err != nil {
		return nil, err
	}
	file := filepath.Join(folder, "values.json")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return nil, err
	}
	given.Files = append([]string{file}, given.Files...)
	return given.Load(ctx, task, remove)
}
