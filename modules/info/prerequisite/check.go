package prerequisite

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const pollInterval = time.Second

// Settings are a task's choices about a check.
type Settings struct {
	// Enforce makes an unmet requirement an error. Otherwise it is a warning.
	Enforce bool
	// Wait is how long controllers, CRDs and storage classes may take to become ready.
	Wait             time.Duration
	CheckPackages    bool
	EngineNamespaces judge.Namespaces
}

// Check judges a document against the task's cluster, as it will be once it has what is supplied.
// It gives the task its warnings, and returns a message that sums up the verdict. A nil document passes.
func Check(
	ctx context.Context, task *module.Task, doc *document.Document, settings Settings, supplied Supplied,
) (verdict judge.Verdict, msg string, err error) {
	if doc == nil {
		return judge.Verdict{}, "", nil
	}
	if verdict, err = await(ctx, task, doc.Requires, settings, supplied); err != nil {
		return verdict, "", err
	}
	name := doc.Metadata.Package
	if len(verdict.Unjudgeable) > 0 {
		task.Warn("%s: %s", name, strings.Join(verdict.Unjudgeable, "; "))
	}
	if len(verdict.Unmet) == 0 {
		return verdict, fmt.Sprintf("%s: %s met, %d skipped",
			name, wording.Count(len(verdict.Checked), "requirement"), len(verdict.Skipped)), nil
	}
	msg = fmt.Sprintf("%s has %s", name, wording.Count(len(verdict.Unmet), "unmet requirement"))
	if settings.Wait > 0 && !verdict.Final {
		msg += " after waiting " + settings.Wait.String()
	}
	msg += ":\n- " + strings.Join(verdict.Unmet, "\n- ")
	if settings.Enforce {
		return verdict, msg, errors.New(msg)
	}
	task.Warn("%s has %s: %s",
		name, wording.Count(len(verdict.Unmet), "unmet requirement"), strings.Join(verdict.Unmet, "; "))
	return verdict, msg, nil
}

// await judges until all is met or the wait is over. It outlasts an API server that is away for a moment.
func await(
	ctx context.Context, task *module.Task, requires document.Requires, settings Settings, supplied Supplied,
) (judge.Verdict, error) {
	options := judge.Options{Namespaces: settings.EngineNamespaces, SkipPackages: !settings.CheckPackages}
	var connectErr error
	connect := sync.OnceValues(func() (cluster observe.Cluster, _ error) {
		cluster, connectErr = observe.Connect(task)
		return cluster, connectErr
	})
	deadline, announced := time.Now().Add(settings.Wait), ""
	for {
		facts, err := observe.Facts(ctx, connect, requires, options)
		if supplied.NewCluster && ctx.Err() == nil &&
			(errors.Is(err, kubeconfig.ErrNotFound) || kube.Unreachable(err)) {
			return judge.Verdict{Skipped: []string{
				"no requirement was judged, as an earlier package has yet to create the cluster",
			}}, nil
		}
		over := !time.Now().Before(deadline)
		if err != nil && (over || connectErr != nil || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err)) {
			return judge.Verdict{}, err
		}
		status := "the cluster does not answer"
		if err == nil {
			verdict := supplied.judge(requires, facts, options)
			if len(verdict.Unmet) == 0 || verdict.Final || over {
				return verdict, nil
			}
			status = verdict.Unmet[0]
		}
		if status != announced {
			announced = status
			task.Progress.Step("waiting: %s", status)
		}
		select {
		case <-ctx.Done():
			return judge.Verdict{}, context.Cause(ctx)
		case <-time.After(min(pollInterval, time.Until(deadline))):
		}
	}
}
