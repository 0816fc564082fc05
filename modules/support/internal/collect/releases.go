package collect

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/learn"
)

// mostRevisions is how many Helm keeps by default.
const mostRevisions = 10

// revision is what the labels of one of Helm's Secrets say.
type revision struct {
	number  int
	status  string
	created time.Time
}

// noteRevision reports whether the Secret is Helm's.
func (c *collector) noteRevision(secret *corev1.Secret) bool {
	number, err := strconv.Atoi(secret.Labels["version"])
	if err != nil || secret.Labels["owner"] != "helm" || secret.Type != "helm.sh/release.v1" {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	name := kube.ReleaseName{Namespace: secret.Namespace, Name: secret.Labels["name"]}
	c.secrets.releases[name] = append(c.secrets.releases[name],
		revision{number, secret.Labels["status"], secret.CreationTimestamp.Time})
	return true
}

// readReleases learns from their values and manifests, of which the bundle holds none.
func (c *collector) readReleases(ctx context.Context) {
	troubled := c.troubled()
	for name, revisions := range c.secrets.releases {
		// A list that failed halfway is read again.
		slices.SortFunc(revisions, func(a, b revision) int { return b.number - a.number })
		c.secrets.releases[name] = slices.Compact(revisions)
	}
	inParallel(slices.Collect(maps.Keys(c.secrets.releases)), func(name kube.ReleaseName) {
		var read []*kube.Release
		for i, listed := range c.secrets.releases[name] {
			// Where logs are read, a pod may have printed the password of any revision.
			isNeeded := i == 0 || listed.status == kube.StatusDeployed ||
				(i < mostRevisions && slices.Contains(troubled, name.Namespace))
			if !isNeeded {
				continue
			}
			if release := c.readRevision(ctx, name, listed.number); release != nil {
				read = append(read, release)
			}
		}
		c.Learner.Release(read, c.ownerOf(read))
	})
}

func (c *collector) readRevision(ctx context.Context, name kube.ReleaseName, number int) *kube.Release {
	ctx, cancel := context.WithTimeout(ctx, c.requestLimit())
	defer cancel()
	release, err := c.Client.Revision(ctx, name, number)
	if what := fmt.Sprintf("Revision %d of the Helm release %s", number, name); err != nil {
		c.cannotOpen(what, err)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if release == nil {
		c.secrets.untraced[name.Namespace] = true
		return nil
	}
	for _, object := range slices.Concat(release.Objects, release.Hooks) {
		if ref := kube.GuessRef(object, release.Namespace); ref.IsSecret() {
			c.secrets.written[secretName{ref.Namespace, ref.Name}] = time.Time{}
		}
	}
	return release
}

// ownerOf goes by zarf's labels, since the record of a deploy that failed may not list the release.
func (c *collector) ownerOf(revisions []*kube.Release) *learn.Package {
	for _, release := range revisions {
		for _, object := range release.Objects {
			if labels := object.GetLabels(); labels[cluster.PackageLabel] != "" {
				subject := receipt.Subject{
					Package: labels[cluster.PackageLabel], Namespace: labels[cluster.NamespaceOverrideLabel],
				}
				return new(c.stored.packages[subject])
			}
		}
	}
	// An older zarf set no labels.
	for _, deployed := range c.stored.packages {
		if len(revisions) > 0 && slices.Contains(releasesOf(deployed.Record), revisions[0].FullName()) {
			return &deployed
		}
	}
	return nil
}

func (c *collector) releaseLines() (lines []string) {
	masker := c.Learner.Masker
	for name, revisions := range c.secrets.releases {
		if len(c.Namespaces) > 0 && name.Namespace != zarfNamespace && !slices.Contains(c.Namespaces, name.Namespace) {
			continue
		}
		newest := revisions[0]
		lines = append(lines, fmt.Sprintf("%s/%s: revision %d of %s is %s",
			masker.Name(name.Namespace), masker.Name(name.Name), newest.number,
			newest.created.UTC().Format(time.RFC3339), masker.Name(newest.status)))
	}
	slices.Sort(lines)
	return lines
}
