package sbom

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// sbomsOf returns a package's SBOMs, or those of a bundle's packages with a folder before each name.
// lacking names the packages that have something to describe, and no SBOMs.
func sbomsOf(
	ctx context.Context, task *module.Task, parcel *source.Parcel, formats []string,
) (all []source.SBOM, lacking []string, _ error) {
	identities := map[string]string{}
	for i, pkg := range parcel.Packages() {
		name, folder := pkg.Definition.Metadata.Name, ""
		if parcel.Bundle != nil {
			if !state.DeployedPackageNameRegex(name) {
				return nil, nil, fmt.Errorf("the bundle calls its package %d %.100q, "+
					"which is not of lower-case letters, digits and dashes; have it built again", i+1, name)
			}
			folder = name
			if earlier := identities[name]; earlier == pkg.Identity {
				continue
			} else if earlier != "" {
				folder = fmt.Sprintf("%s.%d", name, i+1)
			}
			identities[folder] = pkg.Identity
		}
		sboms, err := pkg.SBOMs(ctx)
		if err != nil {
			return nil, nil, err
		}
		if len(sboms) == 0 && pkg.Definition.IsSBOMAble() {
			lacking = append(lacking, name)
		}
		sboms, err = inFormats(ctx, task, pkg, sboms, formats)
		if err != nil {
			return nil, nil, err
		}
		for _, sbom := range sboms {
			sbom.Name = filepath.Join(folder, sbom.Name)
			all = append(all, sbom)
		}
	}
	return all, lacking, nil
}

// judgeLack fails if there should be SBOMs and there are none at all.
func judgeLack(task *module.Task, parcel *source.Parcel, found int, lacking []string) error {
	switch {
	case len(lacking) == 0:
		return nil
	case parcel.Bundle == nil:
		return fmt.Errorf("the package %s has no SBOMs, as it was built with --skip-sbom; "+
			"ask its publisher for a build without that flag", parcel.Name)
	}
	text := fmt.Sprintf("the bundle %s has no SBOMs for %s; ask its publisher for builds without --skip-sbom",
		parcel.Name, strings.Join(lacking, ", "))
	if found == 0 {
		return errors.New(text)
	}
	task.Warn("%s", text)
	return nil
}
