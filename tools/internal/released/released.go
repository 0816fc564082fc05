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
	baseline, err := readBaseline(folder)
	if err != nil {
		return err
	}
	now, err := c.contract(ctx)
	if err != nil {
		return err
	}
	breaks := baseline.brokenBy(now)
	if len(breaks) > 0 {
		return fmt.Errorf("these changes break what was released:\n  %s\n"+
			"Keep each as it was. If one is deliberate, "+
			"edit its line in %s and give the upgrade step in the changelog. "+
			"See docs/contributing/releasing.md", strings.Join(breaks, "\n  "), filepath.Join(folder, ansibleFile))
	}
	return nil
}

// Renew makes the checkout the baseline, in which each new name has the collection's version.
// It refuses a checkout that breaks the baseline that is there.
func (c Checkout) Renew(ctx context.Context, folder string) error {
	added := Added{}
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		if err := c.Check(ctx, folder); err != nil {
			return err
		}
		added, err = ReadAdded(folder)
		if err != nil {
			return err
		}
	}
	names, err := c.ansibleBaseline(ctx, added)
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
