package pull

import (
	"fmt"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// build describes one build of a package.
type build struct {
	name, version, architecture, timestamp, identity string
	isInit                                           bool
}

// present is what was found at the package's path. The zero value is no file.
type present struct {
	// damage says why the file is no sound package.
	damage string
	build  *build
	// current says that it is the wanted package, down to its signature and any shasum.
	current bool
}

// observed is all that the plan depends on.
type observed struct {
	path   string
	wanted build
	found  present
	// pulledAs is the identity with which a pull wrote the file, if one did, and spareName a free name beside it.
	pulledAs, spareName string
	// unwritable says why this user cannot write to the path's folder.
	unwritable error
}

type plan struct {
	flow.Verdict

	diff module.Diff
	// keepAs is the name under which someone else's file stays.
	keepAs string
}

// isSomeoneElses says that replacing the file would lose something that no pull put there.
func (o observed) isSomeoneElses() bool {
	if o.found.build == nil {
		return o.found.damage != "" && o.pulledAs == ""
	}
	return !o.found.current && o.found.build.identity != o.pulledAs
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write to %s: %w; set output_directory to a folder with room that this user can write",
		filepath.Dir(path), err)
}

func decide(seen observed, force bool) plan {
	path, wanted, found := seen.path, seen.wanted, seen.found
	decided := plan{diff: module.Diff{BeforeHeader: path, AfterHeader: path, After: wanted.String()}}
	if seen.unwritable != nil {
		decided.Refusal = cannotWrite(path, seen.unwritable)
	}
	if seen.isSomeoneElses() {
		decided.keepAs = seen.spareName
		decided.Warnings = []string{source.KeptWarning(path, decided.keepAs)}
	}
	because := func(reason, format string, args ...any) plan {
		decided.Reasons = []module.Reason{{Reason: reason, Detail: fmt.Sprintf(format, args...)}}
		return decided
	}
	switch {
	case found.damage != "":
		decided.diff.Before = "damaged\n"
		return because("damaged", "%s", found.damage)
	case found.build == nil:
		return because("missing", "%s does not exist", path)
	}
	decided.diff.Before = found.build.String()
	switch {
	case found.current && force:
		return because("forced", "force is set")
	case found.current:
		return plan{}
	case found.build.identity == wanted.identity:
		decided.diff.Before += "signed or compressed differently\n"
		return because("different", "%s is the same build, but signed or compressed differently", path)
	case found.build.isInit && wanted.isInit:
		decided.Warnings = append(decided.Warnings,
			fmt.Sprintf(
				"the init package %s (%.12s) replaces another, %s (%.12s), because zarf gives both the file name %s; "+
					"to keep both, give each its own output_directory",
				wanted.name, wanted.identity, found.build.name, found.build.identity, path))
	}
	return because("different", "%s holds another build (%.12s) than the source (%.12s)",
		path, found.build.identity, wanted.identity)
}

// String is the build as --diff shows it.
func (b build) String() string {
	return fmt.Sprintf("name: %s\nversion: %s\narchitecture: %s\nbuilt: %s\nidentity: %s\n",
		b.name, b.version, b.architecture, b.timestamp, b.identity)
}
