// Package released compares a checkout with a baseline of what was released. The baseline is text, and needs no history.
package released

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	goFile      = "go.txt"
	ansibleFile = "ansible.yml"
	header      = "Written by make renew-released. Do not edit."
)

// Checkout is a repository, and the programs of all its modules.
type Checkout struct {
	Root     string
	Binaries []string
}

// Check fails, with a line for each, if something in the baseline no longer works as it did.
func (c Checkout) Check(ctx context.Context, folder string) error {
	declarations, goErr := os.ReadFile(filepath.Join(folder, goFile))
	names, ansibleErr := os.ReadFile(filepath.Join(folder, ansibleFile))
	if err := errors.Join(goErr, ansibleErr); err != nil {
		return fmt.Errorf("%w\nRestore the baseline from git, or write one with make renew-released", err)
	}
	inGo, goErr := c.goBreaks(ctx, declarations)
	inAnsible, ansibleErr := c.ansibleBreaks(ctx, names)
	if err := errors.Join(goErr, ansibleErr); err != nil {
		return err
	}
	if breaks := slices.Concat(inGo, inAnsible); len(breaks) > 0 {
		slices.Sort(breaks)
		return fmt.Errorf("these changes break what was released:\n  %s\nKeep each as it was; a Go name can stay as a forwarder marked Deprecated. See docs/contributing/releasing.md",
			strings.Join(breaks, "\n  "))
	}
	return nil
}

// Renew makes the checkout the baseline. It refuses one that breaks the baseline that is there.
func (c Checkout) Renew(ctx context.Context, folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		if err := c.Check(ctx, folder); err != nil {
			return err
		}
	}
	declarations, goErr := c.goBaseline(ctx)
	names, ansibleErr := c.ansibleBaseline(ctx)
	if err := errors.Join(goErr, ansibleErr); err != nil {
		return err
	}
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, goFile), declarations, 0o644),
		os.WriteFile(filepath.Join(folder, ansibleFile), names, 0o644),
		// Declarations that do not read back as they were must show now, and not at the next change.
		c.Check(ctx, folder),
	)
}
