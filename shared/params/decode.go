package params

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
)

// ErrUnknown marks a name that is no parameter.
var ErrUnknown = errors.New("is not a parameter")

// Problems holds everything that is wrong with a task's parameters.
type Problems []error

// Error lists the problems in one message.
func (p Problems) Error() string {
	lines := make([]string, 0, len(p))
	for _, problem := range p {
		if !slices.Contains(lines, problem.Error()) {
			lines = append(lines, problem.Error())
		}
	}
	if len(lines) == 1 {
		return "bad parameter: " + lines[0]
	}
	return fmt.Sprintf("%d bad parameters:\n- %s", len(lines), strings.Join(lines, "\n- "))
}

// Unwrap returns the problems.
func (p Problems) Unwrap() []error { return p }

// Decode is Read, and then expands paths in the process's environment.
func Decode(args map[string]any, groups ...any) error {
	err := Read(args, groups...)
	for _, group := range groups {
		ExpandPaths(environ.Env{}, group)
	}
	return err
}

// Read fills the groups, each a pointer to a tagged struct, from args. A null or an empty string leaves a parameter
// unset. The error, if any, is Problems; good parameters are filled in even then. Paths stay as they were written.
func Read(args map[string]any, groups ...any) error {
	return ReadBeside(nil, args, groups...)
}

// ReadBeside is Read where args may also hold the other parameters, which it leaves to someone else.
func ReadBeside(others []Field, args map[string]any, groups ...any) error {
	if problems := decodeGroups("", others, args, groups...); len(problems) > 0 {
		return problems
	}
	return nil
}

