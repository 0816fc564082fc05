package document

import (
	"bytes"
	"encoding/json"
	"reflect"
)

type object = map[string]any

// Schema returns the format's JSON Schema. It accepts what Parse accepts, except that it cannot judge a range's syntax.
// It reads the tags that Parse reads. A schema generator would need tags of its own, which could disagree with them.
func Schema() ([]byte, error) {
	schema := schemaOf(reflect.TypeFor[Document](), key{})
	schema["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	schema["title"] = Kind
	schema["description"] = "What a zarf package needs from a cluster, and what it provides."
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(schema)
	return text.Bytes(), err
}

func schemaOf(goType reflect.Type, rules key) object {
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		return schemaOf(goType.Elem(), rules)
	case kind == reflect.Struct:
		return mappingSchema(goType)
	case kind == reflect.Slice && rules.minimum > 0:
		return object{"type": "array", "items": schemaOf(goType.Elem(), rules), "minItems": rules.minimum}
	case kind == reflect.Slice:
		return object{"type": []string{"array", "null"}, "items": schemaOf(goType.Elem(), rules)}
	case kind == reflect.Bool:
		return object{"type": "boolean"}
	case kind == reflect.Int && rules.minimum > 0:
		return object{"type": "integer", "minimum": rules.minimum}
	case kind == reflect.Int:
		return object{"type": "integer"}
	case len(rules.choices) > 0:
		return object{"enum": rules.choices}
	case goType == proseType:
		return object{"type": []string{"string", "null"}}
	case goType == rangeType, goType == versionType:
		return object{"type": []string{"string", "number"}, "pattern": `\S`}
	}
	return object{"type": "string", "pattern": `\S`}
}

func mappingSchema(structType reflect.Type) object {
	properties := object{}
	var required []string
	for i, rules := range keysOf(structType) {
		property := schemaOf(structType.Field(i).Type, rules)
		property["description"] = rules.doc
		properties[rules.name] = property
		if rules.required {
			required = append(required, rules.name)
		}
	}
	schema := object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		schema["type"], schema["required"] = "object", required
	}
	if pair, found := exclusions[structType]; pair.oneRequired {
		schema["type"] = "object"
		schema["oneOf"] = []object{{"required": []string{pair.first}}, {"required": []string{pair.second}}}
	} else if found {
		schema["not"] = object{"type": "object", "required": []string{pair.first, pair.second}}
	}
	return schema
}
