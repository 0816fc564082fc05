package generate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
)

// markup matches what ansible-doc shows as code, or else a character that Markdown would not show as it is.
var markup = regexp.MustCompile(`\bC\(([^)]+)\)|[|<*]`)

func escape(text string) string {
	return markup.ReplaceAllStringFunc(text, func(match string) string {
		if len(match) == 1 {
			return `\` + match
		}
		return strings.ReplaceAll(markup.ReplaceAllString(match, "`$1`"), "|", `\|`)
	})
}

// page is a module's page in the manual.
func page(m module.Description, parameters, results history) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, "<!-- %s -->\n\n# airgap.zarf.%s\n\n%s.%s\n",
		notice, m.Name, escape(strings.TrimSuffix(m.Short, ".")), parameters.sentence())
	for _, paragraph := range m.Description {
		fmt.Fprintf(&text, "\n%s\n", escape(paragraph))
	}
	if guide, found := guides[m.Name]; found {
		fmt.Fprintf(&text, "\nStart with [%s](../../%[1]s).\n", strings.TrimPrefix(guide, "docs/"))
	}
	fmt.Fprintf(&text, "\n## Examples\n\n```yaml\n%s```\n", m.Examples)
	for _, common := range []bool{false, true} {
		options := maps.Clone(m.Options)
		maps.DeleteFunc(options, func(_ string, option module.Option) bool { return option.Common != common })
		if len(options) == 0 {
			continue
		}
		heading := "Parameters"
		if common {
			heading = "Parameters of every module"
		}
		fmt.Fprintf(&text, "\n## %s\n\n| Name | Type | Default | Meaning |\n|---|---|---|---|\n", heading)
		optionRows(&text, "", options, parameters)
	}
	text.WriteString("\n## Results\n\n| Key | Type | Returned | Meaning |\n|---|---|---|---|\n")
	returnRows(&text, "", m.Returns, results)
	return []byte(text.String())
}

func optionRows(text *strings.Builder, prefix string, options map[string]module.Option, past history) {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		option := options[name]
		byDefault := ""
		if option.Required {
			byDefault = "**required**"
		} else if list, isList := option.Default.([]any); isList {
			byDefault = "`" + strings.ReplaceAll(fmt.Sprint(list), " ", ", ") + "`"
		} else if option.Default != nil {
			byDefault = fmt.Sprintf("`%v`", option.Default)
		}
		meaning := escape(describe(option))
		if len(option.Choices) > 0 {
			meaning += " One of `" + strings.Join(option.Choices, "`, `") + "`."
		}
		fmt.Fprintf(text, "| `%s%s` | %s | %s | %s |\n",
			prefix, name, typeName(option.Type, option.Elements), byDefault, meaning+past.of(name).sentence())
		optionRows(text, within(prefix+name, option.Type), option.Suboptions, past.of(name))
	}
}

func returnRows(text *strings.Builder, prefix string, returns map[string]module.Return, past history) {
	for _, name := range slices.Sorted(maps.Keys(returns)) {
		key := returns[name]
		fmt.Fprintf(text, "| `%s%s` | %s | %s | %s |\n",
			prefix, name, typeName(key.Type, key.Elements), key.Returned,
			escape(key.Description)+past.of(name).sentence())
		returnRows(text, within(prefix+name, key.Type), key.Contains, past.of(name))
	}
}

func typeName(kind, elements string) string {
	if elements == "" {
		return kind
	}
	return kind + " of " + elements
}

func within(path, kind string) string {
	if kind == "list" {
		return path + "[]."
	}
	return path + "."
}

// index is the first page of the module reference.
func index(entries map[string]collection.Entry) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, "<!-- %s -->\n\n# Module reference\n\n`ansible-doc airgap.zarf.NAME` shows the same pages.\n\n",
		notice)
	text.WriteString("| Module | Kind | Program |\n|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		kind := "acting"
		if entries[name].ReadOnly {
			kind = "read-only"
		}
		fmt.Fprintf(&text, "| [%s](%[1]s.md) | %s | `%s` |\n", name, kind, entries[name].Program)
	}
	return []byte(text.String())
}
