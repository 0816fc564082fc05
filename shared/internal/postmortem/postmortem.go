// Package postmortem answers for a worker that has crashed.
//
// It is apart from package supervise, so that only after a crash does a supervisor initialise what masking imports, and
// the hundreds of packages that come before those. It still comes before the large libraries: keep its imports few.
package postmortem

import (
	"encoding/json"

	"github.com/zarf-ansible/zarf-ansible/shared/internal/supervise"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/workdir"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func init() {
	crash := supervise.Crashed
	if crash == nil {
		return
	}
	if crash.TempRoot != "" {
		workdir.Sweep(crash.TempRoot)
	}
	var secrets redact.Set
	secrets.Add(crash.Secrets...)
	// Whether anything changed is not known, and "changed" is the safe claim.
	output, _ := json.Marshal(map[string]any{
		"changed": crash.TempRoot != "", "failed": true, "msg": secrets.Mask(crash.Err.Error()),
	})
	supervise.Answer(append(output, '\n'))
}
