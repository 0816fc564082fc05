package drift

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// login is a registry's. The zero value stands for none.
type login struct{ username, password string }

func pullLogin(registry state.RegistryInfo) login {
	return login{registry.PullUsername, registry.PullPassword}
}

// loginIn finds the entry that the kubelet would try first for the registry: the longest that matches.
func loginIn(secret *corev1.Secret, address string) login {
	var docker struct {
		Auths map[string]struct{ Auth, Username, Password string }
	}
	if secret == nil || json.Unmarshal(secret.Data[corev1.DockerConfigJsonKey], &docker) != nil {
		return login{}
	}
	found, longest := login{}, 0
	host, project, _ := strings.Cut(address, "/")
	for _, key := range slices.Sorted(maps.Keys(docker.Auths)) {
		name := strings.TrimPrefix(strings.TrimPrefix(key, "https://"), "http://")
		pattern, prefix, _ := strings.Cut(name+"/", "/")
		prefix = strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(prefix, "v1/"), "v2/"), "/")
		// A star stands for one part of a name, as it does for one part of a path.
		matches, _ := path.Match(strings.ReplaceAll(pattern, ".", "/"), strings.ReplaceAll(host, ".", "/"))
		if !matches && pattern != host || !strings.HasPrefix(project, prefix) || len(pattern+prefix) <= longest {
			continue
		}
		entry := docker.Auths[key]
		found = login{entry.Username, entry.Password}
		longest = len(pattern + prefix)
		if entry.Auth != "" {
			decoded, _ := base64.StdEncoding.DecodeString(entry.Auth)
			found.username, found.password, _ = strings.Cut(string(decoded), ":")
		}
	}
	return found
}

// readPullSecret returns nil for a namespace that has none.
func readPullSecret(ctx context.Context, client *kube.Client, namespace string) (*corev1.Secret, error) {
	return readSecret(ctx, client, namespace, config.ZarfImagePullSecretName)
}

// PullLogins asks an external registry which logins work. Where tokens are short-lived, as in ECR, something else
// renews them in the pull Secrets, and the one in zarf's state is the stale one.
//
// It asks nothing while the Secrets agree with the state, and asks about each login once.
// It is safe for concurrent use.
type PullLogins struct {
	Task    *module.Task
	Client  *kube.Client
	Options source.Options
	// Image is one that the task's pods pull, as the package names it. It may be empty.
	Image string

	mutex   sync.Mutex
	answers map[login]answer
}

type answer struct {
	access artifact.Access
	err    error
}

func (l *PullLogins) judges(zarfState *state.State) bool {
	return l != nil && l.Client != nil && zarfState != nil &&
		zarfState.RegistryInfo.IsConfigured() && !zarfState.RegistryInfo.IsInternal()
}

func (l *PullLogins) loginIn(secret *corev1.Secret, registry state.RegistryInfo) login {
	found := loginIn(secret, registry.Address)
	if found.password != "" {
		l.Task.Secrets.Add(found.password, base64.StdEncoding.EncodeToString([]byte(found.username+":"+found.password)))
	}
	return found
}

func (l *PullLogins) try(ctx context.Context, registry state.RegistryInfo, tried login) answer {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	known, asked := l.answers[tried]
	if !asked {
		checker := artifact.NewChecker(l.Task, artifact.Target{
			Cluster: l.Client.Zarf, Registry: registry, Options: l.Options,
		})
		defer checker.Close()
		known.access, known.err = checker.TryLogin(ctx, tried.username, tried.password, l.Image)
		if l.answers == nil {
			l.answers = map[login]answer{}
		}
		l.answers[tried] = known
	}
	return known
}

// beats reports whether the registry is known to give a challenger more than a holder.
func (l *PullLogins) beats(ctx context.Context, registry state.RegistryInfo, challenger, holder login) bool {
	if challenger == holder || challenger == (login{}) {
		return false
	}
	held := l.try(ctx, registry, holder)
	if held.err != nil || held.access == artifact.AccessPull {
		return false
	}
	offered := l.try(ctx, registry, challenger)
	return offered.err == nil && offered.access > held.access
}

// orRenewed returns a login of zarf's state, unless that of the pull Secret in zarf's own namespace does better.
// No other namespace lends its login, which may be a tenant's own.
func (l *PullLogins) orRenewed(ctx context.Context, registry state.RegistryInfo, stored login) (login, error) {
	secret, err := readPullSecret(ctx, l.Client, state.ZarfNamespaceName)
	if renewed := l.loginIn(secret, registry); renewed != pullLogin(registry) &&
		l.beats(ctx, registry, renewed, stored) {
		return renewed, nil
	}
	return stored, err
}

// replacement returns the login that a pull Secret, which may be nil, should get.
// It returns none if the Secret should stay.
func (l *PullLogins) replacement(
	ctx context.Context, registry state.RegistryInfo, secret *corev1.Secret,
) (login, error) {
	own := l.loginIn(secret, registry)
	best, err := l.orRenewed(ctx, registry, pullLogin(registry))
	if err != nil || own == (login{}) || l.beats(ctx, registry, best, own) {
		return best, err
	}
	if own == best {
		return login{}, nil
	}
	switch known := l.try(ctx, registry, own); {
	case ctx.Err() != nil:
		return login{}, ctx.Err()
	case known.err != nil:
		l.Task.Warn("pull Secret %s/%s has another login than zarf's state, "+
			"and stays as it is, because the registry could not say whether it works (%v). "+
			"If it is wrong, delete it and run its package's task", secret.Namespace, secret.Name, known.err)
	case known.access == artifact.AccessRefused:
		l.Task.Warn("pull Secret %s/%s has a login that the registry %s refuses, "+
			"as it does the one in zarf's state; give a new one to zarf_update_creds",
			secret.Namespace, secret.Name, registry.Address)
	}
	return login{}, nil
}

// check finds whether a namespace's Secret for the registry needs repair.
func (l *PullLogins) check(ctx context.Context, registry state.RegistryInfo, namespace string) ([]PullSecret, error) {
	secret, err := readPullSecret(ctx, l.Client, namespace)
	if err != nil {
		return nil, err
	}
	next, err := l.replacement(ctx, registry, secret)
	if err != nil || (secret != nil && next == login{}) {
		return nil, err
	}
	return []PullSecret{
		{
			Namespace: namespace, Name: config.ZarfImagePullSecretName,
			Missing: secret == nil, Renewed: next != pullLogin(registry),
		},
	}, nil
}

// ForReading returns zarf's state, or a copy with the renewed pull login in place of a push login that no longer works.
// Push nothing with it.
func (l *PullLogins) ForReading(ctx context.Context, zarfState *state.State) (*state.State, error) {
	if !l.judges(zarfState) {
		return zarfState, nil
	}
	reader, registry := *zarfState, zarfState.RegistryInfo
	working, err := l.orRenewed(ctx, registry, login{registry.PushUsername, registry.PushPassword})
	reader.RegistryInfo.PushUsername, reader.RegistryInfo.PushPassword = working.username, working.password
	return &reader, err
}
