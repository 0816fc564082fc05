package collect

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/learn"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

type (
	podName    struct{ namespace, name string }
	secretName struct{ namespace, name string }
)

// secrets is what the masker has been told, and so what may be shown.
type secrets struct {
	// known marks the namespaces whose Secrets were all read. Of any other, no free text is shown.
	known map[string]bool
	// written is when each Secret's data last changed. It is zero where earlier data is masked all the same.
	written map[secretName]time.Time
	// outdated marks the pods that may have printed what a Secret no longer holds.
	outdated map[podName]bool
	// untraced marks the namespaces with a Helm release that could not be read.
	untraced map[string]bool
	releases map[kube.ReleaseName][]revision
}

func newSecrets() secrets {
	return secrets{
		known: map[string]bool{}, written: map[secretName]time.Time{}, outdated: map[podName]bool{},
		untraced: map[string]bool{}, releases: map[kube.ReleaseName][]revision{},
	}
}

// readSecrets reads those of every namespace, since an operator's log may have another namespace's password.
func (c *collector) readSecrets(ctx context.Context) {
	shown := c.troubled()
	for _, seen := range c.events {
		shown = append(shown, seen.namespace)
	}
	namespaces := sortedSet(slices.Concat(c.namespaces, shown))
	var failures map[string]error
	if c.list(ctx, core("secrets"), metav1.NamespaceAll, c.learnSecret) != nil {
		failures = c.listEach(ctx, core("secrets"), namespaces, c.learnSecret)
	}
	c.cannotList("Secrets", failures)
	for _, namespace := range namespaces {
		isSound, isListed := c.secrets.known[namespace]
		c.secrets.known[namespace] = failures[namespace] == nil && (isSound || !isListed)
	}
	sealed := slices.DeleteFunc(sortedSet(shown), func(namespace string) bool { return c.secrets.known[namespace] })
	if len(sealed) > 0 {
		c.noteUnread("The logs, messages and specs in %s are left out, as masking them takes the Secrets there.",
			phrase.Fit(sealed, ", ", namesWidth))
	}
}

func (c *collector) learnSecret(object *unstructured.Unstructured) {
	secret, err := typed[corev1.Secret](object.Object)
	isRevision := err == nil && c.noteRevision(secret)
	if isRevision {
		delete(secret.Data, "release")
	}
	if err == nil {
		maps.DeleteFunc(secret.Data, func(key string, _ []byte) bool { return c.stored.opened[storedKey(secret, key)] })
		c.Learner.Secret(secret)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err != nil {
		c.secrets.known[object.GetNamespace()] = false
		return
	}
	c.secrets.written[secretName{secret.Namespace, secret.Name}] = lastWritten(secret)
}

var ownsData = regexp.MustCompile(`"f:(data|stringData)"`)

func lastWritten(secret *corev1.Secret) (last time.Time) {
	// A key is masked by its looks, and zarf's own programs print no password.
	if secret.Type == corev1.SecretTypeTLS || secret.Namespace == zarfNamespace {
		return last
	}
	last = secret.CreationTimestamp.Time
	for _, entry := range secret.ManagedFields {
		if entry.Time == nil || entry.FieldsV1 == nil || !entry.Time.After(last) {
			continue
		}
		fields, err := entry.FieldsV1.MarshalJSON()
		if err != nil || ownsData.Match(fields) {
			last = entry.Time.Time
		}
	}
	return last
}

var secretReference = regexp.MustCompile(`/(secretKeyRef|secretRef|secret)/(name|secretName)$`)

// changedSince names a Secret of the pod's that has changed or gone since a container started, or is empty.
func (s secrets) changedSince(pod map[string]any, namespace string, started time.Time) (changed string) {
	for _, leaf := range fieldpath.Leaves(map[string]any{"spec": pod["spec"]}, nil) {
		name, _ := leaf.Value.(string)
		if !secretReference.MatchString(leaf.Field) || namespace == zarfNamespace {
			continue
		}
		reference, _ := leaf.Parent.Value.(map[string]any)
		written, exists := s.written[secretName{namespace, name}]
		if (!exists && reference["optional"] != true) || (!started.IsZero() && written.After(started)) {
			changed = max(changed, name)
		}
	}
	return changed
}

// readConfigMaps learns the passwords that are kept in the wrong place. The bundle holds no ConfigMap.
func (c *collector) readConfigMaps(ctx context.Context) {
	suspect := func(namespace string, object map[string]any) {
		if c.secrets.untraced[namespace] {
			for _, text := range learn.Given(object) {
				c.Learner.Suspect(text)
			}
		}
	}
	failures := c.listEach(ctx, core("configmaps"), c.troubled(), func(object *unstructured.Unstructured) {
		// zarf's injector keeps an image there.
		delete(object.Object, "binaryData")
		c.Learner.Object(object.Object)
		suspect(object.GetNamespace(), object.Object)
	})
	c.cannotList("ConfigMaps, whose passwords would be masked,", failures)
	for at, objects := range c.objects {
		for _, object := range objects {
			suspect(at.namespace, object)
		}
	}
}
