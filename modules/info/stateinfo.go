package info

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

var stateInfoSpec = module.Spec{
	Name:  "zarf_state_info",
	Short: "Read zarf's state, without its credentials unless asked",
	Description: `Reads the zarf-state Secret: the registry, git server and agent that init set up.
It changes nothing and runs in check mode. On a cluster with no init it returns an empty state.`,
	Examples: `
- name: Find the registry
  airgap.zarf.zarf_state_info:
  register: zarf

- name: Read the registry's passwords too
  airgap.zarf.zarf_state_info:
    include_credentials: true
  register: zarf
  no_log: true
`,
}

type stateInfoParams struct {
	Namespace          string `param:"namespace" default:"zarf" doc:"The namespace of the zarf-state Secret."`
	IncludeCredentials bool   `param:"include_credentials" default:"false" doc:"Return passwords, tokens and private keys too. Set no_log on such a task."`
}

type stateInfoResult struct {
	Initialized bool           `json:"initialized" doc:"Whether the cluster has zarf's state."`
	State       map[string]any `json:"state" result:"verbatim" doc:"The state, with zarf's own camelCase keys."`
	Redacted    []string       `json:"redacted" doc:"The dotted paths of the keys that were withheld, sorted."`
}

func stateInfo(ctx context.Context, task *module.Task, p *stateInfoParams, result *stateInfoResult) error {
	cluster, err := observe.Connect(task)
	if err != nil {
		return err
	}
	name := p.Namespace + "/" + state.ZarfStateSecretName
	secret, err := cluster.Typed.CoreV1().Secrets(p.Namespace).Get(ctx, state.ZarfStateSecretName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		task.Msg = "zarf has not initialised this cluster: there is no Secret " + name
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot read the Secret %s: %w", name, kube.Explain(err))
	}
	// The parser's own error would quote the Secret.
	if result.State, err = params.Object(secret.Data[state.ZarfStateDataKey]); err != nil {
		return fmt.Errorf("the Secret %s holds no JSON object under its key %s; restore it from a backup",
			name, state.ZarfStateDataKey)
	}
	result.Initialized, task.Msg = true, "read zarf's state, with its credentials"
	if !p.IncludeCredentials {
		result.Redacted = withhold("", result.State)
		slices.Sort(result.Redacted)
		task.Msg = "read zarf's state, and withheld " + wording.Count(len(result.Redacted), "credential")
	}
	return nil
}

// withhold deletes the credentials at any depth, and returns their paths.
// It goes by name, so that it also covers the fields that a newer zarf adds.
func withhold(path string, value any) (paths []string) {
	switch typed := value.(type) {
	case map[string]any:
		for key, item := range typed {
			inner := strings.TrimPrefix(path+"."+key, ".")
			if redact.IsSecretEntry(path, typed, key) {
				delete(typed, key)
				paths = append(paths, inner)
			} else {
				paths = append(paths, withhold(inner, item)...)
			}
		}
	case []any:
		for i, item := range typed {
			paths = append(paths, withhold(fmt.Sprintf("%s.%d", path, i), item)...)
		}
	}
	return paths
}
