// Package k3s finds the cluster that an init package's k3s component makes, so that a task acts on no other.
//
// That cluster is known by its certificate authority, which k3s keeps in its data folder and removal deletes.
// The kubeconfig is no proof: it may be another cluster's, and it stays behind after a removal.
package k3s

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Component is the name by which zarf knows it.
const Component = "k3s"

// Server is where one k3s service writes its kubeconfig and its certificate authority.
type Server struct {
	Kubeconfig, Authority string
}

// unitIndex finds the systemd unit among a component's files, or returns -1.
func unitIndex(component v1alpha1.ZarfComponent) int {
	if component.Name != Component {
		return -1
	}
	return slices.IndexFunc(component.Files, func(file v1alpha1.ZarfFile) bool {
		return strings.HasSuffix(file.Target, ".service")
	})
}

// Is reports whether a component installs k3s as a service, as zarf's own does.
func Is(component v1alpha1.ZarfComponent) bool { return unitIndex(component) >= 0 }

// Installed reads the component's unit on this host. With none there, it returns k3s's defaults.
func Installed(env environ.Env, component v1alpha1.ZarfComponent) (Server, error) {
	path := env.Abs(env.Expand(component.Files[unitIndex(component)].Target))
	unit, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Server{}, fmt.Errorf("cannot read the k3s service: %w; use become", err)
	}
	return parseUnit(path, string(unit))
}

// Exists reports whether k3s has made its cluster, running or not.
func (s Server) Exists() bool {
	_, err := os.Stat(s.Authority)
	return !errors.Is(err, fs.ErrNotExist)
}

// Is reports whether a kubeconfig's cluster is this one.
func (s Server) Is(cluster *api.Cluster) bool {
	authority, err := os.ReadFile(s.Authority)
	return err == nil && kubeconfig.Trusts(cluster, authority)
}

// Direct has a task act on this cluster, from when it exists. Call it before the task first asks for its cluster.
// It returns the context of another cluster that the task would have used, if there is one.
func (s Server) Direct(task *module.Task) (other string) {
	common := &task.Common
	if own, err := kubeconfig.Load(common.Kubeconfig, common.Context); err == nil {
		if s.Is(own.Clusters[own.Contexts[own.CurrentContext].Cluster]) {
			return ""
		}
		// What k3s is about to replace, or has left behind, needs no mention.
		if s.Exists() || !slices.Equal(common.Kubeconfig.Paths(), []string{s.Kubeconfig}) {
			other = own.CurrentContext
		}
	}
	common.Kubeconfig = kubeconfig.Source{Path: s.Kubeconfig}.In(task.Env).SignedBy(s.Authority)
	common.Context = ""
	if found, err := kubeconfig.Load(common.Kubeconfig, ""); err == nil {
		common.Context = found.CurrentContext
	}
	return other
}

// Instead is the warning for the other context that Direct returned.
func (s Server) Instead(other string) string {
	return fmt.Sprintf(
		"this task selects k3s, so it acts on this host's k3s, and not on the cluster of the context %q. "+
			"To reach k3s in this and later tasks, set kubeconfig to %s", other, s.Kubeconfig)
}
