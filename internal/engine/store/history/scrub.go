package history

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// A point holds zarf's record, and so a package's whole definition, which may have a password anywhere.
// Every write scrubs all entries, since a variable may have been called secret only after they were made.

// scrubbed returns a copy that is fit to be stored.
func (h *History) scrubbed(sensitive inputs.Sensitive, marks receipt.Marks) (_ *History, err error) {
	stored := *h
	stored.Entries = nil
	for _, entry := range h.Entries {
		copied := *entry
		if entry.Point != nil {
			copied.Point = new(*entry.Point)
			copied.Point.Receipts = under(marks, entry.Point.Receipts)
			copied.Point.Record, err = withoutSecrets(entry.Point.Record, sensitive)
		}
		if entry.Origin != nil && err == nil {
			copied.Origin = new(*entry.Origin)
			copied.Origin.Point.Receipts = under(marks, entry.Origin.Point.Receipts)
			copied.Origin.Point.Record, err = withoutSecrets(entry.Origin.Point.Record, sensitive)
		}
		if err != nil {
			return nil, err
		}
		stored.Entries = append(stored.Entries, &copied)
	}
	return &stored, nil
}

func under(marks receipt.Marks, receipts map[string]*receipt.Receipt) map[string]*receipt.Receipt {
	copies := map[string]*receipt.Receipt{}
	for key, had := range receipts {
		copies[key] = had.Under(marks)
	}
	return copies
}

// withoutSecrets leaves the removal actions as they are, since a removal after a rollback must be able to run them.
func withoutSecrets(deployed *state.DeployedPackage, sensitive inputs.Sensitive) (*state.DeployedPackage, error) {
	if deployed == nil {
		return nil, nil
	}
	masked, err := maskAddresses(*deployed)
	if err != nil {
		return nil, err
	}
	definition := &masked.Data
	for i, variable := range deployed.Data.Variables {
		if sensitive.MayBeSecret(variable.Variable) || holdsSecret(variable.Name, variable.Default) {
			definition.Variables[i].Default = ""
		}
	}
	for i, constant := range deployed.Data.Constants {
		if holdsSecret(constant.Name, constant.Value) {
			definition.Constants[i].Value = ""
		}
	}
	for i, component := range deployed.Data.Components {
		definition.Components[i].Actions.OnRemove = component.Actions.OnRemove
	}
	return &masked, nil
}

func maskAddresses(deployed state.DeployedPackage) (masked state.DeployedPackage, _ error) {
	var tree any
	text, err := json.Marshal(deployed)
	if err == nil {
		err = utiljson.Unmarshal(text, &tree)
	}
	if err == nil {
		tree = redact.ReplaceAddressPasswords(tree, func(string) string { return redact.Placeholder })
		text, err = json.Marshal(tree)
	}
	if err == nil {
		err = json.Unmarshal(text, &masked)
	}
	return masked, err
}

// setting starts one within a longer text, as in "host=db password=x" or a line of YAML.
var setting = regexp.MustCompile(`([\w.-]+)"?[ \t]*[=:][ \t]*"?`)

func holdsSecret(name, text string) bool {
	isSecret := func(at []int) bool {
		value := text[at[1]:]
		if end := strings.IndexAny(value, " \t\r\n;&?\","); end >= 0 {
			value = value[:end]
		}
		return redact.IsSecret(text[at[2]:at[3]], value)
	}
	return redact.IsSecret(name, text) || len(redact.AddressPasswords(text)) > 0 ||
		slices.ContainsFunc(setting.FindAllStringSubmatchIndex(text, -1), isSecret)
}
