package imagelist

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Secrets names the one that lists the images of a package's deploys, as a step's targets.
func Secrets(subject receipt.Subject) []string { return flow.ZarfSecrets(Of(subject).secretName()) }
