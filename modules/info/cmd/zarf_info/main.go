// Command zarf_info holds the collection's read-only modules.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/info"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(info.Modules()...)
}
