package collect

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
)

const (
	zarfNamespace = state.ZarfNamespaceName
	pageSize      = 250
	// namesWidth bounds a list of names within a sentence.
	namesWidth = 200
)

func core(resource string) schema.GroupVersionResource {
	return corev1.SchemeGroupVersion.WithResource(resource)
}

// list visits objects a page at a time, so that a large cluster is never in memory whole. It needs no discovery, which
// one broken extension of the API can spoil. An empty namespace means all.
func (c *collector) list(
	ctx context.Context, resource schema.GroupVersionResource, namespace string, visit func(*unstructured.Unstructured),
) error {
	options := metav1.ListOptions{Limit: pageSize}
	for {
		request, cancel := context.WithTimeout(ctx, c.requestLimit())
		page, err := c.Client.Dynamic.Resource(resource).Namespace(namespace).List(request, options)
		cancel()
		if err != nil {
			return err
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		options.Continue = page.GetContinue()
		if options.Continue == "" {
			return nil
		}
	}
}

// listWanted lists in the task's namespaces. A user who may not list across the cluster may still in some of them.
func (c *collector) listWanted(
	ctx context.Context, resource schema.GroupVersionResource, visit func(*unstructured.Unstructured),
) {
	namespaces := sortedSet(append(slices.Clone(c.Namespaces), zarfNamespace))
	if len(c.Namespaces) == 0 {
		err := c.list(ctx, resource, metav1.NamespaceAll, visit)
		if err == nil {
			return
		}
		c.cannotRead("The whole cluster's "+resource.Resource, err)
		if !apierrors.IsForbidden(err) {
			return
		}
		namespaces = c.namespaces
	}
	c.cannotList(resource.Resource, c.listEach(ctx, resource, namespaces, visit))
}

// listEach returns the error of each namespace that it could not list.
func (c *collector) listEach(
	ctx context.Context, resource schema.GroupVersionResource, namespaces []string,
	visit func(*unstructured.Unstructured),
) map[string]error {
	var mutex sync.Mutex
	failures := map[string]error{}
	inParallel(namespaces, func(namespace string) {
		if err := c.list(ctx, resource, namespace, visit); err != nil {
			mutex.Lock()
			defer mutex.Unlock()
			failures[namespace] = err
		}
	})
	return failures
}

// cannotList says it once for all the namespaces, with the first one's error.
func (c *collector) cannotList(what string, failures map[string]error) {
	if namespaces := slices.Sorted(maps.Keys(failures)); len(namespaces) > 0 {
		where := phrase.Fit(namespaces, ", ", namesWidth)
		c.cannotRead(fmt.Sprintf("The %s in %s", what, where), failures[namespaces[0]])
	}
}

// readNamespaces makes do with those that the task and zarf's records name, if it may not list them.
func (c *collector) readNamespaces(ctx context.Context) {
	names := slices.Concat(c.Namespaces, []string{zarfNamespace})
	var listed []string
	err := c.list(ctx, core("namespaces"), metav1.NamespaceAll, func(namespace *unstructured.Unstructured) {
		listed = append(listed, namespace.GetName())
	})
	if err != nil {
		listed = append(listed, c.stored.namespaces()...)
		if len(c.Namespaces) == 0 {
			c.cannotRead("The list of namespaces", err)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(c.Namespaces), func(name string) bool {
		return err != nil || slices.Contains(listed, name)
	})
	if len(missing) > 0 {
		c.noteUnread("The cluster has no namespace %s. Correct the task's namespaces.", strings.Join(missing, " or "))
	}
	c.namespaces = sortedSet(append(names, listed...))
}

// typed reads an object that the server has already validated.
func typed[T any](object map[string]any) (*T, error) {
	converted := new(T)
	return converted, runtime.DefaultUnstructuredConverter.FromUnstructured(object, converted)
}
