package kube

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// StatusDeployed is the status of a Helm release whose last operation succeeded.
	StatusDeployed = "deployed"
	// StatusUninstalling is that of one whose uninstall has begun, and not ended well.
	StatusUninstalling = "uninstalling"
)

// Release is one revision of a Helm release: as Helm stored it, or as it would.
type Release struct {
	Name      string
	Namespace string
	Revision  int
	// Status is Helm's word: deployed, failed, pending-upgrade and so on.
	Status string
	// Description is Helm's note on the revision, such as "Rollback to 2".
	Description string
	// ServerSide is false for a release that Helm patches on the client side.
	ServerSide bool
	// Config holds the values that were given on top of the chart's own.
	Config  map[string]any
	Objects []*unstructured.Unstructured
	Hooks   []*unstructured.Unstructured
	// CRDs come from the chart's crds folder. Helm applies them on the first install only.
	CRDs []*unstructured.Unstructured
	// Namespaces are those that zarf creates for the release. Helm does not store them, so only a render knows them.
	Namespaces []*unstructured.Unstructured
	// Sensitive lists the fields that depend on a secret, as receipts do. Only a render knows them.
	Sensitive []string
	// Amended says that a run has left an amendment in the release's revisions.
	Amended bool
	// MayLookUp says that the stored chart mentions lookup. Helm does not store its subcharts.
	MayLookUp bool
	// MayWriteOnce says that it may render a value only the first time, as it asks the cluster or whether it is new.
	MayWriteOnce bool
}

// Pending reports whether a Helm operation is running on the release, or was killed.
func (r *Release) Pending() bool { return strings.HasPrefix(r.Status, "pending-") }

// Unsettled reports whether Helm would refuse to upgrade the release until it is marked as failed.
func (r *Release) Unsettled() bool { return r.Pending() || r.Status == StatusUninstalling }

// Find returns the object of the manifest that ref names, or nil.
func (r *Release) Find(ref Ref) *unstructured.Unstructured {
	for _, object := range r.Objects {
		if ref.Names(object, r.Namespace) {
			return object
		}
	}
	return nil
}

// String reads as "release shop/web".
func (r *Release) String() string { return "release " + r.Key() }

// FullName names the release that the revision belongs to.
func (r *Release) FullName() ReleaseName { return ReleaseName{Namespace: r.Namespace, Name: r.Name} }

// Key reads as "shop/web".
func (r *Release) Key() string { return r.FullName().Key() }

// LastRelease reads the newest revision of a release. It returns nil if there is none.
func (c *Client) LastRelease(ctx context.Context, name ReleaseName) (*Release, error) {
	return c.newestRevision(ctx, name, nil)
}

// BaseRelease reads the revision that an upgrade starts from: the newest that is deployed, or else the newest.
// It returns nil if there is none.
func (c *Client) BaseRelease(ctx context.Context, name ReleaseName) (*Release, error) {
	deployed, err := c.newestRevision(ctx, name, labels.Set{"status": StatusDeployed})
	if deployed != nil || err != nil {
		return deployed, err
	}
	return c.LastRelease(ctx, name)
}

// Revision reads one revision of a release. It returns nil if Helm does not have it.
func (c *Client) Revision(ctx context.Context, name ReleaseName, revision int) (*Release, error) {
	return c.newestRevision(ctx, name, labels.Set{"version": strconv.Itoa(revision)})
}

