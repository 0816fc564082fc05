package checkup

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
)

// observeRuns finds what runs have begun and not ended. A run that ends between the two reads would leave a pending
// release with no lock, so the releases are read again once the locks are known.
func (o *observer) observeRuns(ctx context.Context) {
	before := o.unsettledRevisions(ctx)
	var err error
	o.facts.Locks, err = lease.Survey(ctx, o.client.Typed)
	o.got("the locks", err)
	for _, key := range slices.Sorted(maps.Keys(before)) {
		name, revision := kube.ParseReleaseKey(key), before[key]
		latest, err := o.client.LastRelease(ctx, name)
		if !o.got("the Helm release "+key, err) || latest == nil || !latest.Unsettled() ||
			latest.Revision != numberOf(revision) {
			continue
		}
		unsettled := Unsettled{ReleaseName: name, Status: latest.Status, Since: revision.CreationTimestamp.Time}
		if modified, err := strconv.ParseInt(revision.Labels["modifiedAt"], 10, 64); err == nil {
			unsettled.Since = time.Unix(modified, 0)
		}
		if len(latest.Objects) > 0 {
			unsettled.Owner = ownership.SubjectOf(latest.Objects[0])
		}
		o.facts.Unsettled = append(o.facts.Unsettled, unsettled)
	}
}

// unsettledRevisions goes by Helm's labels, since each revision holds a whole chart.
func (o *observer) unsettledRevisions(ctx context.Context) map[string]metav1.PartialObjectMetadata {
	revisions, err := o.client.ListMetadata(ctx, corev1.SchemeGroupVersion.WithResource("secrets"), "",
		"owner=helm,status in (pending-install,pending-upgrade,pending-rollback,uninstalling)")
	o.got("the Helm releases", err)
	newest := map[string]metav1.PartialObjectMetadata{}
	for _, revision := range revisions {
		key := kube.ReleaseName{Namespace: revision.Namespace, Name: revision.Labels["name"]}.Key()
		if numberOf(revision) > numberOf(newest[key]) {
			newest[key] = revision
		}
	}
	return newest
}

func numberOf(revision metav1.PartialObjectMetadata) int {
	number, _ := strconv.Atoi(revision.Labels["version"])
	return number
}
