package k3s

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
)

// service is what systemd starts k3s with.
type service struct {
	args []string
	env  map[string]string
}

// readService joins a unit with the drop-ins and the environment files that this host has for it.
func readService(path, unit string) (service, error) {
	unit, err := withDropIns(path, unit)
	if err != nil {
		return service{}, err
	}
	name := filepath.Base(path)
	bare := strings.TrimSuffix(name, ".service")
	directives := directivesOf(strings.NewReplacer("%%", "%", "%n", name, "%N", bare, "%p", bare).Replace(unit))
	env, err := environmentOf(directives)
	if err != nil {
		return service{}, err
	}
	words, err := shellquote.Split(strings.Join(directives["ExecStart"], " "))
	if err != nil {
		return service{}, fmt.Errorf("cannot read the arguments of the k3s service: %w; check the quotes in K3S_ARGS",
			err)
	}
	return service{args: expand(words, env), env: env}, nil
}

func withDropIns(path, unit string) (string, error) {
	paths, err := dropIns(fromRoot(path), ".conf")
	for i := 0; i < len(paths) && err == nil; i++ {
		var text string
		text, err = readOptional(paths[i])
		unit += "\n" + text
	}
	return unit, err
}

// assignments lists the lines of a unit or an environment file that give a name a value.
func assignments(text string) (pairs [][2]string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		// A comment keeps its sign, and so matches no name.
		if name, value, found := strings.Cut(line, "="); found {
			pairs = append(pairs, [2]string{strings.TrimSpace(name), strings.TrimSpace(value)})
		}
	}
	return pairs
}

// directivesOf gathers each directive's values. An empty one takes back those before it.
func directivesOf(unit string) map[string][]string {
	directives := map[string][]string{}
	for _, pair := range assignments(unit) {
		name, value := pair[0], pair[1]
		if value == "" {
			delete(directives, name)
		} else {
			directives[name] = append(directives[name], value)
		}
	}
	return directives
}

// environmentOf lets the files win over the unit's own variables, and a later file over an earlier one.
func environmentOf(directives map[string][]string) (map[string]string, error) {
	env := map[string]string{}
	for _, line := range directives["Environment"] {
		entries, _ := shellquote.Split(line) // systemd too passes over what it cannot parse.
		for _, entry := range entries {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
	}
	for _, pattern := range directives["EnvironmentFile"] {
		pattern = strings.TrimPrefix(pattern, "-")
		paths, _ := filepath.Glob(pattern)
		if paths == nil {
			paths = []string{pattern} // Glob does not say that a folder is closed to this user.
		}
		for _, path := range paths {
			text, err := readOptional(path)
			if err != nil {
				return nil, err
			}
			for _, pair := range assignments(text) {
				env[pair[0]] = unquote(pair[1])
			}
		}
	}
	return env, nil
}

// unquote keeps the spaces in a value that has no quotes, as systemd does.
func unquote(value string) string {
	if words, err := shellquote.Split(value); err == nil && len(words) == 1 {
		return words[0]
	}
	return value
}

var (
	wholeVariable  = regexp.MustCompile(`^\$\w+$`)
	bracedVariable = regexp.MustCompile(`\$\{\w+\}`)
)

// expand splits $NAME into arguments, and puts ${NAME} into its argument as it is.
func expand(words []string, env map[string]string) (args []string) {
	for _, word := range words {
		if wholeVariable.MatchString(word) {
			split, _ := shellquote.Split(env[word[1:]])
			args = append(args, split...)
			continue
		}
		args = append(args, bracedVariable.ReplaceAllStringFunc(word, func(found string) string {
			return env[strings.Trim(found, "${}")]
		}))
	}
	return args
}
