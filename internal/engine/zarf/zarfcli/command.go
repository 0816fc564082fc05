// Package zarfcli runs zarf's own command tree, in a child that is this binary under the name zarf.
package zarfcli

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/shell"
)

// Command is one run of zarf, in two forms: what the child gets, and what an operator would type.
// They differ where the child gets secrets in a private file, or a staged copy of the user's input.
type Command struct {
	// Components are those that zarf will run, in order. They give progress its total.
	Components []string
	// Secretive are the components whose actions set sensitive variables. We never learn those values,
	// so once one has started, nothing that could quote them is taken from zarf's output.
	Secretive []string
	// SecretiveFromStart names such a component in a command that does not announce its
	// components, as a removal does not.
	SecretiveFromStart string
	// BeforeHelm, if set, is called before each of zarf's Helm operations, and zarf waits for it.
	// An error ends zarf at once.
	BeforeHelm func(HelmOperation) error
	// MayCreateCluster gives actions the user's own kubeconfig, where the task chooses no context: what a tool such as
	// kind adds to our private copy would be lost.
	MayCreateCluster bool
	// NoCluster keeps zarf from every cluster, and leaves the task's kubeconfig unread.
	NoCluster bool
	// Timeout bounds each wait that zarf does not. If it is zero that is zarf's default, and actions have no limit.
	Timeout time.Duration
	// InjectsData says that a component has data injections.
	InjectsData bool

	words         []string
	passed, shown arguments
	config        map[string]any
	env           map[string]string
}

type arguments struct {
	positional string
	flags      map[string][]string
}

// New starts a command of zarf's, such as New("package", "deploy").
func New(words ...string) *Command {
	return &Command{
		words:  words,
		passed: arguments{flags: map[string][]string{}},
		shown:  arguments{flags: map[string][]string{}},
		config: map[string]any{},
		env:    map[string]string{},
	}
}

// Arg sets the positional argument, in both forms.
func (c *Command) Arg(value string) {
	c.passed.positional, c.shown.positional = value, value
}

// PassArg replaces the positional argument for the child alone.
func (c *Command) PassArg(value string) {
	c.passed.positional = value
}

// Flag sets a flag in both forms, once for each value. With no values it removes the flag.
func (c *Command) Flag(name string, values ...string) {
	c.PassFlag(name, values...)
	c.ShowFlag(name, values...)
}

// PassFlag is Flag for the child alone.
func (c *Command) PassFlag(name string, values ...string) {
	c.passed.flags[name] = values
}

// ShowFlag is Flag for the operator's form alone.
func (c *Command) ShowFlag(name string, values ...string) {
	c.shown.flags[name] = values
}

// Config sets a dotted key, such as "init.git.push_password", in the child's private config file.
func (c *Command) Config(key string, value any) {
	c.config[key] = value
}

// Env sets a variable in the child's environment.
func (c *Command) Env(name, value string) {
	c.env[name] = value
}

// AddParams renders each parameter that is set and has a `flag` tag. One with a `config` tag too goes in the
// private config file, under that key; every secret needs one.
func (c *Command) AddParams(groups ...any) {
	for _, group := range groups {
		for _, field := range fieldsOf(group) {
			flag, key := field.Tag.Get("flag"), field.Tag.Get("config")
			if flag == "" || field.In(group).IsZero() {
				continue
			}
			values := flagValues(field.In(group))
			switch {
			case field.Secret:
				c.ShowFlag(flag, redact.Placeholder)
				c.Config(key, values[0])
			case key != "":
				c.ShowFlag(flag, values...)
				c.Config(key, field.In(group).Interface())
			default:
				c.Flag(flag, values...)
			}
		}
	}
}

func fieldsOf(group any) []params.Field {
	return params.Fields(reflect.Indirect(reflect.ValueOf(group)).Type())
}

func flagValues(value reflect.Value) []string {
	value = reflect.Indirect(value)
	if _, printsItself := reflect.TypeAssert[fmt.Stringer](value); printsItself || value.Kind() != reflect.Slice {
		return []string{fmt.Sprint(value.Interface())}
	}
	var values []string
	for _, item := range value.Seq2() {
		values = append(values, fmt.Sprint(item.Interface()))
	}
	return values
}

// Argv is what the child gets after its name, less the logging and temporary folder flags that Run adds.
func (c *Command) Argv() []string {
	argv := append(slices.Clone(c.words), c.passed.renderFlags()...)
	if c.passed.positional != "" {
		// After "--", a file name that starts with a dash is still a file name.
		argv = append(argv, "--", c.passed.positional)
	}
	return argv
}

// Settings is the content of the child's private config file.
func (c *Command) Settings() map[string]any {
	settings := map[string]any{}
	for key, value := range c.config {
		path := strings.Split(key, ".")
		section := settings
		for _, name := range path[:len(path)-1] {
			inner, exists := section[name].(map[string]any)
			if !exists {
				inner = map[string]any{}
				section[name] = inner
			}
			section = inner
		}
		section[path[len(path)-1]] = value
	}
	return settings
}

// String is the command as an operator would type it into a shell, with no secrets.
func (c *Command) String() string {
	words := append([]string{"zarf"}, c.words...)
	if c.shown.positional != "" {
		words = append(words, c.shown.positional)
	}
	words = append(words, c.shown.renderFlags()...)
	for i, word := range words {
		words[i] = shell.Quote(urlPassword.ReplaceAllString(word, "${1}"+redact.Placeholder+"@"))
	}
	return strings.Join(words, " ")
}

var urlPassword = regexp.MustCompile(`(://[^/:@]*:)[^/]*@`)

// renderFlags writes --flag=value: zarf takes the word after some flags for a positional argument.
func (a arguments) renderFlags() []string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(a.flags)) {
		for _, value := range a.flags[name] {
			words = append(words, "--"+name+"="+value)
		}
	}
	return words
}
