package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// maxHoldings is past what any store writes.
const maxHoldings = 1 << 30

// holdingsFile is holdings_dest. Its path is empty if the task wants none.
type holdingsFile struct {
	path string
	// held is nil unless the file is sound.
	held cargo.Holdings
}

// readHoldings refuses a file that has never been holdings, which the run would otherwise destroy.
func readHoldings(path string) (holdingsFile, error) {
	file := holdingsFile{path: path}
	if path == "" {
		return file, nil
	}
	raw, err := cargo.ReadFile(path, maxHoldings)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if err != nil {
		return file, fmt.Errorf("holdings_dest: %w; set it to the path of a file", err)
	}
	if text, err := textfile.Decode(raw); err == nil {
		raw = text
	}
	file.held, err = cargo.ParseHoldings(raw)
	if errors.Is(err, cargo.ErrNoHoldings) && len(bytes.TrimSpace(raw)) > 0 {
		return file, fmt.Errorf("holdings_dest: %s is there, and is not a store's holdings; "+
			"move it away, or choose another name", path)
	}
	return file, nil
}

func (f holdingsFile) differsFrom(held cargo.Holdings) bool {
	return f.path != "" && (f.held == nil || !maps.Equal(f.held, held))
}

func (f holdingsFile) write(ctx context.Context, held cargo.Holdings) error {
	if err := os.MkdirAll(filepath.Dir(f.path), cargo.FolderMode); err != nil {
		return f.explain(err)
	}
	draft, err := atomicfile.Lock(ctx, f.path, cargo.FileMode)
	if err != nil {
		return f.explain(err)
	}
	_, err = draft.Write(held.Text())
	if err = errors.Join(err, draft.Sync()); err == nil {
		err = draft.Commit()
	}
	return f.explain(errors.Join(err, draft.Close()))
}

func (f holdingsFile) checkWritable() error {
	return f.explain(atomicfile.CheckWritable(filepath.Dir(f.path)))
}

func (f holdingsFile) explain(err error) error {
	return cargo.ExplainWrite(cargo.AsWriteError(err), "holdings_dest", f.path, "Free some space there")
}
