package params

import (
	"reflect"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
)

// ExpandPaths expands ~ and variables in the path parameters of a group that Read has filled.
func ExpandPaths(env environ.Env, group any) {
	rewritePaths(reflect.ValueOf(group), Field{}, func(_ Field, path string) string { return env.Expand(path) })
}

// AnchorPaths makes a group's path parameters absolute. It leaves alone those tagged `ref`,
// and an address or PEM text that stands in a path's place.
func AnchorPaths(env environ.Env, group any) {
	rewritePaths(reflect.ValueOf(group), Field{}, func(field Field, path string) string {
		if field.ref || strings.Contains(path, "://") || strings.Contains(path, "-----BEGIN ") {
			return path
		}
		return env.Abs(path)
	})
}

func rewritePaths(value reflect.Value, field Field, rewrite func(Field, string) string) {
	switch kind := value.Kind(); {
	case kind == reflect.Pointer && !value.IsNil():
		rewritePaths(value.Elem(), field, rewrite)
	case kind == reflect.Struct:
		for _, inner := range Fields(value.Type()) {
			rewritePaths(value.FieldByIndex(inner.index), inner, rewrite)
		}
	case kind == reflect.Slice:
		for _, item := range value.Seq2() {
			rewritePaths(item, field, rewrite)
		}
	case kind == reflect.String && field.Path:
		value.SetString(rewrite(field, value.String()))
	}
}
