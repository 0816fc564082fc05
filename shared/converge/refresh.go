package converge

import (
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// DisownOvertaken voids a book's receipts if someone has since deployed another build of the package by hand.
func DisownOvertaken(book *receipt.Book, deployed *state.DeployedPackage) {
	(&Situation{Record: deployed, book: book}).disownOvertaken()
}

// LocalKey is the key of a component's receipt in the book on this host's own disk.
func LocalKey(task *module.Task, component v1alpha1.ZarfComponent) string {
	return receipt.Key(component.Name, (&run{task: task}).placeOf(&Component{ZarfComponent: component}))
}
