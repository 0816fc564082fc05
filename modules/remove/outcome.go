package remove

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
)

// timedOut names the objects that Helm was still waiting for.
func timedOut(ctx context.Context, client *kube.Client, timeout time.Duration, deletions []removing.Deletion) error {
	const shown = 10
	var waiting []string
	for _, planned := range deletions {
		// What cannot be read is simply not named.
		if live, _ := removing.Survivor(ctx, client, planned); live != nil &&
			live.GetDeletionTimestamp() != nil && len(waiting) < shown {
			waiting = append(waiting,
				fmt.Sprintf("\n- %s is still being deleted, with the finalizers %v", planned.Ref, live.GetFinalizers()))
		}
	}
	return fmt.Errorf("its removal took longer than the timeout of %s, "+
		"and was stopped; raise timeout, or see to what holds it up%s",
		timeout, strings.Join(waiting, ""))
}
