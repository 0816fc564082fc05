// Package prerequisite reads a package's PackagePrerequisites document, checks it against a cluster,
// and gathers what orders a stack.
package prerequisite

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/attachment"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

const usualKey = "prerequisites"

// KeyOf finds the document by its key, or else by its file's name. It is empty if there is none.
func KeyOf(documents map[string]string) string {
	if documents[usualKey] != "" {
		return usualKey
	}
	for _, key := range slices.Sorted(maps.Keys(documents)) {
		if attachment.Stem(documents[key]) == usualKey && attachment.IsData(documents[key]) {
			return key
		}
	}
	return ""
}

// Of returns a package's document, or nil if it has none, or only prose under its key.
func Of(ctx context.Context, pkg *source.Package) (doc *document.Document, prose string, err error) {
	key := KeyOf(pkg.Definition.Documentation)
	if key == "" {
		return nil, "", pkg.CheckAttachments(usualKey)
	}
	files, err := pkg.Documents(ctx, key)
	if err != nil {
		return nil, "", err
	}
	file := files[0]
	if !attachment.IsData(file.FileName) && !declaresKind(file) {
		return nil, fmt.Sprintf("%s of the package %s is not a %s document, "+
			"so it cannot be judged; read it with zarf_package_documentation",
			file.FileName, pkg.Definition.Metadata.Name, document.Kind), nil
	}
	if doc, err = document.Parse(file.Content); err != nil {
		return nil, "", fmt.Errorf("%s of the package %s is not a valid %s document: %w",
			file.FileName, pkg.Ref, document.Kind, err)
	}
	return doc, "", nil
}

// declaresKind recognises a document that was saved under another extension, such as .yaml.txt.
func declaresKind(file source.Document) bool {
	text, err := textfile.Decode(file.Content)
	return err == nil && !strings.EqualFold(path.Ext(file.FileName), ".md") &&
		strings.Contains(string(text), document.Kind)
}
