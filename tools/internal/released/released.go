// Package released compares a checkout with a baseline of what was released.
// The baseline is text, and needs no history.
package released

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	ansibleFile = "ansible.yml"
	header      = "Written by make renew-released. Edit it only to record a deliberate break."
)

// Checkout is a repository, and the programs of all its modules.
type Checkout struct {
	Root     string
	Binaries []string
}

// Check fails, with a line for each, if something in the baseline no longer works as it did.
func (c Checkout) Check(ctx context.Context, folder string) error {
	path := filepath.Join(folder, ansibleFile)
	names, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%w\nRestore the baseline from git, or write one with make renew-released", err)
	}
	breaks, err := c.ansibleBreaks(ctx, names)
	if err != nil {
		return err
	}
	if len(breaks) > 0 {
		return fmt.Errorf("these changes break what was released:\n  %s\n"+
			"Keep each as it was. If one is deliberate, "+
			"edit its line in %s and give the upgrade step in the changelog. "+
			"See docs/contributing/releasing.md", strings.Join(breaks, "\n  "), path)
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
	names, err := c.ansibleBaseline(ctx)
	if err != nil {
		return err
	}
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, ansibleFile), names, 0o644),
		// A baseline that does not read back as it was written must show now, and not at the next change.
		c.Check(ctx, folder),
	)
}
