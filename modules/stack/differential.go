package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
)

// isBaseOf says that another item is a differential package that leaves some images or repositories to this one.
func (it *item) isBaseOf(other *item) bool {
	return other != it && it.unread == nil && other.pkg.name == it.pkg.name &&
		other.pkg.base != "" && other.pkg.base == it.pkg.version
}

// basesOf follows a differential package back through the candidates, and lists the oldest base first.
func basesOf(differential *item, candidates []*item) (bases []*item) {
	for next := differential; ; {
		at := slices.IndexFunc(candidates, func(candidate *item) bool { return candidate.isBaseOf(next) })
		if at < 0 || candidates[at] == differential || slices.Contains(bases, candidates[at]) {
			return bases
		}
		next = candidates[at]
		bases = slices.Insert(bases, 0, next)
	}
}

// buildsOn says that one of the items before an item is its base, or a base of that.
func (s *stack) buildsOn(it, base *item) bool {
	earlier := slices.DeleteFunc(slices.Clone(s.items), func(other *item) bool {
		return other.position >= it.position || !other.deploysWith(it)
	})
	return slices.ContainsFunc(basesOf(it, earlier), func(found *item) bool {
		return found.pkg.identity == base.pkg.identity // A base may be listed in phases.
	})
}

// deploysWith says that both items deploy to one record.
func (it *item) deploysWith(other *item) bool {
	return !it.absent && !other.absent && it.id() == other.id() && it.node.Cluster == other.node.Cluster
}

// skipSupersededBases leaves out each base that the cluster is past. It would take the package back to an older
// version, only for its differential to bring it forward again.
func (s *stack) skipSupersededBases(ctx context.Context) error {
	s.nodes()
	for at, base := range s.items {
		successors := slices.DeleteFunc(slices.Clone(s.items[at+1:]), func(later *item) bool {
			return later.skipped || !later.deploysWith(base) || !s.buildsOn(later, base)
		})
		isRemovedFirst := slices.ContainsFunc(s.items[:at], func(earlier *item) bool {
			return earlier.absent && !earlier.skipped && earlier.node.SameDeployment(base.node)
		})
		if base.skipped || len(successors) == 0 || isRemovedFirst {
			continue
		}
		// A package that needs no cluster has nothing to leave to its base.
		if base.pkg.needsCluster {
			deployed, hasImages, err := s.recordOf(ctx, base)
			if err != nil {
				return fmt.Errorf("cannot tell whether %s is past version %s: %w", base.name(), base.pkg.version, err)
			}
			if !isPast(deployed, hasImages, base, successors) {
				continue
			}
		}
		base.skipped, base.superseded = true, true
		base.leftOut = "left out, as it is only the base of version " + successors[0].pkg.version
	}
	return nil
}

// recordOf returns nil if the item's package is not deployed, or its cluster has yet to be made.
// hasImages says that the images of the item's version have been pushed there, and not pruned.
func (s *stack) recordOf(ctx context.Context, it *item) (deployed *state.DeployedPackage, hasImages bool, _ error) {
	args := s.arguments(it, it.own, commonFields)
	delete(args, "status_file")
	err := s.visit(ctx, args, func(ctx context.Context, client *kube.Client) (err error) {
		deployed, err = record.Load(ctx, client.Zarf, receipt.Subject(it.id()))
		if deployed == nil {
			return err
		}
		pushed := imagelist.Of(receipt.Subject(it.id()))
		err = pushed.Load(ctx, client.Typed)
		hasImages = slices.ContainsFunc(pushed.Versions, func(version imagelist.Version) bool {
			return version.Version == it.pkg.version && len(version.Images) > 0
		})
		return err
	})
	if errors.Is(err, kubeconfig.ErrNotFound) {
		return nil, false, nil
	}
	return deployed, hasImages, err
}

// isPast is true of a cluster between the base and its successors whatever images it has, since no upgrade may go by
// way of an older version. One that is beyond them all goes back anyway, and needs the base unless it has its images.
func isPast(deployed *state.DeployedPackage, hasImages bool, base *item, successors []*item) bool {
	if deployed == nil {
		return false
	}
	version := deployed.Data.Metadata.Version
	if deployed.Data.Build.DifferentialPackageVersion == base.pkg.version ||
		slices.ContainsFunc(successors, func(it *item) bool { return it.pkg.version == version }) {
		return true
	}
	goesBack := !slices.ContainsFunc(successors, func(it *item) bool { return !isLater(version, it.pkg.version) })
	return isLater(version, base.pkg.version) && (hasImages || !goesBack)
}

func isLater(version, other string) bool {
	first, firstErr := semver.NewVersion(version)
	second, secondErr := semver.NewVersion(other)
	return firstErr == nil && secondErr == nil && first.GreaterThan(second)
}
