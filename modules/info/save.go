package info

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// save leaves alone the files that are already right, and follows no link out of the folder.
func save(task *module.Task, folder string, files []source.Document) error {
	outdated, err := outdatedIn(folder, files)
	if err != nil || len(outdated) == 0 {
		return err
	}
	if task.CheckMode {
		task.Changed = true
		task.Msg += fmt.Sprintf(", and would save %d", len(outdated))
		return nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	task.Changed = true
	for _, file := range outdated {
		if err := root.WriteFile(file.FileName, file.Content, 0o644); err != nil {
			return err
		}
	}
	task.Msg += fmt.Sprintf(", and saved %d", len(outdated))
	return nil
}

// outdatedIn lists the files that are missing or differ. It fails if one of them could not be written.
func outdatedIn(folder string, files []source.Document) (outdated []source.Document, err error) {
	root, err := os.OpenRoot(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return files, atomicfile.CheckWritable(folder)
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, file := range files {
		present, err := root.ReadFile(file.FileName)
		if err == nil && bytes.Equal(present, file.Content) {
			continue
		}
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			err = atomicfile.CheckWritable(filepath.Join(folder, file.FileName))
		}
		if err != nil {
			return nil, err
		}
		outdated = append(outdated, file)
	}
	return outdated, nil
}
