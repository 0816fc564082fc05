package generate

import (
	"fmt"
	"os"
	"path/filepath"
)

// Inputs are the parameters of a task that decide what it deploys. An empty one is not given.
type Inputs struct {
	// Message is the variable.
	Message string
	// Word and Note are in set_values.
	Word, Note string
	// FileWord is in a values file, and Word wins over it.
	FileWord   string
	Components string
}

// NewInput sets, changes or drops one input, and says which. A few texts are not fit for the labels that they reach.
func (g *Generator) NewInput() string {
	in := &g.Inputs
	choices := append([]string{"", "", ""}, Words...)
	if g.oneIn(4) {
		choices = append(choices, "not a label")
	}
	input := Pick(g.random, &in.Message, &in.Message, &in.Word, &in.Note, &in.Note, &in.FileWord, &in.Components)
	if input == &in.Components {
		choices = []string{"", "*"}
		for _, component := range g.Package.Components {
			if !component.Required {
				choices = append(choices, component.Name, "-"+component.Name)
			}
		}
	}
	*input = other(g, *input, choices...)
	return fmt.Sprintf("%+v", *in)
}

func (in Inputs) surelySelect(c Component) bool {
	return c.Required || in.Components == "*" || in.Components == c.Name || (in.Components == "" && c.Default)
}

// Args returns the inputs as the deploy module takes them. It writes the values file into dir.
func (in Inputs) Args(dir string) (map[string]any, error) {
	args, values := mapping{}, mapping{}
	if in.Message != "" {
		args["set_variables"] = mapping{"MESSAGE": in.Message}
	}
	if in.Word != "" {
		values["app"], args["set_values"] = mapping{"word": in.Word}, values
	}
	if in.Note != "" {
		values["overrides"], args["set_values"] = mapping{"note": in.Note}, values
	}
	if in.Components != "" {
		args["components"] = in.Components
	}
	if in.FileWord == "" {
		return args, nil
	}
	file, err := in.writeValues(dir)
	args["values"] = []string{file}
	return args, err
}

// Flags returns the inputs as `zarf package deploy` takes them. It writes the values file into dir.
func (in Inputs) Flags(dir string) ([]string, error) {
	var flags []string
	for _, flag := range [][2]string{
		{"--set-variables=MESSAGE=", in.Message}, {"--set-values=app.word=", in.Word},
		{"--set-values=overrides.note=", in.Note}, {"--components=", in.Components},
	} {
		if flag[1] != "" {
			flags = append(flags, flag[0]+flag[1])
		}
	}
	if in.FileWord == "" {
		return flags, nil
	}
	file, err := in.writeValues(dir)
	return append(flags, "--values="+file), err
}

func (in Inputs) writeValues(dir string) (string, error) {
	file := filepath.Join(dir, "values.yaml")
	return file, os.WriteFile(file, []byte(encode(mapping{"app": mapping{"word": in.FileWord}})), 0o600)
}
