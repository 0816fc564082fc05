package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfsecret"
)

const (
	outputsFormat = 1
	outputsLabel  = "zarf-ansible/outputs"
	outputsKey    = "outputs.json"
	// outputInput starts the name under which a receipt holds an output's hash. The stored value is believed only while
	// that matches, so any deploy that did not store it afresh has outdated it.
	outputInput = "output "
)

// Output is the value that an action gave a variable.
type Output struct {
	Value     string `json:"value"`
	Sensitive bool   `json:"sensitive,omitempty"`
}

// Outputs holds them by the key of a receipt, and then by name.
type Outputs map[string]map[string]Output

type storedOutputs struct {
	Format  int     `json:"format"`
	Outputs Outputs `json:"outputs"`
}

// Output returns an output that the receipt with this key vouches for.
func (c Contents) Output(key, name string) (Output, bool) {
	output, isStored := c.Outputs[key][name]
	have := c.Receipt(key)
	return output, isStored && have != nil && !have.Void && have.HasInput(outputInput+name, output.Value)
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
	c.Outputs[key][name], c.newOutputs = output, true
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
	return strings.Replace(s.Subject.Name(), ".", "-outputs.", 1)
}

func (s Store) outputsFile() string {
	return strings.TrimSuffix(receipt.OnHost(s.Env, s.Subject).Path(), ".json") + ".outputs"
}

func (s Store) loadOutputs(ctx context.Context) (Outputs, error) {
	if s.Client == nil {
		text, err := os.ReadFile(s.outputsFile())
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading the outputs: %w", err)
		}
		return parseOutputs(text, "the outputs file "+s.outputsFile())
	}
	secret, err := getSecret(ctx, s.Client.Zarf, s.outputsSecret())
	if err != nil {
		return nil, fmt.Errorf("reading the outputs: %w", err)
	} else if secret == nil {
		return nil, nil
	}
	return parseOutputs(secret.Data[outputsKey], "the outputs Secret zarf/"+secret.Name)
}

func parseOutputs(text []byte, where string) (Outputs, error) {
	var stored storedOutputs
	switch err := json.Unmarshal(text, &stored); {
	case stored.Format > outputsFormat:
		return nil, fmt.Errorf("%s has format %d, and this module reads format %d: "+
			"a newer airgap.zarf wrote it; upgrade the collection", where, stored.Format, outputsFormat)
	case err != nil, stored.Format != outputsFormat:
		return nil, fmt.Errorf("%s is damaged; delete it, which costs one deploy", where)
	}
	return stored.Outputs, nil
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
	text, err := json.Marshal(storedOutputs{Format: outputsFormat, Outputs: kept})
	if err != nil {
		return err
	}
	if s.Client == nil {
		return replaceFile(ctx, s.outputsFile(), text)
	}
	return s.applyOutputs(ctx, text)
}

// applyOutputs makes zarf's record the Secret's owner, so that it also goes when the package is removed by hand.
func (s Store) applyOutputs(ctx context.Context, text []byte) error {
	if !zarfsecret.Fits(text) {
		return errors.New("the outputs exceed the 1 MiB that a Secret holds; " +
			"ask for fewer, or have the action write a file")
	}
	secret := applycorev1.Secret(s.outputsSecret(), "zarf").WithLabels(map[string]string{outputsLabel: "true"}).
		WithData(map[string][]byte{outputsKey: text})
	return zarfsecret.ApplyOwned(ctx, s.Client.Zarf, secret, record.SecretName(s.Subject))
}

func (s Store) deleteOutputs(ctx context.Context) error {
	if s.Client == nil {
		if _, err := os.Lstat(s.outputsFile()); err != nil {
			return nil //nolint:nilerr // A file that cannot be seen cannot be believed either.
		}
		return os.Remove(s.outputsFile())
	}
	if err := zarfsecret.In(s.Client.Zarf).
		Delete(ctx, s.outputsSecret(), metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

func replaceFile(ctx context.Context, path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(ctx, path, text)
}
