package document

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

const currentShape = `belongs to an older shape of the format. Name the engine by its section, ` +
	`and put controllers and crds beside it:
    requires:
      %s:
        version: %q
      controllers:
        - name: %s
      crds:
        - %s`

// explainUnknown says what to write in place of a key that the format lacks.
func explainUnknown(path, name string, value *yaml.Node, keys []key) string {
	switch {
	case path == "requires" && name == "gitops":
		return showShape(member(value, "engine"), member(value, "version"))
	case (path == "requires.fluxcd" || path == "requires.argocd") && (name == "controllers" || name == "crds"):
		return showShape(path, "")
	}
	names := make([]string, len(keys))
	for i, known := range keys {
		names[i] = known.name
	}
	return "is not a key here; " + params.Suggest(name, names)
}

func showShape(engine, version string) string {
	if version == "" {
		version = ">=2.0.0"
	}
	if strings.Contains(strings.ToLower(engine), "argo") {
		return fmt.Sprintf(currentShape, "argocd", version, "argocd-server", "applications.argoproj.io")
	}
	return fmt.Sprintf(currentShape, "fluxcd", version, "source-controller", "gitrepositories.source.toolkit.fluxcd.io")
}

func member(mapping *yaml.Node, name string) string {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return resolved(mapping.Content[i+1]).Value
		}
	}
	return ""
}
