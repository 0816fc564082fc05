package module

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync"

	"k8s.io/client-go/rest"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/credentials"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/workdir"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/progress"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/runlog"
)

// Task is one run of a module: what Ansible asked for, the run's resources, and the common part of its answer.
// Its methods are safe for concurrent use.
type Task struct {
	Common Common
	// Env is the task's directory and variables, which are not the process's.
	// Relative paths and children start from it.
	Env       environ.Env
	CheckMode bool
	WantDiff  bool
	Verbosity int
	Given     Given

	// Changed is kept when the module then fails: set it before the first write.
	Changed bool
	Skipped bool
	Msg     string

	// Secrets are masked in everything that the module returns.
	Secrets  *redact.Set
	Progress *progress.Reporter
	// Log is nil in check mode, and without a log_file.
	Log *runlog.Log

	mutex    sync.Mutex
	warnings []string
	diffs    []Diff
	work     *workdir.Dir

	onTempRoot func(folder string)
	// parent is set for a subtask.
	parent *Task
	label  string

	clusterMutex   sync.Mutex
	cluster        *credentials.Kubeconfig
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
			return "", fmt.Errorf("cannot make a temporary folder: %w; set tmpdir to a writable folder with free space",
				err)
		}
		t.work = work
	}
	return os.MkdirTemp(t.work.Path, label+"-")
}

// SetTmpdir chooses where temporary folders go, and removes what killed runs left there. Call it before TempDir.
func (t *Task) SetTmpdir(folder string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.Common.Tmpdir = folder
	if t.onTempRoot != nil {
		t.onTempRoot(t.tempRoot())
	}
	if t.parent == nil || t.parent.tempRoot() != t.tempRoot() {
		workdir.Sweep(t.tempRoot())
	}
}

func (t *Task) tempRoot() string {
	return t.Env.Abs(cmp.Or(t.Common.Tmpdir, t.Env.Get("TMPDIR"), "/tmp"))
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
	config, err := t.cluster.RESTConfig()
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig cannot be used: %w", err)
	}
	return config, nil
}

// Kubeconfig writes the task's kubeconfig to one private file for its children,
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
	path, err := t.cluster.WriteForChildren(folder)
	if err != nil {
		return "", err
	}
	t.kubeconfigFile = path
	return path, nil
}

// KubeconfigToShow is Kubeconfig for a child that only prints it: its users are as the task gave them.
func (t *Task) KubeconfigToShow() (string, error) {
	t.clusterMutex.Lock()
	defer t.clusterMutex.Unlock()
	if err := t.loadCluster(); err != nil {
		return "", err
	}
	folder, err := t.TempDir("kube")
	if err != nil {
		return "", err
	}
	return t.cluster.WriteAsGiven(folder)
}

// finishLogins comes before the answer, which must not show a token that a child has fetched.
func (t *Task) finishLogins() {
	t.clusterMutex.Lock()
	defer t.clusterMutex.Unlock()
	if t.cluster == nil {
		return
	}
	for _, warning := range t.cluster.Finish() {
		t.Warn("%s", warning)
	}
}

// NamesCluster says that the task chose its cluster, and did not merely inherit the host's kubeconfig.
func (t *Task) NamesCluster() bool {
	return t.Common.Kubeconfig.IsSet() || t.Common.Context != "" || len(t.Env.Names("K8S_AUTH_")) > 0
}

// loadCluster does not remember a failure: a package can create the cluster, and its kubeconfig, mid-run.
func (t *Task) loadCluster() error {
	if t.cluster != nil {
		return nil
	}
	for _, name := range t.Env.Names(helmClusterPrefix) {
		t.Warn("%s is set and has no effect; use the kubeconfig and context parameters", name)
	}
	cluster, err := kubeconfig.Load(t.Common.Kubeconfig.In(t.Env), t.Common.Context)
	if err != nil {
		return err
	}
	t.Secrets.Add(kubeconfig.Secrets(cluster)...)
	t.cluster = credentials.For(cluster, t.Env, t.Secrets)
	return nil
}
