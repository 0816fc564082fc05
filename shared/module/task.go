package module

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/shared/internal/workdir"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/progress"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Task is one run of a module: what Ansible asked for, the run's resources, and the common part of its answer.
// Its methods are safe for concurrent use.
type Task struct {
	Common    Common
	CheckMode bool
	WantDiff  bool
	Verbosity int

	// Changed is kept when the module then fails: set it before the first write.
	Changed bool
	Skipped bool
	Msg     string

	// Secrets are masked in everything that the module returns.
	Secrets  *redact.Set
	Progress *progress.Reporter

	mutex    sync.Mutex
	warnings []string
	diffs    []Diff
	work     *workdir.Dir

	clusterMutex   sync.Mutex
	cluster        *api.Config
	kubeconfigFile string
}

// Warn adds a warning, once.
func (t *Task) Warn(format string, args ...any) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if warning := fmt.Sprintf(format, args...); !slices.Contains(t.warnings, warning) {
		t.warnings = append(t.warnings, warning)
	}
}

// Warnings returns the warnings so far, not yet masked.
func (t *Task) Warnings() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Clone(t.warnings)
}

// AddDiff adds to the diff, which is returned only when Ansible asked for one.
func (t *Task) AddDiff(diffs ...Diff) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.diffs = append(t.diffs, diffs...)
}

// TempDir makes a new folder that only this user can read, and that goes when the run ends.
func (t *Task) TempDir(label string) (string, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.work == nil {
		work, err := workdir.Create(t.tempRoot())
		if err != nil {
			return "", fmt.Errorf("cannot make a temporary folder: %w; set tmpdir to a writable folder with free space", err)
		}
		t.work = work
	}
	return os.MkdirTemp(t.work.Path, label+"-")
}

func (t *Task) tempRoot() string {
	return cmp.Or(t.Common.Tmpdir, os.TempDir())
}

// Close removes the task's temporary folders.
func (t *Task) Close() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.work == nil {
		return nil
	}
	work := t.work
	t.work = nil
	return work.Remove()
}

// RESTConfig returns the connection to the task's cluster. The error wraps kubeconfig.ErrNotFound if it has none.
func (t *Task) RESTConfig() (*rest.Config, error) {
	t.clusterMutex.Lock()
	defer t.clusterMutex.Unlock()
	if err := t.loadCluster(); err != nil {
		return nil, err
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*t.cluster, "", &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig cannot be used: %w", err)
	}
	return config, nil
}

// Kubeconfig writes the task's kubeconfig to one private file and exports it as KUBECONFIG,
// so that zarf, Helm and package actions cannot end up on different clusters.
func (t *Task) Kubeconfig() (string, error) {
	t.clusterMutex.Lock()
	defer t.clusterMutex.Unlock()
	if err := t.loadCluster(); err != nil || t.kubeconfigFile != "" {
		return t.kubeconfigFile, err
	}
	folder, err := t.TempDir("kube")
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, "config")
	if err := clientcmd.WriteToFile(*t.cluster, path); err != nil {
		return "", err
	}
	if err := os.Setenv("KUBECACHEDIR", filepath.Join(folder, "cache")); err != nil {
		return "", err
	}
	t.kubeconfigFile = path
	return path, os.Setenv("KUBECONFIG", path)
}

// loadCluster does not remember a failure: a package can create the cluster, and its kubeconfig, mid-run.
func (t *Task) loadCluster() error {
	if t.cluster != nil {
		return nil
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "HELM_KUBE") {
			t.Warn("%s is set and has no effect; use the kubeconfig and context parameters", name)
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	cluster, err := kubeconfig.Load(t.Common.Kubeconfig, t.Common.Context)
	if err != nil {
		return err
	}
	t.Secrets.Add(kubeconfig.Secrets(cluster)...)
	t.cluster = cluster
	return nil
}
