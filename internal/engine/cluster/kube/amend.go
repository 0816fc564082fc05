package kube

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
)

// Helm acts on what a stored revision says, and zarf cannot tell it otherwise.
// So a revision is amended while Helm runs.
// What is taken out waits in the same Secret, where a kill cannot lose it, and this package
// always reads a revision whole.
const (
	// Each of these is a key among the stored chart's own values, and a label whose value is setAsideFormat.
	valuesKey      = "zarf-ansible/values-set-aside"
	documentsKey   = "zarf-ansible/documents-set-aside"
	setAsideFormat = "1"
	// addedMark starts the part of a manifest that an amendment has added.
	addedMark = "\n---\n# Added by zarf-ansible\n"
)

// Amendment is how a revision looks to Helm for the time of one operation.
type Amendment struct {
	// WithoutValues keeps an upgrade that is given no values from reusing the revision's.
	WithoutValues bool
	// Omit are the objects that Helm must not delete, and Add those that it must.
	Omit []Ref
	Add  []*unstructured.Unstructured
}

// Empty reports whether the revision stays as it is.
func (a Amendment) Empty() bool { return !a.WithoutValues && len(a.Omit)+len(a.Add) == 0 }

// Amend replaces any earlier amendment of a revision. RestoreRevisions undoes it.
func (c *Client) Amend(ctx context.Context, release *Release, amendment Amendment) error {
	return c.editRevision(ctx, release, func(revision *releasev1.Release) error {
		restore(revision)
		return amendment.applyTo(revision)
	})
}

// RestoreRevisions undoes the amendments of a release, also in the copies that a rollback has made meanwhile.
func (c *Client) RestoreRevisions(ctx context.Context, name ReleaseName) error {
	revisions, err := c.revisions(ctx, name, nil)
	if err != nil {
		return err
	}
	for _, secret := range revisions {
		number, err := strconv.Atoi(secret.Labels["version"])
		if err != nil || !isAmended(secret) {
			continue
		}
		amended := &Release{Namespace: name.Namespace, Name: name.Name, Revision: number}
		if err := c.Amend(ctx, amended, Amendment{}); err != nil {
			return err
		}
	}
	return nil
}

func isAmended(secret metav1.PartialObjectMetadata) bool {
	return secret.Labels[valuesKey] == setAsideFormat || secret.Labels[documentsKey] == setAsideFormat
}

func (a Amendment) applyTo(revision *releasev1.Release) error {
	if a.WithoutValues && len(revision.Config) > 0 {
		setAside(revision, valuesKey, revision.Config)
		revision.Config = nil
	}
	if len(a.Omit)+len(a.Add) == 0 {
		return nil
	}
	var manifest strings.Builder
	aside := map[string]any{}
	added := slices.Clone(a.Add)
	for place, document := range splitDocuments(revision.Manifest) {
		objects, err := Parse(document)
		if err != nil {
			return err
		}
		staying := slices.DeleteFunc(slices.Clone(objects), func(object *unstructured.Unstructured) bool {
			return slices.ContainsFunc(a.Omit, func(ref Ref) bool { return ref.Names(object, revision.Namespace) })
		})
		if len(staying) == len(objects) {
			manifest.WriteString(document)
			continue
		}
		aside[strconv.Itoa(place)] = document
		added = append(added, staying...) // The rest of a List.
	}
	if len(added) > 0 {
		text, err := Manifest(added)
		if err != nil {
			return err
		}
		manifest.WriteString(addedMark + strings.TrimPrefix(text, "---\n"))
	}
	revision.Manifest = manifest.String()
	setAside(revision, documentsKey, aside)
	return nil
}

func setAside(revision *releasev1.Release, key string, content map[string]any) {
	if revision.Chart.Values == nil {
		revision.Chart.Values = map[string]any{}
	}
	revision.Chart.Values[key] = content
	revision.Labels = labels.Merge(revision.Labels, labels.Set{key: setAsideFormat})
}

// restore also meets the upgrade's own revision, which inherits the labels alone.
func restore(revision *releasev1.Release) {
	revision.Config, revision.Manifest = asBeforeAmendment(revision.Chart.Values, revision.Config, revision.Manifest)
	for _, key := range []string{valuesKey, documentsKey} {
		delete(revision.Chart.Values, key)
		delete(revision.Labels, key)
	}
}

func asBeforeAmendment(chartValues, config map[string]any, manifest string) (map[string]any, string) {
	if values, found := chartValues[valuesKey].(map[string]any); found && len(config) == 0 {
		config = values
	}
	aside, found := chartValues[documentsKey].(map[string]any)
	if !found {
		return config, manifest
	}
	byPlace := map[int]string{}
	for key, document := range aside {
		place, _ := strconv.ParseUint(key, 10, 31)
		byPlace[int(place)] = fmt.Sprint(document)
	}
	manifest, _, _ = strings.Cut(manifest, addedMark)
	documents := splitDocuments(manifest)
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		documents = slices.Insert(documents, min(place, len(documents)), byPlace[place])
	}
	return config, strings.Join(documents, "")
}

var documentStart = regexp.MustCompile(`(?m)^---(\s|$)`)

// splitDocuments loses no byte, which no YAML library offers: a restored revision must be the very same.
func splitDocuments(manifest string) []string {
	var documents []string
	start := 0
	for _, match := range documentStart.FindAllStringIndex(manifest, -1) {
		if match[0] > start {
			documents = append(documents, manifest[start:match[0]])
			start = match[0]
		}
	}
	if start < len(manifest) {
		documents = append(documents, manifest[start:])
	}
	return documents
}
