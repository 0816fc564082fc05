package drift

import (
	"strconv"
	"strings"
)

var (
	pointerEscapes   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescapes = strings.NewReplacer("~0", "~", "~1", "/")
)

// below extends a JSON pointer by one key or index.
func below(pointer, key string) string { return pointer + "/" + pointerEscapes.Replace(key) }

func segments(pointer string) []string {
	path := strings.Split(pointer, "/")[1:]
	for i := range path {
		path[i] = pointerUnescapes.Replace(path[i])
	}
	return path
}

// valueAt returns nil if nothing is there.
func valueAt(value any, pointer string) any {
	for _, segment := range segments(pointer) {
		items, _ := value.([]any)
		if index, err := strconv.Atoi(segment); err == nil && index >= 0 && index < len(items) {
			value = items[index]
			continue
		}
		object, _ := value.(map[string]any)
		value = object[segment]
	}
	return value
}

func isBlank(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	default:
		return value == nil || value == ""
	}
}
