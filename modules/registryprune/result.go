package registryprune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// describe fills in the result, for what was done or in check mode would be.
func (r *prune) describe(seen *plan.Facts, deletions []plan.Deletion, collected bool, freed int64) {
	r.result.Deleted = plan.Names(deletions)
	r.result.BytesFreed = freed
	deleted, free := "deleted ", "freed "
	if r.task.CheckMode {
		deleted, free = "would delete ", "would free "
	}
	var said []string
	if count := len(r.result.Deleted); count > 0 {
		said = append(said, deleted+english.Plural(count, "image", ""))
	}
	if collected {
		said = append(said, free+humanize.Bytes(uint64(freed))+" in zarf's registry")
	}
	switch r.task.Msg = strings.Join(said, " and "); {
	case len(said) == 0:
		r.task.Msg = "there is nothing to prune"
	case !seen.IsZarfs():
		r.task.Msg += fmt.Sprintf(" from the external registry %s, "+
			"which frees their space only when its own garbage collection runs", seen.State.RegistryInfo.Address)
	}
	r.task.AddDiff(diffs(deletions)...)
	if collected {
		r.task.AddDiff(module.Diff{
			Prepared: fmt.Sprintf("garbage collection in zarf's registry: %s (%d bytes)\n",
				humanize.Bytes(uint64(freed)), freed),
		})
	}
}

// diffs has an entry for each repository, with a line for each manifest.
func diffs(deletions []plan.Deletion) (all []module.Diff) {
	for _, deletion := range deletions {
		header := "repository " + deletion.Repository
		if len(all) == 0 || all[len(all)-1].BeforeHeader != header {
			all = append(all, module.Diff{BeforeHeader: header, AfterHeader: header})
		}
		line := strings.Join(slices.Concat(deletion.Names, []string{deletion.Digest}), " ")
		if len(deletion.Tags) > 0 {
			line += " (tags " + strings.Join(deletion.Tags, ", ") + ")"
		}
		all[len(all)-1].Before += line + "\n"
	}
	return all
}

func sum(sizes map[string]int64) (total int64) {
	for _, size := range sizes {
		total += size
	}
	return total
}
