package prerequisite

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// DefaultPatterns match the names that zarf gives to packages, whole or split.
var DefaultPatterns = []string{"*.tar.zst", "*.tar", "*.tar.zst.part000", "*.tar.part000"}

// Search lists, by name, the files of a folder, or the sources of a store, that match a pattern.
// Nil patterns mean DefaultPatterns. It is an error if no file matches.
func Search(folder string, patterns []string) ([]string, error) {
	if patterns == nil {
		patterns = DefaultPatterns
	}
	entries, err := source.PathsIn(folder)
	if err != nil {
		return nil, fmt.Errorf("cannot search for packages: %w", err)
	}
	var paths []string
	for _, entry := range entries {
		matches := slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, err := filepath.Match(strings.TrimSpace(pattern), source.ArchiveName(entry))
			return err == nil && matched
		})
		if matches {
			paths = append(paths, entry)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file in %s matches %s; "+
			"a folder is read on the host where the task runs, and its subfolders are not searched",
			folder, strings.Join(patterns, ", "))
	}
	return paths, nil
}

// CandidateOf describes a package for ordering. Its document may be nil.
func CandidateOf(path, name, version string, isInit bool, doc *document.Document) order.Candidate {
	candidate := order.Candidate{Path: path, Name: name, Version: version, Init: isInit}
	if doc != nil {
		candidate.Requires, candidate.Provides = doc.Requires, doc.Provides
	}
	return candidate
}

// AddCluster adds the cluster's packages to the stack, and those of its CRDs that the candidates require.
func AddCluster(ctx context.Context, task *module.Task, stack *order.Stack) error {
	cluster, err := observe.Connect(task)
	if err != nil {
		return err
	}
	records, err := cluster.Packages(ctx)
	if err != nil {
		return err
	}
	for _, record := range records {
		stack.Deployed = append(stack.Deployed, order.Deployed{
			Name: record.Name, Version: record.Version, Unfinished: len(record.Unfinished) > 0,
		})
	}
	var required []string
	for _, each := range stack.Candidates {
		required = append(required, each.Requires.CRDs...)
	}
	stack.CRDs, err = cluster.CRDs(ctx, required)
	return err
}
