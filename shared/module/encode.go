package module

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// encoder turns a result into plain JSON values. Unlike encoding/json it masks secrets,
// and gives an empty list or mapping for a nil one, so that a playbook can loop over any key on any path.
type encoder struct {
	secrets *redact.Set
}

var (
	jsonMarshalerType = reflect.TypeFor[json.Marshaler]()
	textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()
)

func (e encoder) encode(value reflect.Value, verbatim bool) any {
	kind := value.Kind()
	if !value.IsValid() || ((kind == reflect.Pointer || kind == reflect.Interface) && value.IsNil()) {
		return nil
	}
	switch {
	case value.Type() == reflect.TypeFor[json.Number]():
		return value.Interface()
	case marshalsItself(value.Type()):
		return e.throughJSON(value, verbatim)
	case kind == reflect.Pointer, kind == reflect.Interface:
		return e.encode(value.Elem(), verbatim)
	case kind == reflect.String && verbatim:
		return value.String()
	case kind == reflect.String:
		return e.secrets.Mask(value.String())
	case kind == reflect.Slice:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = e.encode(value.Index(i), verbatim)
		}
		return items
	case kind == reflect.Map:
		entries := make(map[string]any, value.Len())
		for key, item := range value.Seq2() {
			entries[fmt.Sprint(key.Interface())] = e.encode(item, verbatim)
		}
		return entries
	case kind == reflect.Struct:
		entries := map[string]any{}
		e.members(value, verbatim, entries)
		return entries
	}
	return value.Interface()
}

func marshalsItself(goType reflect.Type) bool {
	isBytes := goType.Kind() == reflect.Slice && goType.Elem().Kind() == reflect.Uint8
	return isBytes || goType.Implements(jsonMarshalerType) || goType.Implements(textMarshalerType)
}

func (e encoder) throughJSON(value reflect.Value, verbatim bool) any {
	text, err := json.Marshal(value.Interface())
	if err != nil {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	var plain any
	if decoder.Decode(&plain) != nil {
		return nil
	}
	return e.encode(reflect.ValueOf(plain), verbatim)
}

func (e encoder) members(object reflect.Value, verbatim bool, into map[string]any) {
	for _, key := range resultKeys(object.Type()) {
		member, err := object.FieldByIndexErr(key.Index)
		if err != nil || (key.optional && isEmpty(member)) {
			continue
		}
		into[key.name] = e.encode(member, verbatim || key.Tag.Get("result") == "verbatim")
	}
}

func isEmpty(value reflect.Value) bool {
	return value.IsZero() || ((value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0)
}

type resultKey struct {
	reflect.StructField
	name     string
	optional bool
}

// resultKeys lists the JSON keys of a struct, those of embedded structs included.
func resultKeys(structType reflect.Type) []resultKey {
	var keys []resultKey
	for _, field := range reflect.VisibleFields(structType) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || name == "-" || (field.Anonymous && name == "") {
			continue
		}
		if name == "" {
			name = field.Name
		}
		keys = append(keys, resultKey{field, name, strings.Contains(options, "omit")})
	}
	return keys
}
