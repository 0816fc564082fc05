package learn

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// Package is what is stored of a deployed package. Either part is nil if it could not be read.
type Package struct {
	Record   *state.DeployedPackage
	Receipts *receipt.Set
}

func (p Package) sensitive() inputs.Sensitive {
	if p.Receipts == nil {
		return inputs.Sensitive{}
	}
	return p.Receipts.Marks.Sensitive()
}

func (p Package) receipts() map[string]*receipt.Receipt {
	if p.Receipts == nil {
		return nil
	}
	return p.Receipts.Receipts
}

// secretVariables names those that the package, a task or their own names call secret.
func (p Package) secretVariables() []string {
	sensitive := p.sensitive()
	names := slices.Clone(sensitive.Variables)
	for i := 0; p.Record != nil && i < len(p.Record.Data.Variables); i++ {
		if variable := p.Record.Data.Variables[i]; sensitive.MayBeSecret(variable.Variable) {
			names = append(names, variable.Name)
		}
	}
	return names
}

// mayHaveSecrets is also true if that cannot be told.
func (p Package) mayHaveSecrets() bool {
	if p.Record == nil || p.Receipts == nil {
		return true
	}
	setsSecret := func(component v1alpha1.ZarfComponent) bool { return p.sensitive().SetBy(p.Record.Data, component) }
	return len(p.Receipts.Marks)+len(p.secretVariables())+len(p.hashedSecrets()) > 0 ||
		slices.ContainsFunc(p.Record.Data.Components, setsSecret)
}

// Definition learns the secret defaults and constants of a package, and the passwords in its addresses and commands.
func (l Learner) Definition(p Package) {
	if p.Record == nil {
		return
	}
	secret := p.secretVariables()
	for _, variable := range p.Record.Data.Variables {
		if slices.Contains(secret, variable.Name) {
			l.Guess(variable.Default)
		}
	}
	var definition map[string]any
	if text, err := json.Marshal(p.Record.Data); err == nil && json.Unmarshal(text, &definition) == nil {
		l.Object(definition)
	}
}

// Stored learns the secrets in zarf's state, a backup or a package's outputs, whose other values are harmless.
func (l Learner) Stored(document map[string]any) {
	for _, secret := range redact.Find(document, nil) {
		l.Value("", secret)
	}
	l.Guess(redact.AddressPasswords(document)...)
	for _, leaf := range fieldpath.Leaves(document, nil) {
		if output, _ := leaf.Parent.Value.(map[string]any); leaf.Key == "value" && output["sensitive"] == true {
			l.Guess(redact.Spellings(leaf.Value)...)
		}
	}
}

// DeployConfig learns from the variables and values that a newer zarf keeps in its record.
func (l Learner) DeployConfig(config map[string]any, record *state.DeployedPackage) {
	l.Stored(config)
	secret := Package{Record: record}.secretVariables()
	for _, leaf := range fieldpath.Leaves(config, nil) {
		if slices.Contains(secret, strings.ToUpper(leaf.Key)) {
			l.Guess(redact.Spellings(leaf.Value)...)
		}
	}
}

// Release learns the secrets in the revisions of a Helm release, newest first. owner is nil if zarf did not deploy it.
func (l Learner) Release(revisions []*kube.Release, owner *Package) {
	var paths []string
	if owner != nil {
		paths = owner.sensitive().Paths()
		l.traceInputs(revisions, *owner)
	}
	for _, revision := range revisions {
		l.Guess(redact.Find(revision.Config, paths)...)
		l.Guess(redact.AddressPasswords(revision.Config)...)
		for _, object := range slices.Concat(revision.Objects, revision.Hooks) {
			l.Object(object.Object)
		}
	}
}

// traceInputs finds where the package's secret inputs went. Where no receipt can say, all that a program is given is
// suspect, unless a revision that a receipt describes gives the same.
func (l Learner) traceInputs(revisions []*kube.Release, owner Package) {
	if len(revisions) > 0 {
		l.matchHashes(revisions[0], owner.hashedSecrets())
	}
	fields, isComplete := owner.sensitiveFields()
	var suspects []string
	cleared := map[string]bool{}
	for _, revision := range revisions {
		isDescribed := isComplete && owner.describes(revision)
		for _, object := range slices.Concat(revision.Objects, revision.Hooks) {
			ref := kube.RefOf(object)
			marked := slices.Concat(fields[fieldpath.ObjectKey(ref.Kind, ref.Group, ref.Name)],
				fields[fieldpath.ObjectKey(ref.Kind, ref.Group, fieldpath.AnyName)])
			for _, leaf := range fieldpath.Leaves(object.Object, marked) {
				if slices.Contains(marked, leaf.Field) && !ref.IsSecret() {
					l.Sensitive(leaf.Value)
				}
			}
			for _, text := range Given(object.Object) {
				cleared[text] = cleared[text] || isDescribed
				suspects = append(suspects, text)
			}
		}
	}
	if !owner.mayHaveSecrets() {
		return
	}
	for _, text := range suspects {
		if !cleared[text] {
			l.Suspect(text)
		}
	}
}

// sensitiveFields groups the receipts' fields by object. They are not complete if one stands for a whole object.
func (p Package) sensitiveFields() (fields map[string][]string, isComplete bool) {
	fields, isComplete = map[string][]string{}, true
	for _, have := range p.receipts() {
		for i := 0; have != nil && i < len(have.Sensitive); i++ {
			key, field, _ := strings.Cut(have.Sensitive[i], " ")
			if field == fieldpath.Root || field == fieldpath.Metadata {
				isComplete = false
			} else {
				fields[key] = append(fields[key], field)
			}
		}
	}
	return fields, isComplete
}

func (p Package) describes(revision *kube.Release) bool {
	hash, err := kube.Hash(revision.Objects)
	for _, have := range p.receipts() {
		if err == nil && have != nil && have.Releases[revision.Key()] == hash && have.Marks.Covers(p.Receipts.Marks) {
			return true
		}
	}
	return false
}
