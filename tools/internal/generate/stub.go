package generate

import (
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// stubFormat has nothing but assignments, by which ansible-test knows a module that is only documentation.
const stubFormat = `# %s
# SPDX-License-Identifier: Apache-2.0
# The documentation of %s. The action plugin runs the module's program.

DOCUMENTATION = r"""
%s"""

EXAMPLES = r"""
%s"""

RETURN = r"""
%s"""
`

// stub is the file by which Ansible resolves a module, and from which ansible-doc reads its page.
func stub(m module.Description, parameters, results history) ([]byte, error) {
	diffSupport := "full"
	if m.ReadOnly {
		diffSupport = "none"
	}
	keys := map[string]any{
		"module":            m.Name,
		"short_description": strings.TrimSuffix(m.Short, "."),
		"description":       m.Description,
		"author":            []string{"The zarf-ansible authors (@zarf-ansible)"},
		"options":           ansibleOptions(m.Options, parameters),
		"attributes": map[string]any{
			"check_mode": attribute("Runs in check mode without changing anything.", "full"),
			"diff_mode":  attribute("Shows what changed, or would change, in diff mode.", diffSupport),
			"async":      attribute("Runs under async, which needs Python on the host.", "full"),
		},
		"notes": []string{
			manualNote(m.Name),
			"Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) " +
				"apply to the parameters that this module has.",
		},
	}
	if parameters.version() != "" {
		keys["version_added"] = parameters.version()
	}
	documentation, documentationErr := yaml.Marshal(keys)
	returns, returnsErr := yaml.Marshal(ansibleReturns(m.Returns, results))
	var tasks []map[string]any
	examplesErr := yaml.Unmarshal([]byte(m.Examples), &tasks)
	if examplesErr != nil || len(tasks) == 0 {
		examplesErr = errors.Join(errors.New("its examples must be a YAML list of tasks"), examplesErr)
	}
	if strings.Contains(string(documentation)+m.Examples+string(returns), `"""`) {
		return nil, errors.New(`its documentation holds """, which would end the Python string`)
	}
	return fmt.Appendf(nil, stubFormat, notice, m.Name, documentation, m.Examples, returns),
		errors.Join(documentationErr, returnsErr, examplesErr)
}

func attribute(description, support string) map[string]string {
	return map[string]string{"description": description, "support": support}
}

type ansibleOption struct {
	module.Option

	Suboptions   map[string]ansibleOption `json:"suboptions,omitempty"`
	VersionAdded string                   `json:"version_added,omitempty"`
}

// ansibleOptions leaves only the keys that ansible-doc knows.
func ansibleOptions(options map[string]module.Option, past history) map[string]ansibleOption {
	known := map[string]ansibleOption{}
	for name, option := range options {
		option.Description = describe(option)
		option.Secret, option.Common = false, false
		known[name] = ansibleOption{option, ansibleOptions(option.Suboptions, past.of(name)), past.of(name).version()}
	}
	return known
}

type ansibleReturn struct {
	module.Return

	Contains     map[string]ansibleReturn `json:"contains,omitempty"`
	VersionAdded string                   `json:"version_added,omitempty"`
}

func ansibleReturns(returns map[string]module.Return, past history) map[string]ansibleReturn {
	dated := map[string]ansibleReturn{}
	for name, key := range returns {
		dated[name] = ansibleReturn{key, ansibleReturns(key.Contains, past.of(name)), past.of(name).version()}
	}
	return dated
}

func describe(option module.Option) string {
	if option.Secret {
		return option.Description + " Masked in all output."
	}
	return option.Description
}
