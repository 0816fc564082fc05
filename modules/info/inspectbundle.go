package info

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

type bundledInfo struct {
	Name       string          `json:"name" doc:"The name that the bundle gives it."`
	Version    string          `json:"version" doc:"Its version, or empty."`
	Type       string          `json:"package_type" doc:"init for an init package, else package."`
	Identity   string          `json:"identity" result:"verbatim" doc:"The SHA-256 of its zarf.yaml."`
	Definition map[string]any  `json:"definition" doc:"Its zarf.yaml."`
	Components []componentInfo `json:"components" doc:"All its components, in order."`
	Selected   []string        `json:"selected_components" doc:"The names of those that a deploy of the bundle would run."`
	Images     []string        `json:"images" doc:"The images that the bundle holds for it, each with its digest."`
	Signed     bool            `json:"signed" doc:"Whether it claims a signature."`
	Verified   bool            `json:"verified" doc:"Whether this task proved its own signature."`
}

func (r *inspectResult) describeBundle(task *module.Task, bundle *source.Parcel, p *inspectParams) (err error) {
	if len(p.Components) > 0 {
		return fmt.Errorf("%s is a bundle, which chooses its packages' components itself; leave components out",
			bundle.Bundle.Ref)
	}
	r.Name = bundle.Name
	r.Version = bundle.Version
	r.Architecture = bundle.Architecture
	r.Type = string(bundle.Kind)
	r.Signed, r.Verified = bundle.Bundle.IsSigned()
	if r.Definition, err = plainBundle(bundle.Bundle.Definition); err != nil {
		return err
	}
	flagged := flaggedIn(r.Definition)
	for _, member := range bundle.Members {
		if err := member.CheckSupported(); err != nil {
			task.Warn("this may be incomplete, and a deploy would be refused: %v", err)
		}
		var own inspectResult
		if err := own.describe(task, withFlags(member.Definition, flagged), member.SelectAsBundled, nil); err != nil {
			return err
		}
		r.Packages = append(r.Packages, bundledInfo{
			Name: own.Name, Version: own.Version, Type: own.Type, Identity: member.Identity,
			Definition: own.Definition, Components: own.Components, Selected: own.Selected,
			Images: member.HeldImages(), Signed: member.Signed, Verified: member.Verified,
		})
	}
	task.Msg = fmt.Sprintf("%s: a bundle of %s",
		strings.TrimSpace(r.Name+" "+r.Version), wording.Count(len(r.Packages), "package"))
	return nil
}

// plainBundle masks the secrets in a bundle's overrides.
func plainBundle(raw []byte) (map[string]any, error) {
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, err
	}
	parsed, err := parseData(text)
	if err != nil {
		return nil, err
	}
	definition, _ := parsed.(map[string]any)
	flagged := flaggedIn(definition)
	eachOverride(definition, func(override map[string]any) {
		for _, key := range []string{"value", "default"} {
			if value, isSet := override[key]; isSet {
				override[key] = maskedOverride(override, value, flagged)
			}
		}
	})
	return definition, nil
}

// flaggedIn names the variables that an override calls sensitive, which they then are in the whole bundle.
func flaggedIn(bundle map[string]any) map[string]bool {
	flagged := map[string]bool{}
	eachOverride(bundle, func(override map[string]any) {
		if isFlagged, _ := params.Bool(override["sensitive"]); isFlagged {
			flagged[overrideName(override)] = true
		}
	})
	return flagged
}

func withFlags(definition v1alpha1.ZarfPackage, flagged map[string]bool) v1alpha1.ZarfPackage {
	definition.Variables = slices.Clone(definition.Variables)
	for i, variable := range definition.Variables {
		definition.Variables[i].Sensitive = variable.Sensitive || flagged[variable.Name]
	}
	return definition
}

func eachOverride(node any, visit func(override map[string]any)) {
	switch typed := node.(type) {
	case []any:
		for _, item := range typed {
			eachOverride(item, visit)
		}
	case map[string]any:
		if _, isOverride := typed["path"].(string); isOverride && typed["ref"] == nil {
			visit(typed)
			return
		}
		for _, child := range typed {
			eachOverride(child, visit)
		}
	}
}

func overrideName(override map[string]any) string {
	name, _ := override["name"].(string)
	return strings.ToUpper(name)
}

// maskedOverride goes by the override's name, its path and its flag.
func maskedOverride(override map[string]any, value any, flagged map[string]bool) any {
	// Under its own path, the value is judged as it would be in a chart's values.
	steps := strings.Split(params.String(override["path"]), ".")
	tree := map[string]any{steps[len(steps)-1]: value}
	for i := len(steps) - 2; i >= 0; i-- {
		tree = map[string]any{steps[i]: tree}
	}
	var all []string
	name, _ := override["name"].(string)
	isFlagged, _ := params.Bool(override["sensitive"])
	if isFlagged || (name != "" && flagged[overrideName(override)]) || redact.IsSecretName(name) {
		all = []string{""}
	}
	var masked any = redact.Replace(tree, all, func(any) any { return redact.Placeholder })
	for _, step := range steps {
		within, _ := masked.(map[string]any)
		masked = within[step]
	}
	return redact.ReplaceAddressPasswords(masked, func(string) string { return redact.Placeholder })
}
