// Package credentials keeps a kubeconfig's renewable credentials working in a task, in its children, and after it.
//
// An issuer may accept each refresh token only once, so all of them must renew from one place that outlasts the run.
package credentials

import (
	"maps"
	"path/filepath"
	"slices"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Kubeconfig is a task's loaded kubeconfig.
type Kubeconfig struct {
	config *api.Config
	env    environ.Env
	// logins holds the users that have the OIDC provider, by name.
	logins map[string]*login
}

// For reads and writes no file. Each token that it learns later joins secrets.
func For(config *api.Config, env environ.Env, secrets *redact.Set) *Kubeconfig {
	k := &Kubeconfig{config: config, env: env, logins: map[string]*login{}}
	for name, user := range config.AuthInfos {
		if user.AuthProvider != nil && user.AuthProvider.Name == "oidc" {
			k.logins[name] = newLogin(name, user, env, secrets)
		}
	}
	return k
}

// RESTConfig returns the connection for this process.
func (k *Kubeconfig) RESTConfig() (*rest.Config, error) {
	config, err := clientcmd.NewNonInteractiveClientConfig(*k.config, "", &clientcmd.ConfigOverrides{}, nil).
		ClientConfig()
	if err != nil {
		return nil, err
	}
	if config.ExecProvider != nil {
		config.ExecProvider = withHome(config.ExecProvider, k.env)
	}
	// client-go's own provider reads the refresh token once, and shares it among all users of an issuer in the process.
	if current := k.logins[k.config.Contexts[k.config.CurrentContext].AuthInfo]; current != nil &&
		config.AuthProvider != nil {
		config.AuthProvider = nil
		config.Wrap(current.wrap)
	}
	return config, nil
}

// WriteForChildren writes a kubeconfig, and what its users need, to a private folder. It returns the path.
func (k *Kubeconfig) WriteForChildren(folder string) (path string, err error) {
	config := k.config.DeepCopy()
	for name, user := range config.AuthInfos {
		if user.Exec != nil {
			user.Exec = asInTheTask(user.Exec, k.env)
		} else if oidc := k.logins[name]; oidc != nil {
			if user.Exec, err = oidc.asPlugin(folder); err != nil {
				return "", err
			}
			user.AuthProvider = nil
		}
	}
	path = filepath.Join(folder, "config")
	return path, clientcmd.WriteToFile(*config, path)
}

// WriteAsGiven writes the kubeconfig with its users unchanged, for a child that only shows it.
func (k *Kubeconfig) WriteAsGiven(folder string) (path string, err error) {
	path = filepath.Join(folder, "config")
	return path, clientcmd.WriteToFile(*k.config, path)
}

// Finish learns the tokens that children have fetched, and returns a warning for each login that
// the kubeconfig has lost.
func (k *Kubeconfig) Finish() (warnings []string) {
	for _, name := range slices.Sorted(maps.Keys(k.logins)) {
		if k.logins[name].outgrewKubeconfig() {
			warnings = append(warnings, "the OIDC issuer has replaced the refresh token of the user "+
				name+", and the kubeconfig is not a file that "+
				"the task can write. Tasks on this host keep working; anywhere else, "+
				"log in again. To avoid that, give kubeconfig as a writable file")
		}
	}
	return warnings
}
