// Package pull is the module zarf_package_pull, which keeps a file equal to a package in a registry or on a web server.
package pull

import (
	"cmp"
	"context"
	_ "embed"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var (
	//go:embed VERSION
	version string
	//go:embed examples.yml
	examples string
)

const description = `Makes a file on the host equal to a package or a UDS bundle in an OCI registry or on a web server.
It needs no cluster.

A current file is ok, and none of the package's content is downloaded. A missing or damaged file, or a tag that has
moved, is changed.

The signature is verified on every run. The file is replaced atomically, so a failed run leaves the old one as it was.
A file that no pull wrote is kept beside the new one, with .kept after its name.`

// Modules returns zarf_package_pull.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name:        "zarf_package_pull",
		Version:     version,
		Short:       "Pull a zarf package to a file, unless the file is current",
		Description: description,
		Examples:    examples,
	}, converge)}
}

// run is one run of the module.
type run struct {
	task    *module.Task
	params  *parameters
	result  *result
	command *zarfcli.Command
	wanted  *source.Parcel
	// draft is set while the lock is held.
	draft *atomicfile.File
}

func converge(ctx context.Context, task *module.Task, params *parameters, out *result) error {
	r := &run{task: task, params: params, result: out, command: newCommand()}
	if err := r.locate(ctx); err != nil {
		return err
	}
	return flow.Run(ctx, task, &out.Report, flow.Stages[observed, plan]{
		Observe: r.observe,
		Plan:    func(seen observed) plan { return decide(seen, params.Force) },
		Lock:    func(observed) flow.Locker { return flow.OnHost(r.lock) },
		Report:  r.report,
		Apply:   r.apply,
	})
}

// locate opens the source, which gives the file its name.
func (r *run) locate(ctx context.Context) (err error) {
	if err := r.params.Resolve(r.task, r.command, r.params); err != nil {
		return err
	}
	r.params.render(r.command)
	r.result.Command = r.command.String()
	folder := filepath.Clean(cmp.Or(r.params.OutputDirectory, r.task.Env.Dir()))
	r.result.Directory = folder
	if r.wanted, err = r.openSource(ctx, folder); err != nil {
		return err
	}
	for _, pkg := range r.wanted.Packages() {
		if err := pkg.CheckSupported(); err != nil {
			return err
		}
	}
	if r.wanted.Bundle != nil {
		r.result.Command = "" // zarf has none for a bundle.
	}
	name, err := r.wanted.FileName()
	r.result.Path = filepath.Join(folder, name)
	return err
}

func (r *run) report(ctx context.Context, _ observed, decided plan) error {
	if !decided.Changes() {
		r.task.Msg = r.result.Path + " is current"
		return nil
	}
	if err := r.wanted.Check(ctx); err != nil {
		return err
	}
	r.task.AddDiff(decided.diff)
	r.task.Msg = "would pull " + r.result.Path
	return nil
}
