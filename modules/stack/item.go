package stack

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// item is one package of the stack, or one phase of it.
type item struct {
	// Args are its keys and parameters as its list, folder or bundle gives them.
	// The task's defaults go under them, and the overrides over them.
	Args map[string]any
	// Options, if set, adds to how its package is opened.
	Options func(*source.Options)
	// Late, if set, gives what depends on the outputs of the items before it, which it gets by their names,
	// and on the variables that its own imports give.
	Late func(earlier map[string]map[string]stackitem.Output, imported map[string]any) (Late, error)
	// lateImports names the items without whose outputs Late fails.
	lateImports []string
	// Check, if set, may refuse the stack once the item's package has been read. Items are checked in order.
	Check func() error

	// position is its place as it is listed, from 1, and origin names that place in an error.
	position int
	origin   string

	// keys and own are Args under the overrides: the stack's keys, and the parameters for its module.
	keys itemKeys
	own  map[string]any
	// absent says that it is removed, and whole that the stack's state removes all of it.
	absent, whole bool
	skipped       bool
	// dropped is set if the item is not listed, and prunes a package that once was.
	dropped *membership.Dropped
	// leftOut says why it is skipped, if it lost to an alternative in a folder or is superseded.
	leftOut string
	// superseded says that it is the base of a differential package, and that the cluster is past it.
	superseded bool
	// bases are the folder's packages on which it builds, the oldest first.
	bases   []*item
	pkg     surveyed
	node    graph.Node
	imports []imported
	// exports names the outputs that others import.
	exports []string
	// secrets names the variables that it or another item calls secret.
	secrets map[string]bool

	// unread says why its package could not be opened. refusal keeps the whole stack from writing.
	unread, refusal error
	// planned is its first preview, which the digest covers, and latest is what is known of it now.
	planned, latest *outcome
	// moves are the objects that it gives to other items, and takes from them.
	moves stackitem.Moves
	// joins says that the stack is about to list a package that another stack could be pruning.
	joins bool
	// started says that a real run has set out to apply it.
	started bool
	// staysChanged says why an undo has left it as the run did.
	staysChanged string
	status       string
}

// Late is the part of an item that depends on earlier ones.
type Late struct {
	// Args are merged into the item's.
	Args map[string]any
	// Shared and Pending are as in stackitem.Context.
	Shared, Pending []string
}

func (it *item) source() string {
	given := cmp.Or(it.keys.Path, it.keys.Package, it.keys.InitPackage)
	if given == "" && it.absent {
		return it.keys.Name
	}
	return strings.TrimSpace(given)
}

// byName says that the item removes a package of which it has only the name.
func (it *item) byName() bool {
	return it.absent && it.Options == nil && state.DeployedPackageNameRegex(it.source())
}

func (it *item) declaresInit() bool {
	return it.keys.PackageType == "init" || it.keys.InitPackage != ""
}

func (it *item) isInit() bool { return it.declaresInit() || it.pkg.isInit }

func (it *item) installer() module.Module {
	if it.isInit() {
		return initModule
	}
	return deployModule
}

func (it *item) module() module.Module {
	if it.absent {
		return removeModule
	}
	return it.installer()
}

func (it *item) name() string { return cmp.Or(it.keys.Name, it.pkg.name, it.fileName()) }

var loginAndQuery = regexp.MustCompile(`://[^/]*@|\?.*`)

// fileName is the end of the source, without the login or the query that an address may hold.
func (it *item) fileName() string {
	address := cmp.Or(it.source(), "init")
	if source.IsRemote(address) {
		address = loginAndQuery.ReplaceAllString(address, "/")
	}
	address = strings.TrimRight(address, "/")
	return address[strings.LastIndex(address, "/")+1:]
}

// label names the item in a message, with its position if its name alone is not enough.
func (s *stack) label(it *item) string {
	if it.dropped != nil {
		return it.dropped.String()
	}
	for _, other := range s.items {
		if other != it && other.dropped == nil && other.name() == it.name() {
			return fmt.Sprintf("%s (item %d)", it.name(), it.position)
		}
	}
	return it.name()
}
