package learn

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// A deploy that failed leaves no list of its sensitive fields, but it does leave a hash of each secret variable.
// So the value can be recognised wherever a template has put it, even in the middle of a script.

const (
	separators = " \t\r\n=:\"',;@/(){}[]<>&?"
	// mostSeparators is how many a value may hold, and still be found inside a longer text.
	mostSeparators = 6
	// mostHashes bounds the work for one release to about a second.
	mostHashes = 1_000_000
)

// hashedSecret is a secret input of which a receipt has the hash.
type hashedSecret struct {
	receipt *receipt.Receipt
	input   string
}

func (h hashedSecret) is(text string) bool {
	if !strings.HasPrefix(h.input, desired.VariablePrefix) {
		text = strconv.Quote(text)
	}
	return h.receipt.HasInput(h.input, text)
}

func (p Package) hashedSecrets() (hashed []hashedSecret) {
	variables, paths := p.secretVariables(), p.sensitive().Paths()
	for _, have := range p.receipts() {
		if have == nil {
			continue
		}
		for input := range have.Inputs {
			name, isVariable := strings.CutPrefix(input, desired.VariablePrefix)
			path, isValue := strings.CutPrefix(input, "value ")
			isMarked := func(marked string) bool { return marked == "" || strings.HasPrefix(path+".", marked+".") }
			isSecret := (isVariable && (slices.Contains(variables, name) || redact.IsSecretName(name))) ||
				(isValue && (slices.ContainsFunc(paths, isMarked) || redact.IsSecretName(path)))
			if secret := (hashedSecret{have, input}); isSecret && !secret.is("") {
				hashed = append(hashed, secret)
			}
		}
	}
	return hashed
}

func (l Learner) matchHashes(revision *kube.Release, wanted []hashedSecret) {
	if len(wanted) == 0 {
		return
	}
	trees := []map[string]any{revision.Config}
	for _, object := range slices.Concat(revision.Objects, revision.Hooks) {
		if object.GetKind() != "CustomResourceDefinition" {
			trees = append(trees, object.Object)
		}
	}
	var texts []string
	for _, tree := range trees {
		for _, leaf := range fieldpath.Leaves(tree, nil) {
			texts = append(texts, redact.Spellings(leaf.Value)...)
		}
	}
	// The short ones come first, so that one huge file cannot use up the work.
	slices.Sort(texts)
	slices.SortStableFunc(texts, func(a, b string) int { return len(a) - len(b) })
	work := 0
	for _, text := range slices.Compact(texts) {
		for part := range partsOf(text) {
			work += len(wanted)
			if len(wanted) == 0 || work > mostHashes {
				return
			}
			before := len(wanted)
			wanted = slices.DeleteFunc(wanted, func(secret hashedSecret) bool { return secret.is(part) })
			if len(wanted) < before {
				l.Guess(part)
			}
		}
	}
}

// partsOf yields a text, and each stretch of it from one separator to another.
func partsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		breaks := []int{-1}
		for at := range len(text) {
			if strings.IndexByte(separators, text[at]) >= 0 {
				breaks = append(breaks, at)
			}
		}
		breaks = append(breaks, len(text))
		if !yield(text) {
			return
		}
		for i, before := range breaks {
			for _, after := range breaks[i+1 : min(i+2+mostSeparators, len(breaks))] {
				if after > before+1 && !yield(text[before+1:after]) {
					return
				}
			}
		}
	}
}
