package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/sbom"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Questions is the parameter find.
type Questions []question

// question is for a library, or else for images by a pattern.
type question struct {
	text    string
	library *sbom.Query
}

// ParamType implements params.Unmarshaler.
func (*Questions) ParamType() string { return "raw" }

// UnmarshalParam implements params.Unmarshaler. It takes one item too, and does not split a range at its commas.
func (q *Questions) UnmarshalParam(value any) error {
	items, err := params.List(value)
	text, _ := value.(string)
	if _, isMapping := value.(map[string]any); isMapping || isPURL(text) {
		items, err = []any{value}, nil
	}
	for _, item := range items {
		parsed, problem := parseQuestion(item)
		err = errors.Join(err, problem)
		if !slices.Contains(q.Texts(), parsed.text) {
			*q = append(*q, parsed)
		}
	}
	return err
}

func isPURL(text string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(text)), "pkg:")
}

func parseQuestion(item any) (question, error) {
	var given struct {
		Image   string `param:"image"`
		PURL    string `param:"purl"`
		Version any    `param:"version"`
	}
	switch item := item.(type) {
	case map[string]any:
		if err := params.Read(item, &given); err != nil {
			return question{}, err
		}
	case string:
		if isPURL(item) {
			given.PURL = item
		} else {
			given.Image = strings.TrimSpace(item)
		}
	}
	versions, isText := given.Version.(string)
	switch {
	case (given.Image == "") == (given.PURL == ""):
		return question{}, errors.New("an item is an image pattern such as nginx:1.*, a package URL such as " +
			"pkg:npm/lodash < 4.17.21, or a mapping with either image or purl")
	case given.Version != nil && given.Image != "":
		return question{}, errors.New("version is for a purl; put an image's tag in its pattern, as in nginx:1.*")
	case given.Version != nil && !isText:
		return question{}, errors.New("put version in quotes, since YAML reads 2.10 as the number 2.1")
	case given.Image != "":
		if err := imagelist.CheckPattern(given.Image); err != nil {
			return question{}, fmt.Errorf("%w; a library is found by its package URL, which starts with pkg:, "+
				"and only that takes a range of versions", err)
		}
		return question{text: given.Image}, nil
	}
	library, err := sbom.ParseQuery(given.PURL, versions)
	return question{text: library.Text, library: &library}, err
}

// Texts has each question in one line.
func (q *Questions) Texts() (texts []string) {
	for _, asked := range *q {
		texts = append(texts, asked.text)
	}
	return texts
}

// NeedsSBOMs says that some question is for a library.
func (q *Questions) NeedsSBOMs() bool { return len(q.libraries()) > 0 }

func (q *Questions) libraries() (queries []sbom.Query) {
	for _, asked := range *q {
		if asked.library != nil {
			queries = append(queries, *asked.library)
		}
	}
	return queries
}
