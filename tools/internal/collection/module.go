// Package collection knows the layout of the Ansible collection, and assembles and packs it.
package collection

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	// Source is the collection's folder in the repository.
	Source = "collection"
	// ModulesFolder holds an Entry for each module, within the collection.
	ModulesFolder = "meta/modules"
	// Multicall is the program that holds every module.
	Multicall = "zarf_multicall"
)

// Entry is what the action plugin and the playbook that installs binaries know of a module.
type Entry struct {
	// Program is the name of the module's binary.
	Program string `json:"program"`
	// Source is the folder of the program's Go module in the repository.
	Source   string   `json:"source"`
	ReadOnly bool     `json:"read_only"`
	Options  []string `json:"options"`
}

// Entries reads the collection's modules, by name, from the repository at root.
func Entries(root string) (map[string]Entry, error) {
	folder := filepath.Join(root, Source, ModulesFolder)
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("%w; run this from the root of the repository", err)
	}
	entries := map[string]Entry{}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		var entry Entry
		if err := json.Unmarshal(text, &entry); err != nil {
			return nil, fmt.Errorf("%s: %w; delete it and run make generate", filepath.Join(folder, file.Name()), err)
		}
		entries[strings.TrimSuffix(file.Name(), ".json")] = entry
	}
	return entries, nil
}

// Describe asks a binary for its modules.
func Describe(ctx context.Context, binary string) (module.Catalog, error) {
	var catalog module.Catalog
	path, err := filepath.Abs(binary)
	if err != nil {
		return catalog, err
	}
	output, err := exec.CommandContext(ctx, path, "--describe").Output()
	if err != nil {
		return catalog, fmt.Errorf("%s --describe: %w", binary, err)
	}
	if json.Unmarshal(output, &catalog) != nil || catalog.Protocol == 0 {
		return catalog, fmt.Errorf("%s --describe printed no modules, but: %.500s", binary, output)
	}
	return catalog, nil
}

// JSON formats a value as the collection's JSON files hold it.
func JSON(value any) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return append(text, '\n'), err
}
