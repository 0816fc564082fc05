package zarfcli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Config is the parameter group for a task's own zarf config file.
type Config struct {
	ZarfConfig string `param:"zarf_config,path" doc:"A zarf config file (TOML, YAML or JSON) whose settings stand in for parameters that are unset. No other config file, and no ZARF_* variable, has any effect."`
}

// configKeys maps each parameter to its key in a zarf config file. An entry that starts with a command is for it alone.
var configKeys = map[string]string{
	"architecture":             "architecture",
	"cache":                    "cache",
	"plain_http":               "plain_http",
	"insecure_skip_tls_verify": "insecure_skip_tls_verify",

	"oci_concurrency":                "package.oci_concurrency",
	"verify":                         "package.verify",
	"public_key":                     "package.public_key",
	"certificate_identity":           "package.certificate_identity",
	"certificate_identity_regexp":    "package.certificate_identity_regexp",
	"certificate_oidc_issuer":        "package.certificate_oidc_issuer",
	"certificate_oidc_issuer_regexp": "package.certificate_oidc_issuer_regexp",
	"trusted_root":                   "package.trusted_root",
	"insecure_ignore_tlog":           "package.insecure_ignore_tlog",
	"use_signed_timestamps":          "package.use_signed_timestamps",
	"output_directory":               "package.pull.output_directory",

	"components":                "package.deploy.components",
	"init components":           "init.components",
	"set_variables":             "package.deploy.set",
	"set_values":                "package.deploy.set_values",
	"package remove set_values": "package.remove.set_values",
	"values":                    "package.deploy.values",
	"package remove values":     "",
	"package deploy shasum":     "package.deploy.shasum",
	"timeout":                   "package.deploy.timeout",
	"package remove timeout":    "",
	"namespace":                 "package.deploy.namespace",
	"retries":                   "package.deploy.retries",
	"connected":                 "package.deploy.connected",

	"storage_class":          "init.storage_class",
	"git_url":                "init.git.url",
	"git_push_username":      "init.git.push_username",
	"git_push_password":      "init.git.push_password",
	"git_pull_username":      "init.git.pull_username",
	"git_pull_password":      "init.git.pull_password",
	"registry_url":           "init.registry.url",
	"registry_port":          "init.registry.port",
	"injector_port":          "init.registry.injector_port",
	"injector_image":         "init.registry.injector_image",
	"registry_secret":        "init.registry.secret",
	"registry_push_username": "init.registry.push_username",
	"registry_push_password": "init.registry.push_password",
	"registry_pull_username": "init.registry.pull_username",
	"registry_pull_password": "init.registry.pull_password",
	"agent_tls_ca":           "init.agent.tls_ca",
	"agent_tls_cert":         "init.agent.tls_cert",
	"agent_tls_key":          "init.agent.tls_key",
	"agent_mutation_policy":  "init.agent.mutation_policy",
}

// olderKeys are the deprecated spellings that zarf still reads.
var olderKeys = map[string]string{"cache": "zarf_cache", "init.registry.port": "init.registry.nodeport"}

// Underlay is a mapping parameter that takes the config file's entries beneath its own, rather than in their place.
type Underlay interface {
	Underlay(value any) error
}

// Resolve fills the unset parameters of group from the config file, for the given command of zarf's,
// and warns of the settings around the task that zarf itself would have obeyed. Call it first, on every run.
func (c Config) Resolve(task *module.Task, command *Command, group any) error {
	warnOfAmbient(task, c.ZarfConfig)
	if c.ZarfConfig == "" {
		return nil
	}
	file, err := readConfig(c.ZarfConfig)
	if err != nil {
		return fmt.Errorf("zarf_config: %w", err)
	}
	if folder := lookup(file, "tmp_dir"); folder != nil && task.Common.Tmpdir == "" {
		task.SetTmpdir(task.Env.Expand(params.String(folder)))
	}
	// These have no parameter, and reach zarf as they are.
	for _, key := range []string{"features", "init.artifact"} {
		if value := lookup(file, key); value != nil {
			command.Config(key, value)
		}
	}
	if token := lookup(file, "init.artifact.push_token"); token != nil {
		task.Secrets.Add(params.String(token))
	}
	var problems []error
	for _, field := range fieldsOf(group) {
		key, isOwn := configKeys[strings.Join(command.words, " ")+" "+field.Name]
		if !isOwn {
			key = configKeys[field.Name]
		}
		problems = append(problems, fill(task.Env, field, group, file, key))
	}
	task.Secrets.Add(params.Secrets(group)...)
	problems = append(problems, params.Validate(group))
	params.AnchorPaths(task.Env, group)
	return errors.Join(problems...)
}

func fill(env environ.Env, field params.Field, group any, file map[string]any, key string) error {
	value := lookup(file, key)
	if value == nil {
		value = lookup(file, olderKeys[key])
	}
	if value == nil {
		return nil
	}
	if mapping, ok := reflect.TypeAssert[Underlay](field.In(group).Addr()); ok {
		if err := mapping.Underlay(value); err != nil {
			return fmt.Errorf("%s in zarf_config: %w", key, err)
		}
		return nil
	}
	if !field.In(group).IsZero() {
		return nil
	}
	if truth, isBool := value.(bool); isBool && field.Name == "verify" { // Its older form.
		value = map[bool]string{true: "always", false: "if-possible"}[truth]
	}
	return field.SetIn(env, group, key+" in zarf_config", value)
}

func readConfig(path string) (map[string]any, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	file := map[string]any{}
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		var syntax toml.ParseError
		if err := toml.Unmarshal(text, &file); errors.As(err, &syntax) {
			// The parser's message quotes the text, which may be a password.
			return nil, fmt.Errorf("%s is not valid TOML at line %d", path, syntax.Position.Line)
		} else if err != nil {
			return nil, fmt.Errorf("%s is not valid TOML", path)
		}
		return file, nil
	}
	if file, err = textfile.Mapping(text); err != nil {
		return nil, fmt.Errorf("%s: %w; a zarf config file is YAML, JSON, or TOML if it is named .toml", path, err)
	}
	return file, nil
}

// lookup finds a dotted key as zarf does: in any case, and nested or written with its dots.
func lookup(section map[string]any, key string) any {
	for name, value := range section {
		name = strings.ToLower(name)
		if name == key && key != "" {
			return value
		}
		inner, isSection := value.(map[string]any)
		if rest, within := strings.CutPrefix(key, name+"."); within && isSection {
			if found := lookup(inner, rest); found != nil {
				return found
			}
		}
	}
	return nil
}

func warnOfAmbient(task *module.Task, ownFile string) {
	for _, name := range task.Env.Names("ZARF_") {
		if !strings.HasPrefix(name, "ZARF_ANSIBLE_") && name != "ZARF_STATUS_FILE" {
			task.Warn("the environment variable %s has no effect; use the module's parameters, or zarf_config", name)
		}
	}
	if ownFile != "" {
		return
	}
	for _, folder := range []string{".", task.Env.Expand("~/.zarf")} {
		for _, extension := range []string{"toml", "yaml", "yml", "json"} {
			path := task.Env.Abs(filepath.Join(folder, "zarf-config."+extension))
			if _, err := os.Stat(path); err == nil {
				task.Warn("%s has no effect; to use it, name it in zarf_config", path)
			}
		}
	}
}
