// Command manual checks the documentation, in the repository and as the collection ships it.
// Run it from the root of the repository, with the names of all the repository's files.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/manual"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string) (err error) {
	repository, err := manual.Read(os.DirFS("."), names)
	if err != nil {
		return err
	}
	contents, err := collection.Gather(ctx, ".", nil)
	if err != nil {
		return err
	}
	staging, err := os.MkdirTemp("", "manual-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()
	folder, err := contents.Install(staging)
	if err != nil {
		return err
	}
	installed, err := manual.Read(os.DirFS(folder), contents.Names())
	if err != nil {
		return err
	}
	if err := manual.CheckRepository(repository, installed); err != nil {
		return err
	}
	if err := manual.CheckInstalled(installed); err != nil {
		return fmt.Errorf("in the installed collection:\n%w", err)
	}
	return nil
}
