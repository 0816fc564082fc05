// Package sbom is the module zarf_package_sbom, which keeps the files in a folder equal to a package's SBOMs.
package sbom

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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

const description = `Writes the software bills of materials (SBOMs) that a package was built with to a folder on the
host: a JSON file in Syft's format for each image and for each component with files, and a page that shows it in a
browser. It needs no cluster, and unpacks no image.

With formats, it writes them as CycloneDX or SPDX too. A converted file takes its time from the package's build and its
identifier from its own content, so the same package always gives the same file.

The package's signature and the SBOMs' checksum are verified before anything is written. A file that is current is
left alone, any other is replaced atomically, and nothing else in the folder is touched. The task is changed only when
it writes a file. A file in the way that this module did not write is kept, with .kept after its name.

A package that was built with --skip-sbom is an error. One with no images and no files has nothing to describe, and is
ok with a warning.

Of a UDS bundle it writes each package's SBOMs to a subfolder with that package's name.`

// Modules returns zarf_package_sbom.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_package_sbom", Version: version, Short: "Write a zarf package's SBOMs to a folder",
		Description: description, Examples: examples, ReadOnly: true,
	}, run)}
}

func run(ctx context.Context, task *module.Task, p *parameters, out *result) error {
	if err := p.Resolve(task, zarfcli.New("package", "inspect", "sbom"), p); err != nil {
		return err
	}
	// Keeping a download spares a second one.
	p.RequestRetries, p.Spool = p.Retries, source.IsRemote(p.Package)
	parcel, err := source.OpenParcel(ctx, task, p.Package, p.Options)
	if err != nil {
		return err
	}
	sboms, lacking, err := sbomsOf(ctx, task, parcel, p.Formats)
	if err != nil {
		return err
	}
	if err := judgeLack(task, parcel, len(sboms), lacking); err != nil {
		return err
	}
	name, folder := parcel.Name, filepath.Clean(p.Dest)
	if len(sboms) == 0 {
		kind := map[bool]string{true: "bundle", false: "package"}[parcel.Bundle != nil]
		task.Msg = fmt.Sprintf("the %s %s has no SBOMs, as it holds no image and no file for one to describe",
			kind, name)
		task.Warn("%s", task.Msg)
		return nil
	}
	slices.SortFunc(sboms, func(a, b source.SBOM) int { return strings.Compare(a.Name, b.Name) })
	outdated, err := outdatedIn(folder, sboms)
	if err != nil {
		return cannotWrite(folder, err)
	}
	for _, sbom := range sboms {
		out.Files = append(out.Files, filepath.Join(folder, sbom.Name))
	}
	for _, file := range outdated {
		if keptAs := file.keepAs(); keptAs != "" {
			task.Warn("%s", source.KeptWarning(file.target, keptAs))
		}
		if !task.CheckMode {
			if err := file.write(ctx); err != nil {
				return cannotWrite(folder, err)
			}
		}
		task.Changed = true
		out.Written = append(out.Written, file.target)
		task.AddDiff(file.diff())
	}
	verb := map[bool]string{true: "would write", false: "wrote"}[task.CheckMode]
	task.Msg = fmt.Sprintf("%s %d of the %d SBOM files of %s to %s", verb, len(outdated), len(sboms), name, folder)
	if !task.Changed {
		task.Msg = fmt.Sprintf("the SBOM files of %s in %s are current", name, folder)
	}
	return nil
}

func cannotWrite(folder string, err error) error {
	return fmt.Errorf("cannot write the SBOMs to %s: %w; set dest to a folder with room that this user can write",
		folder, err)
}
