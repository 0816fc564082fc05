// Package kubeconfig resolves all the ways in which a task can name its cluster into one kubeconfig.
package kubeconfig

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// ErrNotFound marks the errors for a kubeconfig that does not exist (yet).
var ErrNotFound = errors.New("no kubeconfig found")

// Source is the kubeconfig parameter: a path, or the kubeconfig itself.
type Source struct {
	Path   string
	inline []byte
	env    environ.Env
	// authority is set by SignedBy.
	authority string
}

// In returns the source as a task with that directory and those variables sees it. Otherwise the process's apply.
func (s Source) In(env environ.Env) Source {
	s.env = env
	return s
}

// IsSet says that the task gave the parameter.
func (s Source) IsSet() bool {
	return s.Path != "" || s.inline != nil
}

// ParamType implements params.Unmarshaler.
func (*Source) ParamType() string { return "raw" }

// UnmarshalParam takes a path, a mapping, or the text of a kubeconfig, plain or in base64.
func (s *Source) UnmarshalParam(value any) (err error) {
	switch typed := value.(type) {
	case map[string]any:
		s.inline, err = json.Marshal(typed)
	case string:
		if content := contentOf(typed); content != nil {
			s.inline, err = textfile.Decode(content)
		} else {
			s.Path = typed
		}
	default:
		err = errors.New("must be a path, or a kubeconfig as a mapping")
	}
	return err
}

// contentOf returns nil for a path. Content must never pass for one, since errors quote paths.
func contentOf(text string) []byte {
	decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	trimmed := strings.TrimSpace(text)
	switch {
	case err == nil && bytes.Contains(decoded, []byte("clusters")):
		return decoded
	case strings.Contains(trimmed, "\n"), strings.HasPrefix(trimmed, "{"), strings.Contains(trimmed, "server: "):
		return []byte(text)
	}
	return nil
}

// Paths lists the files that the source stands for, whether or not they exist. It is empty for an inline kubeconfig.
func (s Source) Paths() []string {
	if s.inline != nil {
		return nil
	}
	var paths []string
	for _, path := range filepath.SplitList(s.list()) {
		if path != "" {
			paths = append(paths, filepath.Clean(s.env.Abs(s.env.Expand(path))))
		}
	}
	return paths
}

func (s Source) list() string {
	list := cmp.Or(s.env.Expand(s.Path), s.env.Get("K8S_AUTH_KUBECONFIG"), s.env.Get("KUBECONFIG"))
	if list == "" && s.env.Home() != "" {
		return "~/.kube/config"
	}
	return list
}

// Load returns the kubeconfig with the chosen context as its current one, and with absolute paths.
// The parameter wins over K8S_AUTH_*, which wins over KUBECONFIG, ~/.kube/config and a pod's service account.
func Load(source Source, context string) (*api.Config, error) {
	if source.authority != "" {
		return source.loadSigned(context)
	}
	explicit := source.IsSet()
	config, err := source.read()
	if !explicit {
		config, err = withEnvironment(source.env, config, err, &context)
	}
	if err != nil {
		return nil, err
	}
	if err := chooseContext(config, context); err != nil {
		return nil, err
	}
	if !explicit {
		return config, overrideFromEnvironment(source.env, config)
	}
	return config, nil
}

func (s Source) read() (*api.Config, error) {
	if s.inline != nil {
		return parse(s.inline, "the kubeconfig parameter", s.env.Dir())
	}
	if contentOf(s.list()) != nil {
		return nil, errors.New("KUBECONFIG or K8S_AUTH_KUBECONFIG holds a kubeconfig in place of its path; " +
			"give that in the kubeconfig parameter")
	}
	var merged *api.Config
	for _, path := range s.Paths() {
		text, err := textfile.Read(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the kubeconfig: %w; give one that this user can read, or use become",
				err)
		}
		config, err := parse(text, path, filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		for _, user := range config.AuthInfos {
			user.LocationOfOrigin = path // Renewed tokens go back there.
		}
		if merged != nil { // In a list, the first file to set a name wins.
			maps.Copy(config.Clusters, merged.Clusters)
			maps.Copy(config.AuthInfos, merged.AuthInfos)
			maps.Copy(config.Contexts, merged.Contexts)
			config.CurrentContext = cmp.Or(merged.CurrentContext, config.CurrentContext)
		}
		merged = config
	}
	if merged == nil {
		return nil, fmt.Errorf("%w at %s on this host; "+
			"set the kubeconfig parameter or KUBECONFIG (become changes the home folder)",
			ErrNotFound, cmp.Or(strings.Join(s.Paths(), ", "), "~/.kube/config"))
	}
	return merged, nil
}

func parse(text []byte, name, folder string) (*api.Config, error) {
	if _, err := textfile.Documents(text); errors.Is(err, textfile.ErrLimit) {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s is not valid YAML: %w", name, err)
	}
	if err := textfile.Intact(text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	config, err := clientcmd.Load(text)
	if err != nil {
		// The library's error can quote the text, credentials included.
		return nil, fmt.Errorf("%s is not a kubeconfig: it needs clusters, "+
			"users and contexts lists, with base64 in the -data fields", name)
	}
	return config, clientcmd.ResolvePaths(clientcmd.GetConfigFileReferences(config), folder)
}

func chooseContext(config *api.Config, context string) error {
	names := slices.Sorted(maps.Keys(config.Contexts))
	config.CurrentContext = cmp.Or(context, config.CurrentContext)
	if config.CurrentContext == "" && len(names) == 1 {
		config.CurrentContext = names[0]
	}
	chosen := config.Contexts[config.CurrentContext]
	switch {
	case len(names) == 0:
		return fmt.Errorf("%w: the kubeconfig has no contexts; set the kubeconfig parameter to the cluster's own",
			ErrNotFound)
	case config.CurrentContext == "":
		return fmt.Errorf("the kubeconfig has no current context; set the context parameter to one of: %s",
			strings.Join(names, ", "))
	case chosen == nil:
		return fmt.Errorf("the kubeconfig has no context %q; %s",
			config.CurrentContext, params.Suggest(config.CurrentContext, names))
	case config.Clusters[chosen.Cluster] == nil:
		return fmt.Errorf("context %q names the cluster %q, which the kubeconfig does not define",
			config.CurrentContext, chosen.Cluster)
	}
	return nil
}

// Secrets lists the credentials in a kubeconfig.
func Secrets(config *api.Config) []string {
	var secrets []string
	for _, user := range config.AuthInfos {
		secrets = append(secrets, user.Token, user.Password, string(user.ClientKeyData))
		for i := 0; user.Exec != nil && i < len(user.Exec.Env); i++ {
			if variable := user.Exec.Env[i]; redact.IsSecretName(variable.Name) {
				secrets = append(secrets, variable.Value)
			}
		}
		if user.AuthProvider != nil {
			for key, value := range user.AuthProvider.Config {
				if redact.IsSecretName(key) {
					secrets = append(secrets, value)
				}
			}
		}
	}
	return secrets
}
