package info

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/attachment"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var documentationSpec = module.Spec{
	Name:  "zarf_package_documentation",
	Short: "Read the documents in a package",
	Description: `Returns the files that a package lists under documentation, without unpacking its images. It needs no
cluster. It is changed only when it writes a file under destination, which check mode predicts.

Each document is returned under its key, and also under its file's name without the extension where that differs.`,
	Examples: `
- name: Read the release notes
  airgap.zarf.zarf_package_documentation:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    keys: [changes]
  register: shop

- name: Show them
  ansible.builtin.debug:
    var: shop.documents.changes
`,
}

type documentationParams struct {
	Package     string   `param:"package,required,path,ref" doc:"A package's path, or its oci:// or https:// address."`
	Keys        []string `param:"keys" doc:"The keys of the documents to read. Unset, all."`
	Destination string   `param:"destination,path" doc:"A folder on the host in which to save the files, under <package name>-documentation. A file that differs is overwritten, and one that is current is left alone."`
	Reading
}

type documentationResult struct {
	Directory     string             `json:"directory" doc:"The folder of the saved files, or empty without destination."`
	Documents     map[string]string  `json:"documents" doc:"Each document's text, as UTF-8 with LF line ends."`
	Parsed        map[string]any     `json:"parsed" doc:"The data in each .yaml, .yml and .json document."`
	Files         map[string]string  `json:"files" doc:"Each document's saved path, or its file name without destination."`
	Unparsed      map[string]string  `json:"unparsed" doc:"Why a document could not be read as text, or parsed."`
	Prerequisites *document.Document `json:"prerequisites,omitempty" doc:"The package's PackagePrerequisites document, if it has a valid one."`
}

func documentation(ctx context.Context, task *module.Task, p *documentationParams, result *documentationResult) error {
	if err := p.resolve(task, false); err != nil {
		return err
	}
	pkg, err := source.Open(ctx, task, p.Package, p.Options)
	if err != nil {
		return err
	}
	if err := pkg.CheckAttachments(""); err != nil {
		return err
	}
	for i, key := range p.Keys {
		p.Keys[i] = strings.TrimSpace(key)
	}
	files, err := pkg.Documents(ctx, p.Keys...)
	if err != nil {
		return err
	}
	if p.Destination != "" {
		result.Directory = filepath.Join(p.Destination, filepath.Base(pkg.Definition.Metadata.Name)+"-documentation")
	}
	result.fill(task, files, pkg.Definition.Documentation)
	task.Msg = fmt.Sprintf("read %s of %s", wording.Count(len(files), "document"), pkg.Definition.Metadata.Name)
	if result.Directory == "" {
		return nil
	}
	if err := save(task, result.Directory, files); err != nil {
		return fmt.Errorf("destination: cannot save the documents: %w; choose a folder that the task's user can write",
			err)
	}
	return nil
}

func (r *documentationResult) fill(task *module.Task, files []source.Document, declared map[string]string) {
	r.Documents = map[string]string{}
	r.Files = map[string]string{}
	r.Unparsed = map[string]string{}
	r.Parsed = map[string]any{}
	for _, file := range files {
		text, textErr := textfile.Decode(file.Content)
		var data any
		err := textErr
		switch {
		case err != nil || !attachment.IsData(file.FileName):
		case file.Key == prerequisite.KeyOf(declared):
			if r.Prerequisites, err = document.Parse(text); err == nil {
				data = r.Prerequisites
			} else {
				task.Warn("%s is not a valid %s document: %v", file.FileName, document.Kind, err)
			}
		default:
			data, err = parseData(text)
		}
		keys := []string{file.Key}
		if alias := attachment.Stem(file.FileName); declared[alias] == "" && r.Files[alias] == "" {
			keys = append(keys, alias)
		}
		for _, key := range keys {
			r.Files[key] = filepath.Join(r.Directory, file.FileName)
			if textErr == nil {
				r.Documents[key] = string(text)
			}
			if err != nil {
				r.Unparsed[key] = err.Error()
			} else if attachment.IsData(file.FileName) {
				r.Parsed[key] = data
			}
		}
	}
}

// parseData gives a file of several YAML documents as a list of them.
func parseData(text []byte) (any, error) {
	roots, err := textfile.Documents(text)
	switch {
	case err != nil || len(roots) == 0:
		return nil, err
	case len(roots) == 1:
		return textfile.Plain(roots[0])
	}
	return textfile.Plain(&yaml.Node{Kind: yaml.SequenceNode, Content: roots})
}
