// Package module is the runtime of an Ansible binary module: one JSON object in, one JSON object out.
package module

import (
	"context"
	"reflect"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
)

const (
	// ZarfVersion is the release of zarf that the modules are built on.
	ZarfVersion = "v0.84.0"
	// Protocol is the version of the contract between the action plugin and a binary.
	Protocol = 1
)

// Spec names and documents a module.
type Spec struct {
	// Name is the module's name within the collection.
	Name    string
	Version string
	Short   string
	// Description holds paragraphs, with a blank line between them.
	Description string
	// Examples is YAML: a list of tasks.
	Examples string
	// ReadOnly modules change nothing but the files that a task asks them to save, and return their keys at the top
	// level rather than under "zarf".
	ReadOnly bool
	// Programs are what the binary becomes when Self starts it under another name, such as "kubectl".
	// Each returns its exit status.
	Programs map[string]func() int
	// Subtasks are the modules that this one runs. It takes their parameters too, but for those in Withheld,
	// and finds them in Task.Given.
	Subtasks []Module
	Withheld []string
}

// Module is a module that a binary can run.
type Module struct {
	Spec

	paramsType reflect.Type
	resultType reflect.Type
	run        func(ctx context.Context, task *Task, params, result any) error
}

// Define makes a module of a function. P is its parameter schema (see package params). R holds its result keys, with
// `json` and `doc` tags; they are returned on every path, failures too, with secrets masked unless a field is tagged
// `result:"verbatim"`. The R of an acting module embeds Report.
func Define[P, R any](spec Spec, run func(ctx context.Context, task *Task, params *P, result *R) error) Module {
	spec.Version = strings.TrimSpace(spec.Version)
	return Module{
		Spec:       spec,
		paramsType: reflect.TypeFor[P](),
		resultType: reflect.TypeFor[R](),
		run: func(ctx context.Context, task *Task, params, result any) error {
			typedParams, _ := params.(*P)
			typedResult, _ := result.(*R)
			return run(ctx, task, typedParams, typedResult)
		},
	}
}

// DirectoryChooser is a module's parameters that choose the working directory of a task which names none.
type DirectoryChooser interface {
	ChooseDirectory(current environ.Env) environ.Env
}

// Common holds the parameters that every module takes, so that one set of module defaults fits them all.
type Common struct {
	Kubeconfig    kubeconfig.Source `param:"kubeconfig" doc:"The path of a kubeconfig on the host, or the kubeconfig itself as a mapping, as text or in base64. Unset, the K8S_AUTH_* variables apply, then KUBECONFIG (which may be a list), then ~/.kube/config, and last the service account of the pod that the module runs in."`
	Context       string            `param:"context" doc:"The kubeconfig context to use, in place of its current one."`
	Directory     string            `param:"directory,path" doc:"The working directory: relative paths, package actions and relative file targets start here."`
	Tmpdir        string            `param:"tmpdir,path" doc:"Where the run keeps its private temporary folder. An init needs room there for the whole package, and a deploy for about three times its components without their images. Unset, TMPDIR or /tmp."`
	StatusFile    string            `param:"status_file,path" doc:"A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE, or a temporary file from which the controller prints live progress."`
	LogLevel      string            `param:"log_level" choices:"warn,info,debug,trace" doc:"How much goes to log_file. Unset, info. trace is the same as debug."`
	LogFile       string            `param:"log_file,path" doc:"A file on the host to which a task that changes something, or fails, adds a masked log: its steps, zarf's records and the output of actions. The file gets mode 0600, and its folder must exist. Nothing is written in check mode."`
	LogFormat     string            `param:"log_format" doc:"Accepted for playbooks that set it, and without effect."`
	ZarfBinary    string            `param:"zarf_binary" doc:"Accepted for playbooks that set it, and without effect, as zarf is built in."`
	WrapperBinary string            `param:"wrapper_binary" doc:"A copy of the module's program that is already on the host, to run in place of the collection's. Looked up on PATH unless it holds a slash."`
	BinaryDir     string            `param:"binary_dir" doc:"The folder on the host in which the module's program is cached. It must allow execution."`
	Parameters    map[string]any    `param:"parameters" doc:"More parameters, as a mapping. A parameter given in both places is an error."`
}