// ListMetadata lists objects without their content. An empty namespace means all.
func (c *Client) ListMetadata(
	ctx context.Context, resource schema.GroupVersionResource, namespace, selector string,
) ([]metav1.PartialObjectMetadata, error) {
	list, err := c.metadata.Resource(resource).Namespace(namespace).
		List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// revisions lists names only, since each revision holds a whole chart.
func (c *Client) revisions(
	ctx context.Context, name ReleaseName, having labels.Set,
) ([]metav1.PartialObjectMetadata, error) {
	selector := labels.Merge(having, labels.Set{"owner": "helm", "name": name.Name})
	secrets := corev1.SchemeGroupVersion.WithResource("secrets")
	revisions, err := c.ListMetadata(ctx, secrets, name.Namespace, selector.String())
	if err != nil {
		return nil, fmt.Errorf("listing the revisions of Helm release %s: %w", name, err)
	}
	return revisions, nil
}

func (c *Client) newestRevision(ctx context.Context, name ReleaseName, having labels.Set) (*Release, error) {
	revisions, err := c.revisions(ctx, name, having)
	if err != nil {
		return nil, err
	}
	newest, secretName := 0, ""
	for _, revision := range revisions {
		if number, err := strconv.Atoi(revision.Labels["version"]); err == nil && number > newest {
			newest, secretName = number, revision.Name
		}
	}
	if secretName == "" {
		return nil, nil
	}
	secret, err := c.Typed.CoreV1().Secrets(name.Namespace).Get(ctx, secretName, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("reading Helm release %s: %w", name, err)
	}
	release, err := decodeRelease(secret.Data["release"])
	if err != nil {
		return nil, fmt.Errorf("the Secret %s/%s does not hold a readable Helm release; restore or delete it: %w",
			name.Namespace, secretName, err)
	}
	release.Amended = slices.ContainsFunc(revisions, isAmended)
	return release, nil
}

// storedRelease is the part of Helm's storage format that planning reads.
type storedRelease struct {
	Name        string         `json:"name"`
	Namespace   string         `json:"namespace"`
	Version     int            `json:"version"`
	ApplyMethod string         `json:"apply_method"`
	Config      map[string]any `json:"config"`
	Manifest    string         `json:"manifest"`
	Info        struct {
		Status      string `json:"status"`
		Description string `json:"description"`
	} `json:"info"`
	Hooks []struct {
		Manifest string `json:"manifest"`
	} `json:"hooks"`
	Chart struct {
		Values    map[string]any `json:"values"`
		Templates []storedFile   `json:"templates"`
		Files     []storedFile   `json:"files"`
	} `json:"chart"`
}

type storedFile struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

func (f storedFile) mentionsLookup() bool { return MentionsLookup(f.Data) }

func (f storedFile) mayWriteOnce() bool {
	return f.mentionsLookup() || bytes.Contains(f.Data, []byte(".IsInstall")) ||
		bytes.Contains(f.Data, []byte(".IsUpgrade"))
}

func decodeRelease(encoded []byte) (*Release, error) {
	data, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return nil, err
	}
	var text io.Reader = bytes.NewReader(data)
	if !bytes.HasPrefix(data, []byte("{")) {
		if text, err = gzip.NewReader(text); err != nil {
			return nil, err
		}
	}
	var stored storedRelease
	if err := json.NewDecoder(text).Decode(&stored); err != nil {
		return nil, err
	}
	stored.Config, stored.Manifest = asBeforeAmendment(stored.Chart.Values, stored.Config, stored.Manifest)

	release := &Release{
		Name: stored.Name, Namespace: stored.Namespace, Revision: stored.Version, Config: stored.Config,
		Status: stored.Info.Status, Description: stored.Info.Description, ServerSide: stored.ApplyMethod == "ssa",
		MayLookUp:    slices.ContainsFunc(stored.Chart.Templates, storedFile.mentionsLookup),
		MayWriteOnce: slices.ContainsFunc(stored.Chart.Templates, storedFile.mayWriteOnce),
	}
	if release.Objects, err = Parse(stored.Manifest); err != nil {
		return nil, err
	}
	for _, hook := range stored.Hooks {
		objects, err := Parse(hook.Manifest)
		if err != nil {
			return nil, err
		}
		release.Hooks = append(release.Hooks, objects...)
	}
	for _, file := range stored.Chart.Files {
		if !strings.HasPrefix(file.Name, "crds/") ||
			!slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file.Name)) {
			continue
		}
		// An upgrade never reads these files, so a stored chart may hold broken ones.
		if objects, err := Parse(string(file.Data)); err == nil {
			release.CRDs = append(release.CRDs, objects...)
		}
	}
	return release, nil
}
