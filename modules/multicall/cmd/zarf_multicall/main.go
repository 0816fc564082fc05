// Command zarf_multicall is every module of airgap.zarf, chosen by the name that it is started under.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/multicall"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(multicall.Modules()...)
}
