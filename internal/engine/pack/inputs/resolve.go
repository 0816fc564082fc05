package inputs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/variables"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Variable is a variable as a deploy would see it.
type Variable struct {
	Value string
	// IsFile says that Value is a path. FileHash is then that of its content, or empty if there is no such file.
	IsFile   bool
	FileHash string
}

// Resolve adds the package's defaults, checks its patterns, and makes the sensitive values secrets of the task.
func (v Variables) Resolve(task *module.Task, pkg v1alpha1.ZarfPackage) (map[string]Variable, error) {
	takeDefault := func(variable v1alpha1.InteractiveVariable) (string, error) { return variable.Default, nil }
	config := variables.New("zarf", takeDefault, slog.New(slog.DiscardHandler))
	if err := config.PopulateVariables(pkg.Variables, v); err != nil {
		return nil, fmt.Errorf("%w; set it in set_variables", err)
	}
	resolved := map[string]Variable{}
	for name, set := range config.GetSetVariableMap() {
		variable := Variable{Value: set.Value, IsFile: set.Type == v1alpha1.FileVariableType && set.Value != ""}
		_, given := v[name]
		sensitive := set.Sensitive || hasSecretName(*set)
		switch {
		case variable.IsFile:
			var err error
			if variable.FileHash, err = hashFile(task, set.Value, sensitive); err != nil {
				return nil, fmt.Errorf("the file of variable %s cannot be read: %w", name, err)
			}
		case set.Sensitive || (sensitive && given):
			task.Secrets.Add(set.Value)
		case sensitive:
			task.Secrets.AddUnlessWord(set.Value)
		}
		task.Secrets.AddUnlessWord(redact.AddressPasswords(set.Value)...)
		resolved[name] = variable
	}
	return resolved, nil
}

func hashFile(task *module.Task, given string, sensitive bool) (string, error) {
	path := task.Env.Abs(given)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrPermission) {
		return "", fs.ErrPermission
	} else if err != nil {
		// No error may quote it: it is often the file's content, given by mistake.
		if sensitive {
			task.Secrets.Add(given)
		}
		return "", nil
	}
	if sensitive {
		content, err := textfile.ReadRaw(path)
		task.Secrets.Add(string(content))
		return fmt.Sprintf("%x", sha256.Sum256(content)), err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, file.Close())
}
