// Package worker runs the program's modules before zarf's command tree is built.
package worker

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/ahead"
	zarfinit "github.com/zarf-ansible/zarf-ansible/modules/init"
)

func init() {
	ahead.Main(zarfinit.Modules()...)
}
