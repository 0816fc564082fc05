package ansible

import (
	"maps"
	"strings"
)

// Args is a module's parameters, or a set of variables.
type Args = map[string]any

// Target is anything with a kubeconfig: a cluster, one of its users or one of its links.
type Target interface{ Kubeconfig() string }

type settings struct {
	flags, env     []string
	vars, keywords Args
	files          map[string]string
	inventory      string
	core           Core
	check, diff    bool
}

// Option changes how Ansible, or a module's binary, is run.
type Option func(*settings)

func collect(options []Option) settings {
	s := settings{
		vars: Args{}, keywords: Args{}, files: map[string]string{}, core: Default,
		inventory: "localhost ansible_connection=local\n",
	}
	for _, option := range options {
		option(&s)
	}
	return s
}

// On sets KUBECONFIG in Ansible's environment.
func On(target Target) Option { return Env("KUBECONFIG=" + target.Kubeconfig()) }

// Env adds NAME=value entries to an otherwise minimal environment.
func Env(entries ...string) Option { return func(s *settings) { s.env = append(s.env, entries...) } }

// Check is --check.
func Check() Option { return func(s *settings) { s.check = true } }

// Diff is --diff.
func Diff() Option { return func(s *settings) { s.diff = true } }

// Verbosity is that many -v flags.
func Verbosity(level int) Option { return Flags("-" + strings.Repeat("v", level)) }

// Flags adds to ansible-playbook's arguments.
func Flags(flags ...string) Option { return func(s *settings) { s.flags = append(s.flags, flags...) } }

// Vars adds extra variables.
func Vars(vars Args) Option { return func(s *settings) { maps.Copy(s.vars, vars) } }

// Keywords adds keywords, such as async or become, to the task that Module runs.
func Keywords(keywords Args) Option { return func(s *settings) { maps.Copy(s.keywords, keywords) } }

// Files puts files, as text by path, in the folder where Ansible runs, which is that of a playbook given as text.
func Files(files map[string]string) Option { return func(s *settings) { maps.Copy(s.files, files) } }

// Inventory replaces the inventory, which has only localhost, with INI or YAML text.
func Inventory(text string) Option { return func(s *settings) { s.inventory = text } }

// Core is a release of ansible-core.
type Core string

// The releases that the collection is tested with.
const (
	// Default is Core220, unless E2E_ANSIBLE names the bin folder of another.
	Default Core = "default"
	Core220 Core = "2.20"
	Core214 Core = "2.14"
)

// With chooses the release of ansible-core.
func With(core Core) Option { return func(s *settings) { s.core = core } }
