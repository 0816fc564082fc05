package plan

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// Repeats reports whether the components already had this task's build and inputs at a point, as
// when it only repairs drift.
func Repeats(want *desired.Desired, seen *observed.Snapshot, deploy []string, point *history.Point) bool {
	for _, component := range want.Named(deploy...) {
		for _, key := range seen.ReceiptKeys(component) {
			switch have := point.Receipts[key.Key]; {
			case have == nil:
				if record.Component(point.Record, component.Name) == nil || !want.IsRecordedIn(point.Record) {
					return false
				}
			case comparePackage(want, have) != nil,
				compareInputs(want, component.Name, Inputs(want, seen, component, key),
					placeholders.StateInputs(seen.NextState()), have) != nil:
				return false
			}
		}
	}
	return true
}
