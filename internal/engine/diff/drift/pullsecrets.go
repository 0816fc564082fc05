package drift

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// PullSecret is a Secret with which a namespace reaches zarf's registry or git server, and which needs repair.
type PullSecret struct {
	Namespace string
	Name      string
	// Missing is false for one that exists with the wrong credentials.
	Missing bool
	// Renewed says that it gets the login of the Secret in zarf's own namespace, since the state's no longer works.
	Renewed bool
}

func (s PullSecret) String() string {
	if s.Missing {
		return fmt.Sprintf("pull Secret %s/%s is missing", s.Namespace, s.Name)
	}
	return fmt.Sprintf("pull Secret %s/%s does not hold the current credentials", s.Namespace, s.Name)
}

// PullSecrets finds the pull Secrets that are missing or stale in the namespaces of the releases.
// A deploy repairs only some of them, so call RepairPullSecrets before it, and for what is left after it.
func (c *Checker) PullSecrets(
	ctx context.Context, zarfState *state.State, releases ...*kube.Release,
) ([]PullSecret, error) {
	if zarfState == nil || c.Client == nil {
		return nil, nil
	}
	namespaces, err := c.servedNamespaces(ctx, releases)
	if err != nil || len(namespaces) == 0 {
		return nil, err
	}
	checks, err := pullSecretChecks(ctx, c.Client, zarfState)
	if err != nil {
		return nil, err
	}
	var wanted []PullSecret
	for _, namespace := range namespaces {
		for _, name := range slices.Sorted(maps.Keys(checks)) {
			if !c.Ignore.ignoreObject(kube.Ref{Kind: "Secret", Namespace: namespace, Name: name}) {
				wanted = append(wanted, PullSecret{Namespace: namespace, Name: name})
			}
		}
	}
	check := func(ctx context.Context, one PullSecret) ([]PullSecret, error) {
		if one.Name == config.ZarfImagePullSecretName && c.Logins.judges(zarfState) {
			return c.Logins.check(ctx, zarfState.RegistryInfo, one.Namespace)
		}
		secret, err := readSecret(ctx, c.Client, one.Namespace, one.Name)
		if err != nil || (secret != nil && checks[one.Name](secret.Data)) {
			return nil, err
		}
		one.Missing = secret == nil
		return []PullSecret{one}, nil
	}
	found, err := concurrently.Map(ctx, concurrency, wanted, check)
	return slices.Concat(found...), err
}

// readSecret returns nil for a pull Secret that is missing. Many releases share one, so do not edit it.
func readSecret(ctx context.Context, client *kube.Client, namespace, name string) (*corev1.Secret, error) {
	return memo.Get(ctx, "pull Secret "+namespace+"/"+name, func() (*corev1.Secret, error) {
		secret, err := client.Typed.CoreV1().Secrets(namespace).Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading pull Secret %s/%s: %w", namespace, name, err)
		}
		return secret, nil
	})
}

// servedNamespaces lists where zarf keeps pull Secrets: each namespace that a release names outright,
// and a release's own if zarf made it. Credentials are not spread to a namespace that a package merely borrows.
func (c *Checker) servedNamespaces(ctx context.Context, releases []*kube.Release) ([]string, error) {
	named := map[string]bool{}
	for _, release := range releases {
		if _, seen := named[release.Namespace]; !seen {
			named[release.Namespace] = false
		}
		for _, namespace := range release.Namespaces {
			if namespace.GetName() != release.Namespace {
				named[namespace.GetName()] = true
			}
		}
		for _, object := range release.Objects {
			if object.GetNamespace() != "" {
				named[object.GetNamespace()] = true
			}
		}
	}
	namespaces, err := concurrently.Map(ctx, concurrency, slices.Sorted(maps.Keys(named)), c.readNamespace)
	var served []string
	for _, namespace := range namespaces {
		if namespace != nil && namespace.DeletionTimestamp == nil && (named[namespace.Name] || madeByZarf(namespace)) {
			served = append(served, namespace.Name)
		}
	}
	return served, err
}

