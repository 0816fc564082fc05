// Package params turns one tagged Go struct into a module's parameter schema, and decodes Ansible's arguments into it.
//
// A field is a parameter when it has a `param:"name[,required][,nonempty][,secret][,path[,ref]]"` tag. The tags `doc`,
// `default` and `choices` (comma-separated) complete it. Embedded structs are groups of parameters that modules share.
// Empty text leaves a parameter unset, but is an error for a nonempty one.
// A module gets a path expanded and absolute. A ref may be a name or an address instead, so it is only expanded.
package params

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// Unmarshaler is a parameter type that reads its own value: a string, bool, json.Number, []any or map[string]any.
type Unmarshaler interface {
	UnmarshalParam(value any) error
	// ParamType is the type that ansible-doc shows, such as "dict" or "raw".
	ParamType() string
}

// Validator is a group of parameters with rules that span fields.
type Validator interface {
	Validate() []error
}

// Field describes one parameter.
type Field struct {
	Name     string
	Doc      string
	Default  string
	Choices  []string
	Required bool
	Secret   bool
	Path     bool
	// Tag lets other packages attach their own meaning, such as the zarf flag.
	Tag reflect.StructTag

	goType   reflect.Type
	index    []int
	ref      bool
	nonempty bool
}

var (
	durationType    = reflect.TypeFor[time.Duration]()
	unmarshalerType = reflect.TypeFor[Unmarshaler]()
)

// knownFields is by type. A stack asks many times for each of its items.
var knownFields sync.Map

// Fields lists the parameters of a struct type, in order.
func Fields(structType reflect.Type) []Field {
	known, isKnown := knownFields.Load(structType)
	if !isKnown {
		known, _ = knownFields.LoadOrStore(structType, readFields(structType))
	}
	return slices.Clone(known.([]Field))
}

func readFields(structType reflect.Type) []Field {
	var fields []Field
	for member := range structType.Fields() {
		tag, isParam := member.Tag.Lookup("param")
		// Groups are walked one by one, so that a field's Go name cannot hide another group's parameter.
		if !isParam && member.Anonymous && member.Type.Kind() == reflect.Struct {
			for _, field := range Fields(member.Type) {
				field.index = slices.Concat(member.Index, field.index)
				fields = append(fields, field)
			}
		}
		if !isParam {
			continue
		}
		words := strings.Split(tag, ",")
		field := Field{
			Name:     words[0],
			Doc:      member.Tag.Get("doc"),
			Default:  member.Tag.Get("default"),
			Required: slices.Contains(words[1:], "required"),
			Secret:   slices.Contains(words[1:], "secret"),
			Path:     slices.Contains(words[1:], "path"),
			Tag:      member.Tag,
			goType:   member.Type,
			index:    member.Index,
			ref:      slices.Contains(words[1:], "ref"),
			nonempty: slices.Contains(words[1:], "nonempty"),
		}
		if choices := member.Tag.Get("choices"); choices != "" {
			field.Choices = strings.Split(choices, ",")
		}
		fields = append(fields, field)
	}
	return fields
}

// In returns the field's value in a struct, or a pointer to one, of the type that the field came from.
func (f Field) In(group any) reflect.Value {
	return reflect.Indirect(reflect.ValueOf(group)).FieldByIndex(f.index)
}

// Type is the parameter's type as Ansible names it.
func (f Field) Type() string {
	return f.typeName(f.goType)
}

// Elements is the type of a list's items, and empty for other parameters.
func (f Field) Elements() string {
	if f.Type() != "list" || f.goType.Kind() != reflect.Slice {
		return ""
	}
	return f.typeName(f.goType.Elem())
}

// Suboptions lists the keys of a parameter that is a mapping, or a list of mappings, with a schema of its own.
func (f Field) Suboptions() []Field {
	inner := f.goType
	for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
		inner = inner.Elem()
	}
	if inner.Kind() != reflect.Struct {
		return nil
	}
	return Fields(inner)
}

func (f Field) typeName(goType reflect.Type) string {
	if custom, ok := reflect.TypeAssert[Unmarshaler](reflect.New(goType)); ok {
		return custom.ParamType()
	}
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		return f.typeName(goType.Elem())
	case goType == durationType:
		return "str"
	case kind == reflect.String && f.Path:
		return "path"
	case kind == reflect.String:
		return "str"
	case kind == reflect.Bool:
		return "bool"
	case kind == reflect.Int:
		return "int"
	case kind == reflect.Slice:
		return "list"
	case kind == reflect.Map, kind == reflect.Struct:
		return "dict"
	default:
		return "raw"
	}
}