func decodeGroups(prefix string, others []Field, args map[string]any, groups ...any) Problems {
	var problems Problems
	var names []string
	for _, field := range others {
		names = append(names, field.Name)
	}
	for _, group := range groups {
		for _, field := range Fields(reflect.TypeOf(group).Elem()) {
			names = append(names, field.Name)
			problems = append(problems, field.decode(prefix+field.Name, args[field.Name], field.In(group))...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if !slices.Contains(names, name) {
			problems = append(problems, fmt.Errorf("%s%s %w; %s", prefix, name, ErrUnknown, Suggest(name, names)))
		}
	}
	for _, group := range groups {
		for _, problem := range validate(reflect.ValueOf(group).Elem()) {
			problems = append(problems, fmt.Errorf("%s%w", prefix, problem))
		}
	}
	return problems
}

// validate runs the rules of a struct and of each group in it, which the struct's own method would hide.
func validate(group reflect.Value) []error {
	var problems []error
	for i := range group.NumField() {
		if member := group.Type().Field(i); member.Anonymous &&
			member.IsExported() && member.Type.Kind() == reflect.Struct {
			problems = append(problems, validate(group.Field(i))...)
		}
	}
	if validator, ok := reflect.TypeAssert[Validator](group.Addr()); ok {
		problems = append(problems, validator.Validate()...)
	}
	return problems
}

// Set is SetIn the process's environment.
func (f Field) Set(group any, name string, value any) error {
	return f.SetIn(environ.Env{}, group, name, value)
}

// SetIn decodes one value into the field of a group, and expands it if it is a path.
// Its errors call the value by the given name.
func (f Field) SetIn(env environ.Env, group any, name string, value any) error {
	if problems := f.decode(name, value, f.In(group)); len(problems) > 0 {
		return problems
	}
	rewritePaths(f.In(group), f, func(_ Field, path string) string { return env.Expand(path) })
	return nil
}

func (f Field) decode(name string, value any, target reflect.Value) Problems {
	if value == "" && f.nonempty {
		return Problems{
			fmt.Errorf("%s is empty, as when it comes from a task that failed; "+
				"give it a value, or leave it out with omit", name),
		}
	}
	if value == nil || value == "" {
		if f.Required {
			return Problems{fmt.Errorf("%s is required", name)}
		}
		if f.Default == "" {
			return nil
		}
		value = f.Default
	}
	return f.assign(name, value, target)
}

func (f Field) assign(name string, value any, target reflect.Value) Problems {
	var err error
	switch kind := target.Kind(); {
	case target.Addr().Type().Implements(unmarshalerType):
		custom, _ := reflect.TypeAssert[Unmarshaler](target.Addr())
		err = custom.UnmarshalParam(value)
		// An empty list selects nothing, where an unset one may select all.
		if kind == reflect.Slice && target.IsNil() {
			target.Set(reflect.MakeSlice(target.Type(), 0, 0))
		}
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return f.assign(name, value, target.Elem())
	case kind == reflect.Slice:
		return f.assignList(name, value, target)
	case kind == reflect.Map, kind == reflect.Struct:
		return f.assignMapping(name, value, target)
	case kind == reflect.Interface:
		if value != nil {
			target.Set(reflect.ValueOf(value))
		}
	default:
		err = f.assignScalar(value, target)
	}
	return named(name, err)
}

func named(name string, err error) Problems {
	if err == nil {
		return nil
	}
	return Problems{fmt.Errorf("%s: %w", name, err)}
}

func (f Field) assignList(name string, value any, target reflect.Value) Problems {
	items, err := List(value)
	if err != nil {
		return named(name, err)
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	var problems Problems
	for i, item := range items {
		problems = append(problems, f.assign(fmt.Sprintf("%s[%d]", name, i), item, target.Index(i))...)
	}
	return problems
}

func (f Field) assignMapping(name string, value any, target reflect.Value) Problems {
	entries, err := Dict(value)
	if err != nil {
		return named(name, err)
	}
	if target.Kind() == reflect.Struct {
		return decodeGroups(name+".", nil, entries, target.Addr().Interface())
	}
	target.Set(reflect.MakeMap(target.Type()))
	var problems Problems
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		item := reflect.New(target.Type().Elem()).Elem()
		problems = append(problems, f.assign(name+"."+key, entries[key], item)...)
		target.SetMapIndex(reflect.ValueOf(key), item)
	}
	return problems
}

func (f Field) assignScalar(value any, target reflect.Value) error {
	switch {
	case value == nil:
		return errors.New("must not be null")
	case target.Type() == durationType:
		duration, err := Duration(value)
		target.SetInt(int64(duration))
		return err
	case target.Kind() == reflect.Bool:
		truth, err := Bool(value)
		target.SetBool(truth)
		return err
	case target.Kind() == reflect.Int:
		number, err := Int(value)
		target.SetInt(int64(number))
		return err
	}
	text := String(value)
	if strings.ContainsRune(text, 0) && f.Path {
		return errors.New("a path cannot hold a NUL character")
	}
	if len(f.Choices) > 0 && !slices.Contains(f.Choices, text) {
		problem := fmt.Sprintf("%q is not one of %s", text, strings.Join(f.Choices, ", "))
		if question := DidYouMean(text, f.Choices); question != "" {
			problem += "; " + question
		}
		return errors.New(problem)
	}
	target.SetString(text)
	return nil
}

// Secrets returns the text of every secret parameter in a decoded group.
func Secrets(group any) []string {
	return secretsIn(reflect.ValueOf(group), false)
}

func secretsIn(value reflect.Value, secret bool) []string {
	var found []string
	switch kind := value.Kind(); {
	case kind == reflect.Pointer, kind == reflect.Interface:
		if !value.IsNil() {
			return secretsIn(value.Elem(), secret)
		}
	case kind == reflect.Struct:
		for _, field := range Fields(value.Type()) {
			found = append(found, secretsIn(value.FieldByIndex(field.index), secret || field.Secret)...)
		}
	case kind == reflect.Slice, kind == reflect.Map:
		for _, item := range value.Seq2() {
			found = append(found, secretsIn(item, secret)...)
		}
	case kind == reflect.String && secret && value.Len() > 0:
		return []string{value.String()}
	}
	return found
}

// Validate runs a group's rules again, after something other than Decode has changed it.
func Validate(group any) error {
	if problems := validate(reflect.ValueOf(group).Elem()); len(problems) > 0 {
		return Problems(problems)
	}
	return nil
}
