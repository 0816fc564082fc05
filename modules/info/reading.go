package info

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/document"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/textfile"
)

const prerequisitesKey = "prerequisites"

// Reading is the group of parameters with which the modules read packages, as the acting modules do.
type Reading struct {
	source.Options
	zarfcli.Config
}

// resolve applies zarf_config as a deploy of the package would.
func (r *Reading) resolve(task *module.Task, isInit bool) error {
	if r.ZarfConfig == "" {
		return nil
	}
	command := zarfcli.New("package", "deploy")
	if isInit {
		command = zarfcli.New("init")
	}
	return r.Resolve(task, command, &r.Options)
}

// prerequisitesKeyOf finds the document by its key, or else by its file's name. It is empty if there is none.
func prerequisitesKeyOf(documents map[string]string) string {
	if documents[prerequisitesKey] != "" {
		return prerequisitesKey
	}
	for _, key := range slices.Sorted(maps.Keys(documents)) {
		if stem(documents[key]) == prerequisitesKey && isData(documents[key]) {
			return key
		}
	}
	return ""
}

// prerequisitesOf returns a package's document, or nil if it has none, or only prose under that key.
func prerequisitesOf(ctx context.Context, pkg *source.Package) (found *document.Document, prose string, err error) {
	key := prerequisitesKeyOf(pkg.Definition.Documentation)
	if key == "" {
		return nil, "", pkg.CheckAttachments(prerequisitesKey)
	}
	files, err := pkg.Documents(ctx, key)
	if err != nil {
		return nil, "", err
	}
	file := files[0]
	if !isData(file.FileName) && !declaresKind(file) {
		return nil, fmt.Sprintf("%s of the package %s is not a %s document, so it cannot be judged; read it with zarf_package_documentation",
			file.FileName, pkg.Definition.Metadata.Name, document.Kind), nil
	}
	if found, err = document.Parse(file.Content); err != nil {
		return nil, "", fmt.Errorf("%s of the package %s is not a valid %s document: %w", file.FileName, pkg.Ref, document.Kind, err)
	}
	return found, "", nil
}

// declaresKind recognises a document that was saved under another extension, such as .yaml.txt.
func declaresKind(file source.Document) bool {
	text, err := textfile.Decode(file.Content)
	return err == nil && !strings.EqualFold(path.Ext(file.FileName), ".md") && strings.Contains(string(text), document.Kind)
}

func isData(fileName string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(fileName)))
}

func stem(fileName string) string {
	return strings.TrimSuffix(path.Base(fileName), path.Ext(fileName))
}
