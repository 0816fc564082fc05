package released

import (
	"bytes"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
	// The compiler names the results of a function that ranges over an iterator.
	compilersName = regexp.MustCompile(`#rv\d+ `)
)

// declarer writes a package as Go source with no function bodies. Export data would be simpler, but it is binary, and
// carries every type of zarf and Kubernetes that a declaration can reach.
type declarer struct {
	pkg *types.Package
	// imports gives the name under which the source imports each path.
	imports map[string]string
}

// declare returns the source of the exported names and of the other types that they mention, and what that imports.
func declare(pkg *types.Package) (source string, imports []string) {
	d := declarer{pkg, map[string]string{}}
	var head, body strings.Builder
	names := slices.DeleteFunc(slices.Clone(pkg.Scope().Names()), func(name string) bool { return !token.IsExported(name) })
	for i := 0; i < len(names); i++ {
		text := d.object(pkg.Scope().Lookup(names[i]))
		fmt.Fprintln(&body, compilersName.ReplaceAllString(text, "_ "))
		for _, word := range identifier.FindAllString(text, -1) {
			if _, isType := pkg.Scope().Lookup(word).(*types.TypeName); isType && !slices.Contains(names, word) {
				names = append(names, word)
			}
		}
	}
	imports = slices.Sorted(maps.Keys(d.imports))
	fmt.Fprintln(&head, "package", pkg.Name())
	for _, path := range imports {
		fmt.Fprintf(&head, "import %s %q\n", d.imports[path], path)
	}
	return head.String() + body.String(), imports
}

func (d declarer) qualify(other *types.Package) string {
	if other == d.pkg {
		return ""
	}
	if d.imports[other.Path()] == "" {
		name := other.Name()
		for d.pkg.Scope().Lookup(name) != nil || slices.Contains(slices.Collect(maps.Values(d.imports)), name) {
			name += "_"
		}
		d.imports[other.Path()] = name
	}
	return d.imports[other.Path()]
}

func (d declarer) object(object types.Object) string {
	switch object := object.(type) {
	case *types.Const:
		return d.constant(object)
	case *types.Func:
		return types.ObjectString(object, d.qualify) + " {}" // A generic one needs a body, which is not checked.
	case *types.TypeName:
		if !object.IsAlias() {
			return d.named(object)
		}
	}
	return types.ObjectString(object, d.qualify)
}

func (d declarer) constant(constant *types.Const) string {
	// An exact value prints as an integer or a quotient of two, so a factor keeps the kind of an untyped one.
	format := "const %[1]s %[2]s = %[3]s"
	if basic, ok := constant.Type().Underlying().(*types.Basic); ok {
		if basic.Info()&types.IsUntyped != 0 {
			format = "const %[1]s = %[3]s"
		}
		if basic.Info()&types.IsFloat != 0 {
			format = strings.Replace(format, "= ", "= 1.0 * ", 1)
		} else if basic.Kind() == types.UntypedRune {
			format += ` * '\x01'`
		}
	}
	return fmt.Sprintf(format, constant.Name(), types.TypeString(constant.Type(), d.qualify), constant.Val().ExactString())
}

func (d declarer) named(name *types.TypeName) string {
	declaration := types.ObjectString(name, d.qualify)
	// A parameter's tags hold its whole documentation, and apidiff does not read them.
	if tagged, ok := name.Type().Underlying().(*types.Struct); ok {
		plain := types.NewStruct(slices.Collect(tagged.Fields()), nil)
		declaration = strings.TrimSuffix(declaration, types.TypeString(tagged, d.qualify)) + types.TypeString(plain, d.qualify)
	}
	text := bytes.NewBufferString(declaration)
	if named, ok := name.Type().(*types.Named); ok {
		for method := range named.Methods() {
			if method.Exported() {
				fmt.Fprintf(text, "\nfunc (%s) %s", types.TypeString(method.Signature().Recv().Type(), d.qualify), method.Name())
				types.WriteSignature(text, method.Signature(), d.qualify)
			}
		}
	}
	return text.String()
}