// readNamespace returns nil for one that is missing.
func (c *Checker) readNamespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	return memo.Get(ctx, "served namespace "+name, func() (*corev1.Namespace, error) {
		namespace, err := c.Client.Typed.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading namespace %s: %w", name, err)
		}
		return namespace, nil
	})
}

func madeByZarf(namespace *corev1.Namespace) bool {
	agent := namespace.Labels[cluster.AgentLabel]
	return namespace.Labels[state.ZarfManagedByLabel] == "zarf" && agent != "ignore" && agent != "skip"
}

// pullSecretChecks tells, for each Secret that the state calls for, whether some data will do.
func pullSecretChecks(
	ctx context.Context, client *kube.Client, zarfState *state.State,
) (map[string]func(map[string][]byte) bool, error) {
	checks := map[string]func(map[string][]byte) bool{}
	if registry := zarfState.RegistryInfo; registry.IsConfigured() {
		// The Secret's other entries depend on whether the registry's Service existed when it was written.
		checks[config.ZarfImagePullSecretName] = func(data map[string][]byte) bool {
			var docker cluster.DockerConfig
			return json.Unmarshal(data[corev1.DockerConfigJsonKey], &docker) == nil &&
				docker.Auths[registry.Address].Auth == base64.StdEncoding.EncodeToString(
					[]byte(registry.PullUsername+":"+registry.PullPassword))
		}
		if registry.ShouldUseMTLS() {
			certificates, err := client.Zarf.GetRegistryClientMTLSCert(ctx)
			if err != nil && !apierrors.IsNotFound(err) {
				return nil, err
			}
			// Without the original there is nothing to copy; an init issues a new one.
			if err == nil {
				checks[state.RegistryClientTLSSecret] = holds(state.RegistryCertSecretData(certificates))
			}
		}
	}
	if git := zarfState.GitServer; git.IsConfigured() {
		checks[config.ZarfGitServerSecretName] = holds(map[string][]byte{
			"username": []byte(git.PullUsername), "password": []byte(git.PullPassword),
		})
	}
	return checks, nil
}

func holds(want map[string][]byte) func(map[string][]byte) bool {
	return func(data map[string][]byte) bool {
		for key, value := range want {
			if !bytes.Equal(data[key], value) {
				return false
			}
		}
		return true
	}
}

// RepairPullSecrets writes the Secrets as zarf would.
func RepairPullSecrets(ctx context.Context, client *kube.Client, zarfState *state.State, secrets []PullSecret) error {
	for _, secret := range secrets {
		if err := repairPullSecret(ctx, client, zarfState, secret); err != nil {
			return fmt.Errorf("writing pull Secret %s/%s (delete it if it is of another type): %w",
				secret.Namespace, secret.Name, err)
		}
	}
	return nil
}

func repairPullSecret(ctx context.Context, client *kube.Client, zarfState *state.State, secret PullSecret) (err error) {
	zarf, registry := client.Zarf, zarfState.RegistryInfo
	if secret.Renewed {
		lender, err := readPullSecret(ctx, client, state.ZarfNamespaceName)
		if err != nil {
			return err
		}
		if renewed := loginIn(lender, registry.Address); renewed != (login{}) {
			registry.PullUsername, registry.PullPassword = renewed.username, renewed.password
		}
	}
	var content *applycorev1.SecretApplyConfiguration
	switch secret.Name {
	case state.RegistryClientTLSSecret:
		certificates, err := zarf.GetRegistryClientMTLSCert(ctx)
		if err != nil {
			return err
		}
		return zarf.ApplyRegistryClientCertSecret(ctx, certificates, secret.Namespace)
	case config.ZarfGitServerSecretName:
		content = zarf.GenerateGitPullCreds(secret.Namespace, secret.Name, zarfState.GitServer)
	default:
		if content, err = zarf.GenerateRegistryPullCreds(ctx, secret.Namespace, secret.Name, registry); err != nil {
			return err
		}
	}
	_, err = zarf.Clientset.CoreV1().Secrets(secret.Namespace).Apply(ctx, content, metav1.ApplyOptions{
		Force: true, FieldManager: fieldManager,
	})
	return err
}
