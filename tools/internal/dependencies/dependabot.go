package dependencies

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

const dependabotFile = ".github/dependabot.yml"

func checkDependabot(repo *repository.Repository) error {
	text, err := os.ReadFile(repo.Path(dependabotFile))
	if err != nil {
		return err
	}
	var settings struct {
		Updates []struct {
			Ecosystem   string   `json:"package-ecosystem"`
			Directory   string   `json:"directory"`
			Directories []string `json:"directories"`
		} `json:"updates"`
	}
	if err := yaml.Unmarshal(text, &settings); err != nil {
		return fmt.Errorf("%s: %w", dependabotFile, err)
	}
	var patterns []string
	for _, update := range settings.Updates {
		if update.Ecosystem == "gomod" {
			patterns = slices.Concat(patterns, update.Directories, []string{update.Directory})
		}
	}
	var problems []error
	for _, m := range repo.Modules {
		watched := slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(path.Join("/", pattern), path.Join("/", m.Dir))
			return matches && pattern != ""
		})
		if !watched {
			problems = append(problems,
				fmt.Errorf("nothing watches %s; add /%s to the directories in %s", m.GoMod(), m.Dir, dependabotFile))
		}
	}
	return errors.Join(problems...)
}
