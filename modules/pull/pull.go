// Package pull is the module zarf_package_pull, which keeps a file equal to a package in a registry or on a web server.
package pull

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfmain"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var (
	//go:embed VERSION
	version string
	//go:embed examples.yml
	examples string
)

const description = `Makes a file on the host equal to a package in an OCI registry or on a web server. It needs no cluster.

A current file is ok, and none of the package's content is downloaded. A missing or damaged file, or a tag that has moved, is changed.

The signature is verified on every run. The file is replaced atomically, so a failed run leaves the old one as it was.`

// Modules returns zarf_package_pull.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name:        "zarf_package_pull",
		Version:     version,
		Short:       "Pull a zarf package to a file, unless the file is current",
		Description: description,
		Examples:    examples,
		Programs:    zarfmain.Programs(),
	}, converge)}
}

// run is one run of the module.
type run struct {
	task    *module.Task
	params  *parameters
	result  *result
	command *zarfcli.Command
	wanted  *source.Package
}

func converge(ctx context.Context, task *module.Task, params *parameters, out *result) error {
	r := &run{task: task, params: params, result: out, command: newCommand()}
	if err := r.locate(ctx); err != nil {
		return err
	}
	decided, err := r.plan(ctx)
	switch {
	case err != nil || len(decided.reasons) == 0:
	case task.CheckMode:
		err = r.predict(ctx)
	default:
		decided, err = r.apply(ctx)
	}
	if err != nil {
		return err
	}
	r.report(decided)
	return nil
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
	name, err := r.wanted.FileName()
	r.result.Path = filepath.Join(folder, name)
	return err
}

func (r *run) plan(ctx context.Context) (plan, error) {
	found, err := r.observe(ctx)
	return decide(r.result.Path, describe(r.wanted), found, r.params.Force), err
}

func (r *run) report(decided plan) {
	r.result.Reasons = decided.reasons
	if len(decided.reasons) == 0 {
		r.task.Msg = r.result.Path + " is current"
		return
	}
	r.task.Changed = true
	r.task.AddDiff(decided.diff)
	if decided.warning != "" {
		r.task.Warn("%s", decided.warning)
	}
	verb := "would pull"
	if !r.task.CheckMode {
		verb, r.result.PackagesPulled = "pulled", []string{filepath.Base(r.result.Path)}
	}
	r.task.Msg = fmt.Sprintf("%s %s", verb, r.result.Path)
}
