package drift

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// lastPassTime bounds the pass after zarf, which goes on after an interrupt.
const lastPassTime = time.Minute

// keeper puts back what zarf overwrites.
type keeper struct {
	*PullLogins
	registry state.RegistryInfo
	// wanted is the Docker config that each namespace is to keep.
	wanted map[string][]byte
	mutex  sync.Mutex
}

// Keep guards the logins that work in the namespaces of some releases. zarf writes its state's login there each time
// that it renders a chart, and then waits for pods that need the working one. Call stop when zarf has ended.
func (l *PullLogins) Keep(
	ctx context.Context, zarfState *state.State, releases ...*kube.Release,
) (stop func() error, err error) {
	k := &keeper{PullLogins: l, wanted: map[string][]byte{}}
	if l.judges(zarfState) {
		k.registry = zarfState.RegistryInfo
		for _, namespace := range NamespacesOf(releases...) {
			if err := k.learn(ctx, namespace); err != nil {
				return nil, err
			}
		}
	}
	if len(k.wanted) == 0 {
		return func() error { return nil }, nil
	}
	// An interrupted zarf still rolls back, to pods that must pull too.
	ctx = context.WithoutCancel(ctx)
	following, stopFollowing := context.WithCancel(ctx)
	var followers sync.WaitGroup
	for _, namespace := range slices.Sorted(maps.Keys(k.wanted)) {
		followers.Go(func() {
			// The last pass reports what still fails.
			kube.Follow(following, k.Client.Secrets(namespace), config.ZarfImagePullSecretName,
				func(*unstructured.Unstructured) error { return k.restore(following, namespace) })
		})
	}
	return sync.OnceValue(func() error {
		stopFollowing()
		followers.Wait()
		ctx, cancel := context.WithTimeout(ctx, lastPassTime)
		defer cancel()
		return k.pass(ctx)
	}), nil
}

// NamespacesOf names those that the releases are in, or have objects in.
func NamespacesOf(releases ...*kube.Release) []string {
	var names []string
	for _, release := range releases {
		names = append(names, release.Namespace)
		for _, namespace := range release.Namespaces {
			names = append(names, namespace.GetName())
		}
		for _, object := range release.Objects {
			names = append(names, object.GetNamespace())
		}
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		return name == ""
	})
}

func (k *keeper) learn(ctx context.Context, namespace string) error {
	secret, err := readPullSecret(ctx, k.Client, namespace)
	if err != nil {
		return err
	}
	stored := pullLogin(k.registry)
	switch next, err := k.replacement(ctx, k.registry, secret); {
	case err != nil, next == stored:
		return err
	case next != login{}:
		renewed := k.registry
		renewed.PullUsername, renewed.PullPassword = next.username, next.password
		content, err := k.Client.Zarf.GenerateRegistryPullCreds(ctx, namespace, config.ZarfImagePullSecretName, renewed)
		if err != nil {
			return err
		}
		k.wanted[namespace] = content.Data[corev1.DockerConfigJsonKey]
	case k.loginIn(secret, k.registry) != stored:
		k.wanted[namespace] = secret.Data[corev1.DockerConfigJsonKey]
	}
	return nil
}

func (k *keeper) pass(ctx context.Context) error {
	var problems []error
	for namespace := range k.wanted {
		err := retry.RetryOnConflict(retry.DefaultRetry,
			func() error { return k.restore(ctx, namespace) })
		if err != nil {
			problems = append(problems, fmt.Errorf("putting the working login back in pull Secret %s/%s: %w",
				namespace, config.ZarfImagePullSecretName, err))
		}
	}
	return errors.Join(problems...)
}

func (k *keeper) restore(ctx context.Context, namespace string) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	secret, err := readPullSecret(ctx, k.Client, namespace)
	if secret == nil {
		return err
	}
	switch k.loginIn(secret, k.registry) {
	case login{}:
	case pullLogin(k.registry):
		secret.Data[corev1.DockerConfigJsonKey] = k.wanted[namespace]
		_, err = k.Client.Typed.CoreV1().Secrets(namespace).
			Update(ctx, secret, metav1.UpdateOptions{FieldManager: fieldManager})
	default:
		// It may have been renewed meanwhile.
		k.wanted[namespace] = secret.Data[corev1.DockerConfigJsonKey]
	}
	return err
}
