// Command released checks that nothing that was released has broken. Run it from the root of the repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/released"
)

var errUsage = errors.New(`usage:
  released check FOLDER BINARY...  compare the binaries' modules, roles and playbooks with the baseline in FOLDER
  released renew FOLDER BINARY...  check, unless FOLDER is missing, and then make them the baseline`)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) < 3 {
		return errUsage
	}
	checkout := released.Checkout{Root: ".", Binaries: args[2:]}
	switch args[0] {
	case "check":
		return checkout.Check(ctx, args[1])
	case "renew":
		return checkout.Renew(ctx, args[1])
	default:
		return errUsage
	}
}
