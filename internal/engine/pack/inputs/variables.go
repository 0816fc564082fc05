// Package inputs reads the variables and values that a task gives a package, and hands them to zarf byte for byte.
package inputs

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Variables is the set_variables parameter, keyed by upper-case name as zarf has it.
type Variables map[string]string

// ParamType implements params.Unmarshaler.
func (*Variables) ParamType() string { return "dict" }

// UnmarshalParam keeps each value's text, and spells booleans as YAML does. A null leaves a variable unset.
func (v *Variables) UnmarshalParam(value any) error {
	entries, err := params.Dict(value)
	problems := []error{err}
	*v = Variables{}
	for _, given := range slices.Sorted(maps.Keys(entries)) {
		name := strings.ToUpper(given)
		if _, repeated := (*v)[name]; repeated {
			problems = append(problems,
				fmt.Errorf("%s is given twice: zarf ignores the case of a variable's name", name))
		}
		switch typed := entries[given].(type) {
		case nil:
		case []any, map[string]any:
			problems = append(problems,
				fmt.Errorf("%s is a list or a mapping, and a variable is text; use set_values, "+
					"or make it text with the to_json filter", given))
		case bool:
			(*v)[name] = strconv.FormatBool(typed)
		default:
			(*v)[name] = params.String(typed)
		}
		if strings.ContainsRune((*v)[name], 0) {
			problems = append(problems,
				fmt.Errorf("%s holds a NUL character, which no variable can carry; encode it with b64encode", given))
		}
	}
	return errors.Join(problems...)
}

// Underlay implements zarfcli.Underlay.
func (v *Variables) Underlay(value any) error {
	var beneath Variables
	if err := beneath.UnmarshalParam(value); err != nil {
		return err
	}
	maps.Copy(beneath, *v)
	*v = beneath
	return nil
}

// AddTo gives the variables to a command. The operator's form names them, but shows no value: any may be a secret.
func (v Variables) AddTo(command *zarfcli.Command) {
	if len(v) == 0 {
		return
	}
	var shown []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		shown = append(shown, name+"="+redact.Placeholder)
	}
	command.ShowFlag("set-variables", shown...)
	command.Config("package.deploy.set", map[string]string(v))
}
