package module

import (
	"reflect"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Catalog is what a binary prints for --describe, and what the collection's documentation is generated from.
type Catalog struct {
	Protocol    int           `json:"protocol"`
	ZarfVersion string        `json:"zarf_version"`
	Modules     []Description `json:"modules"`
}

// Description documents one module, in ansible-doc's terms.
type Description struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	ReadOnly    bool              `json:"read_only"`
	Short       string            `json:"short_description"`
	Description []string          `json:"description"`
	Examples    string            `json:"examples"`
	Options     map[string]Option `json:"options"`
	Returns     map[string]Return `json:"returns"`
}

// Option documents one parameter.
type Option struct {
	Description string            `json:"description"`
	Type        string            `json:"type"`
	Elements    string            `json:"elements,omitempty"`
	Required    bool              `json:"required,omitempty"`
	Default     any               `json:"default,omitempty"`
	Choices     []string          `json:"choices,omitempty"`
	Suboptions  map[string]Option `json:"suboptions,omitempty"`
	// Secret and Common are not ansible-doc's keys: they say that a value is masked, and that all modules take it.
	Secret bool `json:"secret,omitempty"`
	Common bool `json:"common,omitempty"`
}

// Return documents one result key.
type Return struct {
	Description string            `json:"description"`
	Type        string            `json:"type"`
	Elements    string            `json:"elements,omitempty"`
	Returned    string            `json:"returned"`
	Contains    map[string]Return `json:"contains,omitempty"`
}

// Describe documents the modules from their schemas.
func Describe(modules []Module) Catalog {
	catalog := Catalog{Protocol: Protocol, ZarfVersion: ZarfVersion}
	for _, m := range modules {
		description := Description{
			Name: m.Name, Version: m.Version, ReadOnly: m.ReadOnly, Short: m.Short,
			Examples: strings.TrimSpace(m.Examples) + "\n",
			Options:  describeOptions(params.Fields(m.paramsType)),
			Returns:  describeReturns(m.resultType),
		}
		for paragraph := range strings.SplitSeq(strings.TrimSpace(m.Description), "\n\n") {
			description.Description = append(description.Description, strings.Join(strings.Fields(paragraph), " "))
		}
		for name, option := range describeOptions(params.Fields(reflect.TypeFor[Common]())) {
			option.Common = true
			description.Options[name] = option
		}
		for name, option := range describeOptions(m.borrowed()) {
			option.Description = "A default for the items that take it. " + option.Description
			description.Options[name] = option
		}
		if !m.ReadOnly {
			description.Returns = map[string]Return{"zarf": {
				Description: "What the module found and did.", Type: "dict",
				Returned: "always", Contains: description.Returns,
			}}
		}
		catalog.Modules = append(catalog.Modules, description)
	}
	return catalog
}

func describeOptions(fields []params.Field) map[string]Option {
	options := map[string]Option{}
	for _, field := range fields {
		option := Option{
			Description: field.Doc, Type: field.Type(), Elements: field.Elements(), Required: field.Required,
			Choices: field.Choices, Suboptions: describeOptions(field.Suboptions()), Secret: field.Secret,
		}
		switch {
		case field.Default == "":
		case option.Type == "bool":
			option.Default, _ = params.Bool(field.Default)
		case option.Type == "int":
			option.Default, _ = params.Int(field.Default)
		case option.Type == "list":
			option.Default = strings.Split(field.Default, ",")
		default:
			option.Default = field.Default
		}
		options[field.Name] = option
	}
	return options
}

// describeReturns leaves out keys with no doc tag, so that a foreign type shows as one mapping.
func describeReturns(structType reflect.Type) map[string]Return {
	returns := map[string]Return{}
	for _, key := range resultKeys(structType) {
		if key.Tag.Get("doc") == "" {
			continue
		}
		entry := Return{Description: key.Tag.Get("doc"), Type: returnType(key.Type), Returned: "always"}
		if key.optional {
			entry.Returned = "when it applies"
		}
		inner := key.Type
		if entry.Type == "list" {
			entry.Elements = returnType(inner.Elem())
		}
		for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		if inner.Kind() == reflect.Struct {
			entry.Contains = describeReturns(inner)
		}
		returns[key.name] = entry
	}
	return returns
}

func returnType(goType reflect.Type) string {
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		return returnType(goType.Elem())
	case kind == reflect.Interface, marshalsItself(goType):
		return "raw"
	case kind == reflect.Slice:
		return "list"
	case kind == reflect.Map, kind == reflect.Struct:
		return "dict"
	case kind == reflect.Bool:
		return "bool"
	case kind == reflect.String:
		return "str"
	case kind == reflect.Float64:
		return "float"
	default:
		return "int"
	}
}
