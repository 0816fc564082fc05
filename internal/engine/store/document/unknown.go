package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"strings"
)

// Unknown holds the fields of an object that only a newer module knows. A struct that has one, tagged `json:"-"`,
// gets them from Unmarshal, and Marshal writes them back.
type Unknown map[string]any

var errNull = errors.New("a list holds null")

// Unmarshal also leaves no nil pointer in a list or a map, for a reader to trip over.
func Unmarshal(text []byte, into any) error {
	if err := json.Unmarshal(text, into); err != nil {
		return err
	}
	tree, err := treeOf(text)
	if err != nil {
		return err
	}
	return walk(reflect.ValueOf(into), tree, func(place reflect.Value, _ map[string]any, others Unknown) {
		if len(others) > 0 && place.CanSet() {
			place.Set(reflect.ValueOf(others))
		}
	})
}

// Marshal is json.Marshal with the unknown fields.
func Marshal(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	tree, err := treeOf(text)
	if err != nil {
		return nil, err
	}
	hasUnknown := false
	err = walk(reflect.ValueOf(value), tree, func(place reflect.Value, object map[string]any, _ Unknown) {
		unknown, _ := reflect.TypeAssert[Unknown](place)
		maps.Copy(object, unknown)
		hasUnknown = hasUnknown || len(unknown) > 0
	})
	if err != nil || !hasUnknown {
		return text, err
	}
	return json.Marshal(tree)
}

func treeOf(text []byte) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber() // A large integer would not survive as a float.
	err = decoder.Decode(&tree)
	return tree, err
}

// visitor gets a struct's Unknown field, its JSON object, and those members of the object that it has no field for.
type visitor func(place reflect.Value, object map[string]any, others Unknown)

// walk goes through a value and its JSON side by side.
func walk(value reflect.Value, tree any, visit visitor) (err error) {
	object, isObject := tree.(map[string]any)
	items, _ := tree.([]any)
	switch kind := value.Kind(); {
	case kind == reflect.Pointer:
		return walk(value.Elem(), tree, visit)
	case kind == reflect.Struct && isObject:
		return walkStruct(value, object, visit)
	case kind == reflect.Slice && len(items) == value.Len():
		for i, item := range items {
			if isNilPointer(value.Index(i)) {
				return errNull
			}
			err = errors.Join(err, walk(value.Index(i), item, visit))
		}
	case kind == reflect.Map && isObject:
		for key, member := range value.Seq2() {
			if isNilPointer(member) {
				value.SetMapIndex(key, reflect.Value{})
			}
			err = errors.Join(err, walk(member, object[key.String()], visit))
		}
	}
	return err
}

func isNilPointer(value reflect.Value) bool { return value.Kind() == reflect.Pointer && value.IsNil() }

func walkStruct(value reflect.Value, object map[string]any, visit visitor) error {
	var place reflect.Value
	others := Unknown(maps.Clone(object))
	for _, field := range reflect.VisibleFields(value.Type()) {
		member, unreachable := value.FieldByIndexErr(field.Index)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case unreachable != nil || !field.IsExported():
		case field.Type == reflect.TypeFor[Unknown]():
			place = member
		default:
			delete(others, name)
			if err := walk(member, object[name], visit); err != nil {
				return err
			}
		}
	}
	if place.IsValid() {
		visit(place, object, others)
	}
	return nil
}
