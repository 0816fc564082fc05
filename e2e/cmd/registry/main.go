// Command registry is the distribution project's registry, with only the drivers that zarf's chart configures.
package main

import (
	"log"
	"os"

	"github.com/distribution/distribution/v3/registry"
	_ "github.com/distribution/distribution/v3/registry/storage/driver/filesystem"
)

func main() {
	if err := rememberLogins(); err != nil {
		log.Fatal(err)
	}
	if err := registry.RootCmd.Execute(); err != nil {
		os.Exit(1) // Execute has printed it.
	}
}
