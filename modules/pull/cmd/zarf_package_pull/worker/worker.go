// Package worker runs the program's modules before zarf's command tree is built.
package worker

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/ahead"
	"github.com/zarf-ansible/zarf-ansible/modules/pull"
)

func init() {
	ahead.Main(pull.Modules()...)
}
