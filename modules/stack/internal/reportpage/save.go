package reportpage

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
)

// Files are the paths of a report.
type Files struct{ JSON, HTML string }

// In names a report's files in a folder.
func In(folder, name string) Files {
	return Files{JSON: filepath.Join(folder, name+".json"), HTML: filepath.Join(folder, name+".html")}
}

// Save makes the folder, and writes the report and its page for their owner alone.
func (f Files) Save(ctx context.Context, report any, page Page) error {
	return f.Update(ctx, func() (any, Page, error) { return report, page, nil })
}

// Update is Save for a report that builds on the last one. No other run replaces the files between the call of
// build and the end, and neither is replaced until both are on disk.
func (f Files) Update(ctx context.Context, build func() (report any, page Page, err error)) error {
	if err := os.MkdirAll(filepath.Dir(f.JSON), 0o700); err != nil {
		return err
	}
	dataDraft, err := atomicfile.Lock(ctx, f.JSON, 0o600)
	if err != nil {
		return err
	}
	defer dataDraft.Close()
	report, page, err := build()
	if err != nil {
		return err
	}
	data, dataErr := json.MarshalIndent(report, "", "  ")
	text, pageErr := page.Render()
	if err := errors.Join(dataErr, pageErr); err != nil {
		return err
	}
	_, err = dataDraft.Write(append(data, '\n'))
	if err := errors.Join(err, dataDraft.Chmod(0o600), dataDraft.Sync()); err != nil {
		return err
	}
	pageDraft, err := atomicfile.Stage(ctx, f.HTML, text)
	if err != nil {
		return err
	}
	defer pageDraft.Close()
	if err := pageDraft.Commit(); err != nil {
		return err
	}
	return dataDraft.Commit()
}
