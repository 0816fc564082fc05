package bundle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/strvals"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// The flags of Helm's that an override acts as, in the order in which Helm applies them.
const (
	setJSON = iota
	set
	setFile
)

// assignment is one override of one chart.
type assignment struct {
	flag  int
	path  string
	value any
	// secret has what to add to the dotted path for each secret in the value, which for all of it is nothing.
	secret []string
}

// overrider makes one package's overrides into Helm values.
type overrider struct {
	Inputs
	variables map[string]variable
	// used gathers the variables that the overrides read.
	used map[string]bool
}

// chartValues also returns the dotted paths of the secret ones.
func (o *overrider) chartValues(chart namedChart) (values map[string]any, secret []string, err error) {
	var assignments []assignment
	for _, given := range chart.Values {
		assignments = append(assignments, o.fromValue(given.Path, given.Value.plain))
	}
	for _, declared := range chart.Variables {
		given, isSet := o.variables[declared.Name]
		o.used[declared.Name] = true
		if !isSet {
			given = variable{value: declared.Default.plain, text: textOf(declared.Default.plain), folder: o.Folder}
		}
		if given.value == nil {
			continue
		}
		next := assignmentOf(declared.Path, given.value, given.text)
		isSecret := declared.Sensitive || given.isSecret(declared.Name, declared.isFile())
		if isSecret {
			next.secret = []string{""}
		}
		if declared.isFile() && !given.unknown {
			next.value, err = o.content(given)
			if unopened, hasPath := errors.AsType[*fs.PathError](err); hasPath &&
				(isSecret || strings.Contains(given.text, "\n")) {
				err = fmt.Errorf("%w; the value must be a path, and is not shown as it may be the content",
					unopened.Err)
			}
			if err != nil {
				return nil, nil, fmt.Errorf("the file of the variable %s cannot be used: %w", declared.Name, err)
			}
			next.flag = setFile
		}
		assignments = append(assignments, next)
	}
	slices.SortStableFunc(assignments, func(a, b assignment) int { return cmp.Compare(a.flag, b.flag) })
	values = map[string]any{}
	for _, next := range assignments {
		if assign(values, next.path, next.value) != nil {
			return nil, nil, fmt.Errorf("the path %s leads through another override, "+
				"which is not the mapping or list that it needs", next.path)
		}
		for _, below := range next.secret {
			path, _ := dotted(next.path)
			secret = append(secret, path+below)
		}
	}
	return values, slices.DeleteFunc(secret, func(path string) bool { return !redact.Has(values, path) }), nil
}

func assignmentOf(path string, value any, text string) assignment {
	switch value.(type) {
	case map[string]any, []any:
		return assignment{flag: setJSON, path: path, value: eachScalar(value, func(scalar any) any { return scalar })}
	case nil:
		return assignment{flag: set, path: path}
	}
	return assignment{flag: set, path: path, value: asHelmSets(text)}
}

// content keeps a file's bytes, unless it has a byte order mark. What is not text gets Decode's error.
func (o *overrider) content(given variable) (string, error) {
	path := given.text
	if !filepath.IsAbs(path) {
		path = filepath.Join(given.folder, path)
	}
	raw, err := o.ReadFile(path)
	if err == nil && (!utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0 || bytes.HasPrefix(raw, []byte("\ufeff"))) {
		raw, err = textfile.Decode(raw)
	}
	return string(raw), err
}

// assign has Helm follow the path. The value goes around Helm's parser, as a file's content does.
func assign(values map[string]any, path string, value any) error {
	return strvals.ParseIntoFile(path+"=value", values, func(name []rune) (any, error) {
		if string(name) != "value" {
			return nil, errors.New("the path has a value in it")
		}
		return value, nil
	})
}

// dotted checks a path, and spells it as sensitive_values does.
func dotted(path string) (string, error) {
	values := map[string]any{}
	err := assign(values, path, true)
	var keys []string
	for at := any(values); err == nil && at != nil; {
		reached := at
		at = nil
		switch typed := reached.(type) {
		case bool:
			return strings.Join(keys, "."), nil
		case []any:
			if len(typed) > 0 {
				keys = append(keys, strconv.Itoa(len(typed)-1))
				at = typed[len(typed)-1]
			}
		case map[string]any:
			for key, inner := range typed {
				keys = append(keys, key)
				at = inner
			}
		}
	}
	return "", fmt.Errorf("%q is not a path as Helm's --set takes it, such as web.ports[0].name, with no leading dot",
		path)
}
