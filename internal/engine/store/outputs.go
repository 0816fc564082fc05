package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// outputInput starts the name under which a receipt holds an output's hash. The stored value is believed only while
// that matches, so any deploy that did not store it afresh has outdated it.
const outputInput = "output "

var outputsFormat = document.Format[storedOutputs]{
	Number: 1, Label: "zarf-ansible/outputs", Key: document.Outputs.Key, Cure: "delete it, which costs one deploy",
}

// Output is the value that an action gave a variable.
type Output struct {
	Value     string `json:"value"`
	Sensitive bool   `json:"sensitive,omitempty"`
}

// Outputs holds them by the key of a receipt, and then by name.
type Outputs map[string]map[string]Output

// Clone shares nothing with the original.
func (o Outputs) Clone() Outputs {
	cloned := Outputs{}
	for key, outputs := range o {
		cloned[key] = maps.Clone(outputs)
	}
	return cloned
}

// earlierOutputs are the values that later deploys have replaced, newest first, keyed as Outputs are.
// A receipt that a rollback has put back vouches for one of them.
type earlierOutputs map[string]map[string][]Output

// earlierKept is as many as a history has deploys.
const earlierKept = 10

type storedOutputs struct {
	Format  int            `json:"format"`
	Outputs Outputs        `json:"outputs"`
	Earlier earlierOutputs `json:"earlier,omitempty"`

	Unknown document.Unknown `json:"-"`
}

// Output returns an output that the receipt with this key vouches for.
func (c Contents) Output(key, name string) (Output, bool) {
	output, isStored := c.Outputs[key][name]
	have := c.Receipt(key)
	if !isStored || have == nil || have.Void {
		return output, false
	}
	for _, candidate := range slices.Concat([]Output{output}, c.earlierOutputs[key][name]) {
		if have.HasInput(outputInput+name, candidate.Value) {
			candidate.Sensitive = candidate.Sensitive || output.Sensitive
			return candidate, true
		}
	}
	return output, false
}

// PutOutput adds an output to the receipt with this key, which must be there.
func (c *Contents) PutOutput(key, name string, output Output) {
	c.Receipts.Receipts[key].SetInput(outputInput+name, output.Value)
	if c.Outputs == nil {
		c.Outputs = Outputs{}
	}
	if c.Outputs[key] == nil {
		c.Outputs[key] = map[string]Output{}
	}
	if replaced, wasStored := c.Outputs[key][name]; wasStored && replaced.Value != output.Value {
		c.keepEarlier(key, name, replaced)
	}
	c.Outputs[key][name], c.newOutputs = output, true
}

func (c *Contents) keepEarlier(key, name string, replaced Output) {
	if c.earlierOutputs == nil {
		c.earlierOutputs = earlierOutputs{}
	}
	if c.earlierOutputs[key] == nil {
		c.earlierOutputs[key] = map[string][]Output{}
	}
	values := slices.DeleteFunc(c.earlierOutputs[key][name], func(other Output) bool { return other == replaced })
	values = slices.Insert(values, 0, replaced)
	c.earlierOutputs[key][name] = values[:min(len(values), earlierKept)]
}

// of leaves out the values of the outputs that are no longer kept.
func (e earlierOutputs) of(kept Outputs) earlierOutputs {
	left := earlierOutputs{}
	for key, values := range e {
		values = maps.Clone(values)
		maps.DeleteFunc(values, func(name string, _ []Output) bool {
			_, isKept := kept[key][name]
			return !isKept
		})
		if len(values) > 0 {
			left[key] = values
		}
	}
	return left
}

// RestoreOutputs puts back those that were stored before a deploy, for receipts that return to that time.
func (c *Contents) RestoreOutputs(earlier Outputs) {
	if len(earlier) > 0 {
		c.Outputs, c.newOutputs = earlier, true
	}
}

func mentionsOutputs(receipts *receipt.Set) bool {
	for _, have := range receipts.Receipts {
		if slices.ContainsFunc(slices.Collect(maps.Keys(have.Inputs)), func(name string) bool {
			return strings.HasPrefix(name, outputInput)
		}) {
			return true
		}
	}
	return false
}

func (s Store) outputsSecret() string {
	return s.Subject.NameAt(document.Outputs)
}

func (s Store) outputsFile() string {
	return strings.TrimSuffix(receipt.OnHost(s.Env, s.Subject).Path(), ".json") + ".outputs"
}

// loadOutputs returns nil if none are stored.
func (s Store) loadOutputs(ctx context.Context) (*storedOutputs, error) {
	if s.Client != nil {
		return outputsFormat.Get(ctx, s.Client.Typed, s.outputsSecret())
	}
	text, err := os.ReadFile(s.outputsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the outputs: %w", err)
	}
	return outputsFormat.Parse(text, "the outputs file "+s.outputsFile())
}

// saveOutputs drops those that no receipt names any more, and writes only if something has changed.
func (s Store) saveOutputs(ctx context.Context, contents Contents) error {
	kept, changed := Outputs{}, contents.newOutputs
	for key, outputs := range contents.Outputs {
		named, have := maps.Clone(outputs), contents.Receipts.Receipts[key]
		maps.DeleteFunc(named, func(name string, _ Output) bool {
			return have == nil || have.Inputs[outputInput+name] == ""
		})
		changed = changed || len(named) < len(outputs)
		if len(named) > 0 {
			kept[key] = named
		}
	}
	if !changed {
		return nil
	} else if len(kept) == 0 {
		return s.deleteOutputs(ctx)
	}
	content := &storedOutputs{Format: outputsFormat.Number, Outputs: kept, Unknown: contents.besideOutputs}
	if s.Client != nil {
		content.Earlier = contents.earlierOutputs.of(kept) // Without a cluster there is no rollback.
		return s.applyOutputs(ctx, content)
	}
	text, err := document.Marshal(content)
	if err != nil {
		return err
	}
	return replaceFile(ctx, s.outputsFile(), text)
}

// applyOutputs makes zarf's record the Secret's owner, so that it also goes when the package is removed by hand.
func (s Store) applyOutputs(ctx context.Context, content *storedOutputs) error {
	err := outputsFormat.ApplyOwned(ctx, s.Client.Typed, s.outputsSecret(), content, record.SecretName(s.Subject))
	if errors.Is(err, document.ErrTooLarge) && len(content.Earlier) > 0 {
		content.Earlier = nil
		return s.applyOutputs(ctx, content)
	}
	if errors.Is(err, document.ErrTooLarge) {
		return errors.New("the outputs exceed the 1 MiB that a Secret holds; " +
			"ask for fewer, or have the action write a file")
	}
	return err
}

func (s Store) deleteOutputs(ctx context.Context) error {
	if s.Client == nil {
		if _, err := os.Lstat(s.outputsFile()); err != nil {
			return nil //nolint:nilerr // A file that cannot be seen cannot be believed either.
		}
		return os.Remove(s.outputsFile())
	}
	return document.Delete(ctx, s.Client.Typed, s.outputsSecret())
}

func replaceFile(ctx context.Context, path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(ctx, path, text)
}
