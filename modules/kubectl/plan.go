package kubectl

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/zarf-ansible/zarf-ansible/modules/kubectl/internal/child"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// effect is what can be known of a command's effect.
type effect int

const (
	opaque effect = iota
	readOnly
	observed
)

// effects has the commands that are not opaque. A command's entry also covers subcommands that have none.
var effects = map[string]effect{
	"api-resources": readOnly, "api-versions": readOnly, "apply view-last-applied": readOnly, "auth can-i": readOnly,
	"auth whoami": readOnly, "cluster-info": readOnly, "completion": readOnly, "config current-context": readOnly,
	"config get-clusters": readOnly, "config get-contexts": readOnly,
	"config get-users": readOnly, "config view": readOnly,
	"describe": readOnly, "diff": readOnly, "events": readOnly, "explain": readOnly, "get": readOnly, "help": readOnly,
	"kustomize": readOnly, "logs": readOnly, "options": readOnly, "plugin list": readOnly, "rollout history": readOnly,
	"rollout status": readOnly, "top": readOnly, "version": readOnly, "wait": readOnly,

	"annotate": observed, "apply": observed, "cordon": observed,
	"create": observed, "delete": observed, "label": observed,
	"patch": observed, "scale": observed, "taint": observed, "uncordon": observed,

	"apply edit-last-applied": opaque, "create token": opaque,
}

// opaqueFlags make a command write a file, open an editor, or send a request that has no dry run.
var opaqueFlags = map[string][]string{
	"cluster-info dump": {"output-directory"}, "kustomize": {"output"}, "create": {"raw", "edit"}, "delete": {"raw"},
}

// runsAlone lists the commands with subcommands that do something without one. The others only print their help.
var runsAlone = []string{"apply", "create", "cluster-info"}

// plan is a command line as kubectl's own parser reads it.
type plan struct {
	// verb is the command with its subcommands, such as "rollout status".
	verb   string
	effect effect
	// flags holds the values of those that were given, by their long names.
	flags func(name string) string
	args  []string
	// filenames holds the values of --filename.
	filenames []string
	// flagsEnd is the index of the "--" in args, or else their length.
	flagsEnd int
}

// parsing lets one task at a time use kubectl's parser, which keeps some flags in globals.
var parsing sync.Mutex

func newPlan(args []string) (plan, error) {
	parsing.Lock()
	defer parsing.Unlock()
	root := child.Tree(genericiooptions.IOStreams{In: strings.NewReader(""), Out: io.Discard, ErrOut: io.Discard}, nil)
	root.SetOut(io.Discard)
	root.Args = cobra.ArbitraryArgs
	command, rest, err := root.Find(args)
	if err != nil {
		return plan{}, err
	}
	command.InitDefaultHelpFlag()
	parseErr := command.ParseFlags(rest)
	p := plan{
		verb: strings.TrimSpace(strings.TrimPrefix(command.CommandPath(), root.Name())),
		args: args, flagsEnd: len(args),
	}
	p.flags = func(name string) string {
		if flag := command.Flag(name); flag != nil && flag.Changed {
			return flag.Value.String()
		}
		return ""
	}
	if flag := command.Flag("filename"); flag != nil {
		if list, isList := flag.Value.(interface{ GetSlice() []string }); isList {
			p.filenames = list.GetSlice()
		}
	}
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		p.flagsEnd -= command.Flags().NArg() - dash + 1
	}
	if words := command.Flags().Args(); len(words) > 0 && command.HasSubCommands() {
		return p, unknownCommand(command, words[0])
	}
	switch {
	case parseErr != nil:
		return p, fmt.Errorf("%s: %w", command.CommandPath(), parseErr)
	case p.isSet("help"):
		p.effect = readOnly
	case command.HasSubCommands() && !slices.Contains(runsAlone, p.verb):
		return p, fmt.Errorf("%s needs a command, one of: %s",
			command.CommandPath(), strings.Join(subcommands(command), ", "))
	case p.isSet("enable-alpha-plugins"):
		return p, errors.New("this module runs no plugins; remove --enable-alpha-plugins")
	default:
		p.effect = p.classify()
	}
	return p, nil
}

func (p plan) classify() effect {
	if slices.ContainsFunc(opaqueFlags[p.verb], p.isSet) {
		return opaque
	}
	if p.isSet("local") || (p.isSet("dry-run") && p.flags("dry-run") != "none" && !p.isSet("raw")) {
		return readOnly
	}
	for words := strings.Fields(p.verb); len(words) > 0; words = words[:len(words)-1] {
		if known, isKnown := effects[strings.Join(words, " ")]; isKnown {
			return known
		}
	}
	return opaque
}

// isSet reports whether a flag was given, and not as false.
func (p plan) isSet(name string) bool {
	return !slices.Contains([]string{"", "false", "False", "FALSE", "f", "F", "0"}, p.flags(name))
}

// with returns the arguments with more flags, placed where they win over the task's own.
func (p plan) with(flags ...string) []string {
	return slices.Concat(p.args[:p.flagsEnd], flags, p.args[p.flagsEnd:])
}

func unknownCommand(parent *cobra.Command, word string) error {
	hint := params.Suggest(word, subcommands(parent))
	if word == child.Name || strings.Contains(word, " ") {
		hint = "give args as a list with one word to an item, such as [get, pods]"
	}
	first, _, _ := strings.Cut(word, " ") // A whole command line can hold secrets.
	return fmt.Errorf("%s has no command %q, and this module runs no plugins; %s", parent.CommandPath(), first, hint)
}

func subcommands(parent *cobra.Command) []string {
	var names []string
	for _, command := range parent.Commands() {
		if command.IsAvailableCommand() {
			names = append(names, command.Name())
		}
	}
	return names
}
