// Package versionskew knows what a newer zarf writes and the linked one does not understand: compressed records, and
// further fields in records, in the state and in packages. It is pure.
package versionskew

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

type object = map[string]any

// decode keeps each number as it was written.
func decode(text []byte) (document object, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&document)
	return document, err
}

// written is a value as the linked zarf writes it.
func written(value any) (object, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return decode(text)
}

// reading is one stored document: all of it, what the linked zarf reads of it, and what that would write back.
type reading[T any] struct {
	whole, known object
	value        T
}

func read[T any](text []byte) (r reading[T], err error) {
	if r.whole, err = decode(text); err != nil {
		return r, err
	}
	if err := json.Unmarshal(text, &r.value); err != nil {
		return r, err
	}
	r.known, err = written(r.value)
	return r, err
}

// HasUnknownFields says that the linked zarf would lose part of a JSON document by reading it as
// a T and writing it back.
func HasUnknownFields[T any](text []byte) (found bool) {
	if r, err := read[T](text); err == nil {
		visitUnknown(r.whole, r.known, "", func(string, any) { found = true })
	}
	return found
}

// visitUnknown visits the fields of whole that known lacks.
func visitUnknown(whole, known any, path string, visit func(path string, value any)) {
	fields, knownFields := as[object](whole), as[object](known)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		inner := strings.TrimPrefix(path+"."+key, ".")
		if value, isKnown := knownFields[key]; isKnown {
			visitUnknown(fields[key], value, inner, visit)
		} else {
			visit(inner, fields[key])
		}
	}
	items, knownItems := as[[]any](whole), as[[]any](known)
	for i := range min(len(items), len(knownItems)) {
		label := any(i)
		if name := nameOf(items[i]); name != "" {
			label = name
		}
		visitUnknown(items[i], knownItems[i], fmt.Sprintf("%s[%v]", path, label), visit)
	}
}

// copyUnknown adds to target the fields of whole that known lacks, wherever target still has what held them.
func copyUnknown(whole, known, target any) {
	if fields := as[object](target); fields != nil {
		for key, value := range as[object](whole) {
			if knownValue, isKnown := as[object](known)[key]; isKnown {
				copyUnknown(value, knownValue, fields[key])
			} else if _, isSet := fields[key]; !isSet {
				fields[key] = value
			}
		}
	}
	items, knownItems, targets := as[[]any](whole), as[[]any](known), as[[]any](target)
	for i := range min(len(items), len(knownItems)) {
		if at := slices.IndexFunc(targets, func(item any) bool { return sameItem(knownItems[i], item) }); at >= 0 {
			copyUnknown(items[i], knownItems[i], targets[at])
		}
	}
}

// sameItem goes by the name of a component or a release, and otherwise by content.
func sameItem(a, b any) bool {
	identity := func(item any) [3]string {
		fields := as[object](item)
		return [3]string{as[string](fields["name"]), as[string](fields["chartName"]), as[string](fields["namespace"])}
	}
	if identity(a) != [3]string{} {
		return identity(a) == identity(b)
	}
	return reflect.DeepEqual(a, b)
}

// as returns the zero value for a value of another type.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// isEmpty says that a value asks for nothing.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case nil:
		return true
	case []any:
		return len(value) == 0
	case object:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(inner any) bool { return !isEmpty(inner) })
	}
	return reflect.ValueOf(value).IsZero()
}
