package kube

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
)

// followPause comes between two watches. For a user who may not watch, it is less than a new pod takes to start.
const followPause = 100 * time.Millisecond

// Secrets is where those of a namespace live.
func (c *Client) Secrets(namespace string) dynamic.ResourceInterface {
	return c.Dynamic.Resource(corev1.SchemeGroupVersion.WithResource("secrets")).Namespace(namespace)
}

// Follow shows each state of an object to see, the last before its deletion too, until the context ends.
// It outlasts every error, and repeats a state at which see has failed. A user who may not watch reads again and again.
func Follow(
	ctx context.Context, resource dynamic.ResourceInterface, name string, see func(*unstructured.Unstructured) error,
) {
	mayWatch := true
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if mayWatch {
			mayWatch = !Denied(watchOnce(ctx, resource, name, see))
			return
		}
		object, err := resource.Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			_ = see(object)
		}
	}, followPause)
}

// watchOnce starts with the object as it is, since it names no resource version.
func watchOnce(
	ctx context.Context, resource dynamic.ResourceInterface, name string, see func(*unstructured.Unstructured) error,
) error {
	only := fields.OneTermEqualSelector(metav1.ObjectNameField, name)
	changes, err := resource.Watch(ctx, metav1.ListOptions{FieldSelector: only.String()})
	if err != nil {
		return err
	}
	defer changes.Stop()
	for change := range changes.ResultChan() {
		object, isObject := change.Object.(*unstructured.Unstructured)
		if !isObject || object.GetName() != name || see(object) != nil {
			break
		}
	}
	return nil
}
