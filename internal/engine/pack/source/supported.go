package source

import (
	"fmt"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// CheckSupported fails if the package asks for a newer zarf than the linked one, or uses what that would misread.
// A module that acts on the package calls it before any write.
func (p *Package) CheckSupported() error {
	if err := zarfcli.CheckVersion(p.Definition.Metadata.Name, p.Definition.Build.VersionRequirements); err != nil {
		return err
	}
	return p.describe(versionskew.CheckDefinition(p.definitionText()))
}

// CheckAttachments fails if the package keeps a document whose key or file has that in its name, which may be empty,
// where only a newer zarf looks. It would otherwise pass for a package without one.
func (p *Package) CheckAttachments(name string) error {
	if listed := versionskew.Attachments(p.definitionText()); listed == "" || !strings.Contains(listed, name) {
		return nil
	}
	return p.describe(fmt.Errorf("it keeps its documents as attachments, which this module's zarf %s cannot read; "+
		"upgrade the collection, or build the package with documentation", module.ZarfVersion))
}

func (p *Package) definitionText() []byte {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.found.Kept[layout.ZarfYAML]
}
