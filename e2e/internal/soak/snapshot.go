package soak

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gotest.tools/v3/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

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

func kindOf(object *unstructured.Unstructured) generate.Kind {
	return generate.KindNamed(object.GetKind())
}

// snapshot is all that a cluster holds of one package and its peer.
type snapshot struct {
	objects objects
	// unpackaged are in no package: the claims that StatefulSets made, and users' custom resources.
	unpackaged objects
	// The rest are Secrets that no diff shows: Helm's revisions, the pull Secrets, and what is in zarf's namespace.
	revisions, pullSecrets, records objects
}

// contents returns the objects, whether packaged or not.
func (s snapshot) contents() objects {
	all := maps.Clone(s.objects)
	maps.Copy(all, s.unpackaged)
	return all
}

// site is one seed's part of a cluster.
type site struct {
	*cluster.Cluster
	pkg generate.Package
	// kinds are those that any build has had. Listing the others would only cost time.
	kinds map[generate.Kind]bool
	// statefulSets is nil where they make no claims.
	statefulSets *statefulSets
}

func (s site) has(object metav1.Object) bool {
	if object.GetNamespace() == "" {
		return strings.Contains(object.GetName(), s.pkg.Name+"-")
	}
	return slices.Contains(s.pkg.Namespaces(), object.GetNamespace())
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
	return s.Dynamic.Resource(s.pkg.Resource(kindOf(object))).Namespace(object.GetNamespace())
}

// snapshot waits for the controllers, and for what is being deleted.
func (s site) snapshot(t suite.T) (now snapshot) {
	t.Helper()
	suite.Eventually(t, "the cluster to settle", func() error {
		if s.statefulSets != nil && s.statefulSets.isBehind(t) {
			return errors.New("a change to a StatefulSet has not been acted on")
		}
		now = s.read(t)
		for key, object := range now.contents() {
			if object.GetDeletionTimestamp() != nil {
				return fmt.Errorf("%s is being deleted", key)
			}
		}
		return nil
	})
	return now
}

// The names of the unpackaged objects start with these.
const (
	templateClaims = "data-"
	usersResources = "users-"
)

func (s site) read(t suite.T) snapshot {
	t.Helper()
	now := snapshot{objects{}, objects{}, objects{}, objects{}, objects{}}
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
			for _, object := range s.list(t, kind, namespace) {
				switch name := object.GetName(); {
				case strings.HasPrefix(name, "sh.helm.release."):
					now.revisions[keyOf(&object)] = &object
				case strings.HasPrefix(name, "private-"):
					now.pullSecrets[keyOf(&object)] = &object
				case strings.HasPrefix(name, templateClaims) || strings.HasPrefix(name, usersResources):
					now.unpackaged[keyOf(&object)] = &object
				case s.has(&object):
					now.objects[keyOf(&object)] = &object
				}
			}
		}
	}
	ours := regexp.MustCompile(`\b` + s.pkg.Name + `\b`)
	for _, object := range s.list(t, generate.Secret, "zarf") {
		if ours.MatchString(object.GetName()) {
			now.records[keyOf(&object)] = &object
		}
	}
	return now
}

func (s site) list(t suite.T, kind generate.Kind, namespace string) []unstructured.Unstructured {
	t.Helper()
	client := s.Dynamic.Resource(s.pkg.Resource(kind)).Namespace(namespace)
	list, err := client.List(context.Background(), metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	assert.NilError(t, err)
	return list.Items
}

func (s site) remove(t suite.T, object *unstructured.Unstructured) {
	t.Helper()
	background := metav1.DeletePropagationBackground
	err := s.client(object).Delete(context.Background(), object.GetName(), metav1.DeleteOptions{
		PropagationPolicy: &background,
	})
	assert.Assert(t, err == nil || apierrors.IsNotFound(err), err)
	// This cannot wait for the controller, since an object cannot be patched once its namespace is gone.
	if kind := kindOf(object); kind == generate.Claim || kind == generate.Volume {
		assert.NilError(t, s.dropFinalizers(context.Background(), kind, object))
	}
}

// wipe leaves the cluster as if it had never seen the package. It does the namespace controller's work.
func (s site) wipe(t suite.T, now snapshot) {
	t.Helper()
	for _, set := range []objects{now.revisions, now.pullSecrets, now.records, now.unpackaged, now.objects} {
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
