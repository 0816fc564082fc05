package zarfcli

import (
	"fmt"

	"github.com/Masterminds/semver/v3"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// CheckVersion fails if a package asks for a newer zarf than the linked one.
func CheckVersion(pkg string, requirements []v1alpha1.VersionRequirement) error {
	ours := semver.MustParse(module.ZarfVersion)
	for _, requirement := range requirements {
		if needed, err := semver.NewVersion(requirement.Version); err != nil || ours.LessThan(needed) {
			return fmt.Errorf("package %s needs zarf %s (%s), and this module is built on %s; upgrade the collection",
				pkg, requirement.Version, requirement.Reason, module.ZarfVersion)
		}
	}
	return nil
}
