package soak

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gotest.tools/v3/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// objects are keyed as a diff's headers name them: "Kind namespace/name".
type objects map[string]*unstructured.Unstructured

func (o objects) keys() []string { return slices.Sorted(maps.Keys(o)) }

func keyOf(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + strings.TrimPrefix(object.GetNamespace()+"/"+object.GetName(), "/")
}

// snapshot is all that a cluster holds of one package.
type snapshot struct {
	objects objects
	// The rest are Secrets that no diff shows: Helm's revisions, the pull Secrets, and zarf's record with the receipts.
	revisions, pullSecrets, records objects
}

// site is one package's part of a cluster.
type site struct {
	*cluster.Cluster
	pkg generate.Package
	// kinds are those that any build has had. Listing the others would only cost time.
	kinds map[generate.Kind]bool
}

// rareCollections saves the programs, which live for a moment, much of their CPU time.
const rareCollections = "GOGC=800"

func (s site) zarf(t suite.T, args ...string) tools.Output {
	t.Helper()
	cmd := tools.ZarfCommand(t, args...)
	cmd.Env = append(cmd.Env, "KUBECONFIG="+s.Kubeconfig(), rareCollections)
	return tools.Run(t, cmd)
}

func (s site) client(object *unstructured.Unstructured) dynamic.ResourceInterface {
	kind := slices.IndexFunc(generate.Kinds, func(kind generate.Kind) bool { return kind.Name == object.GetKind() })
	return s.Dynamic.Resource(s.pkg.Resource(generate.Kinds[kind])).Namespace(object.GetNamespace())
}

// snapshot waits only for a CRD that is being deleted.
func (s site) snapshot(t suite.T) (now snapshot) {
	t.Helper()
	suite.Eventually(t, "deletions to finish", func() error {
		now = s.read(t)
		for key, object := range now.objects {
			if object.GetDeletionTimestamp() != nil {
				return fmt.Errorf("%s is being deleted", key)
			}
		}
		return nil
	})
	return now
}

func (s site) read(t suite.T) snapshot {
	t.Helper()
	now := snapshot{objects{}, objects{}, objects{}, objects{}}
	// Backwards, the CRD is read first, so its deletion cannot end unseen after its custom resources were read.
	for _, kind := range slices.Backward(generate.Kinds) {
		if !s.kinds[kind] {
			continue
		}
		namespaces := s.pkg.Namespaces()
		if kind.ClusterScoped {
			namespaces = []string{""}
		}
		for _, namespace := range namespaces {
			for _, object := range s.list(t, kind, namespace, "") {
				switch name := object.GetName(); {
				case strings.HasPrefix(name, "sh.helm.release."):
					now.revisions[keyOf(&object)] = &object
				case strings.HasPrefix(name, "private-"):
					now.pullSecrets[keyOf(&object)] = &object
				case !kind.ClusterScoped || strings.Contains(name, s.pkg.Name+"-"):
					now.objects[keyOf(&object)] = &object
				}
			}
		}
	}
	for _, name := range []string{"zarf-package-" + s.pkg.Name, s.receipts()} {
		for _, object := range s.list(t, generate.Secret, "zarf", "metadata.name="+name) {
			now.records[keyOf(&object)] = &object
		}
	}
	return now
}

func (s site) receipts() string { return "zarf-ansible." + s.pkg.Name }

func (s site) list(t suite.T, kind generate.Kind, namespace, fields string) []unstructured.Unstructured {
	t.Helper()
	list, err := s.Dynamic.Resource(s.pkg.Resource(kind)).Namespace(namespace).List(context.Background(), metav1.ListOptions{FieldSelector: fields})
	if apierrors.IsNotFound(err) {
		return nil
	}
	assert.NilError(t, err)
	return list.Items
}

func (s site) remove(t suite.T, object *unstructured.Unstructured) {
	t.Helper()
	background := metav1.DeletePropagationBackground
	err := s.client(object).Delete(context.Background(), object.GetName(), metav1.DeleteOptions{PropagationPolicy: &background})
	assert.Assert(t, err == nil || apierrors.IsNotFound(err), err)
}

// wipe leaves the cluster as if it had never seen the package. It does the namespace controller's work.
func (s site) wipe(t suite.T, now snapshot) {
	t.Helper()
	for _, set := range []objects{now.revisions, now.pullSecrets, now.records, now.objects} {
		// Backwards, custom resources go before their CRD.
		for _, key := range slices.Backward(set.keys()) {
			s.remove(t, set[key])
			if set[key].GetKind() != generate.Namespace.Name {
				continue
			}
			namespaces := s.Client.CoreV1().Namespaces()
			namespace, err := namespaces.Get(context.Background(), set[key].GetName(), metav1.GetOptions{})
			assert.NilError(t, err)
			namespace.Spec.Finalizers = nil
			_, err = namespaces.Finalize(context.Background(), namespace, metav1.UpdateOptions{})
			assert.NilError(t, err)
		}
	}
}

// manifests returns the objects as Helm stored them, which shows what fields the package sets.
func (s snapshot) manifests(t suite.T) objects {
	t.Helper()
	stored := objects{}
	for _, key := range s.revisions.keys() {
		secret := s.revisions[key]
		data, _, _ := unstructured.NestedString(secret.Object, "data", "release")
		inner, err := base64.StdEncoding.DecodeString(data)
		assert.NilError(t, err)
		text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(inner)))
		assert.NilError(t, err)
		var release struct{ Manifest string }
		assert.NilError(t, json.NewDecoder(text).Decode(&release))
		for document := range strings.SplitSeq("\n"+release.Manifest, "\n---\n") {
			object := &unstructured.Unstructured{}
			assert.NilError(t, yaml.Unmarshal([]byte(document), &object.Object))
			if s.objects[keyOf(object)] == nil {
				object.SetNamespace(secret.GetNamespace())
			}
			stored[keyOf(object)] = object
		}
	}
	return stored
}
