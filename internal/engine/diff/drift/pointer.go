package drift

import (
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"
)

// below extends a JSON pointer by one key or index.
func below(pointer, key string) string { return pointer + "/" + jsonpointer.Escape(key) }

// valueAt returns nil if nothing is there.
func valueAt(document any, pointer string) any {
	parsed, err := jsonpointer.New(pointer)
	if err != nil {
		return nil
	}
	value, _, err := parsed.Get(document)
	if err != nil {
		return nil
	}
	return value
}

// covers reports whether pointer is at or below ancestor, in which a segment * matches any key or index.
func covers(ancestor, pointer string) bool {
	above, below := strings.Split(ancestor, "/"), strings.Split(pointer, "/")
	return len(above) <= len(below) &&
		slices.EqualFunc(above, below[:len(above)], func(a, b string) bool { return a == "*" || a == b })
}

func anyCovers(ancestors []string, pointer string) bool {
	return slices.ContainsFunc(ancestors, func(ancestor string) bool { return covers(ancestor, pointer) })
}
