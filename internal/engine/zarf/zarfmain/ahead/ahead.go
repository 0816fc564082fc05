// Package ahead runs a module before zarf's command tree is built, which is half of a program's start-up.
//
// zarf builds the tree as its package initialises, and only a process that is zarf needs it. Go takes next the first
// package by name whose imports are done, so one of ours that does not import the tree comes before it.
// Like package entry, this one is only for a program.
package ahead

import (
	"os"
	"path/filepath"

	"github.com/zarf-dev/zarf/src/config"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/internal/early"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Main is entry.Main for the init function of a package that does not import zarfmain.
// It returns only in a process that was started as zarf.
func Main(modules ...module.Module) {
	if filepath.Base(os.Args[0]) == "zarf" {
		return
	}
	early.Undo()
	// If the tree did come first, it has copied ambient settings into these, which zarf's library reads too.
	config.CLIArch = ""
	config.CommonOptions.CachePath = config.ZarfDefaultCachePath
	config.CommonOptions.TempDirectory = ""
	// The goroutine that initialises is tied to one thread, which makes each of its waits slow.
	go entry.Main(modules...)
	select {}
}
