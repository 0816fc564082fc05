package render

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// parsedOnLoad names the files of a chart that Helm parses, with no limits, before it renders anything.
var parsedOnLoad = []string{
	"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock", "values.yaml", "values.schema.json",
}

func loadArchive(name string) (*chartv2.Chart, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	files, err := boundedFiles(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return loader.LoadFiles(files)
}

// boundedFiles unpacks a chart, and refuses it if its YAML or that of a subchart is past the limits.
func boundedFiles(packed io.Reader) ([]*archive.BufferedFile, error) {
	files, err := archive.LoadArchiveFiles(packed)
	for _, file := range files {
		var refusal error
		switch folder := "/" + path.Dir(file.Name) + "/"; {
		case strings.Contains(folder, "/crds/"), slices.Contains(parsedOnLoad, path.Base(file.Name)):
			refusal = textfile.Bounded(file.Data)
		case strings.HasSuffix(folder, "/charts/") && path.Ext(file.Name) == ".tgz":
			_, refusal = boundedFiles(bytes.NewReader(file.Data))
		}
		if errors.Is(refusal, textfile.ErrLimit) {
			return nil, fmt.Errorf("%s: %w", file.Name, refusal)
		}
	}
	return files, err
}

func loadValues(text string) (map[string]any, error) {
	if err := textfile.Bounded([]byte(text)); err != nil {
		return nil, err
	}
	return loader.LoadValues(strings.NewReader(text))
}
