package kube

import (
	"context"
	"fmt"
	"strconv"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// An upgrade that is given no values reuses those of the revision that it starts from, and zarf cannot be told to
// reset them. So that revision has none while zarf runs. They wait in the same Secret, where a kill cannot lose them.
const (
	// setAsideKey is a key among the stored chart's own values, and a label whose value is setAsideFormat.
	setAsideKey    = "zarf-ansible/values-set-aside"
	setAsideFormat = "1"
)

// SetValuesAside keeps the next upgrade from reusing a revision's values. RestoreValues undoes it.
func (c *Client) SetValuesAside(ctx context.Context, base *Release) error {
	return c.EditRevision(ctx, base, setValuesAside)
}

// RestoreValues gives back their values to the revisions of a release, including those that a rollback has made meanwhile.
func (c *Client) RestoreValues(ctx context.Context, namespace, name string) error {
	selector := labels.Set{"owner": "helm", "name": name, setAsideKey: setAsideFormat}
	marked, err := c.ListMetadata(ctx, corev1.SchemeGroupVersion.WithResource("secrets"), namespace, selector.String())
	if err != nil {
		return fmt.Errorf("listing the revisions of Helm release %s/%s: %w", namespace, name, err)
	}
	for _, secret := range marked {
		number, err := strconv.Atoi(secret.Labels["version"])
		if err == nil {
			err = c.EditRevision(ctx, &Release{Namespace: namespace, Name: name, Revision: number}, restoreValues)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func setValuesAside(revision *releasev1.Release) {
	if len(revision.Config) == 0 {
		return
	}
	if revision.Chart.Values == nil {
		revision.Chart.Values = map[string]any{}
	}
	revision.Chart.Values[setAsideKey], revision.Config = revision.Config, nil
	revision.Labels = labels.Merge(revision.Labels, labels.Set{setAsideKey: setAsideFormat})
}

// restoreValues also meets the upgrade's own revision, which inherits the label alone.
func restoreValues(revision *releasev1.Release) {
	if values, found := revision.Chart.Values[setAsideKey].(map[string]any); found && len(revision.Config) == 0 {
		revision.Config = values
	}
	delete(revision.Chart.Values, setAsideKey)
	delete(revision.Labels, setAsideKey)
}
