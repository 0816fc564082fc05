package mirror

import (
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

func newCommand() *zarfcli.Command {
	return zarfcli.New("package", "mirror-resources")
}

// render adds the parameters to the command.
func (p *parameters) render(command *zarfcli.Command) {
	// zarf joins paths to these with a slash of its own.
	p.RegistryURL = strings.TrimRight(p.RegistryURL, "/")
	p.GitURL = strings.TrimRight(p.GitURL, "/")
	command.AddParams(p)
	command.Flag("confirm", "true")
	p.kinds().setFlags(command.Flag)
	p.Show(command, p.Package)
}

// narrow has the child push only the repositories that need it.
func (p plan) narrow(command *zarfcli.Command) {
	command.PassFlag("components", strings.Join(p.withRepos, ","))
	kinds{repos: true}.setFlags(command.PassFlag)
}

// setFlags writes both kinds as no flag, since zarf refuses the two together.
func (k kinds) setFlags(set func(name string, values ...string)) {
	set("images")
	set("repos")
	switch k {
	case kinds{images: true}:
		set("images", "true")
	case kinds{repos: true}:
		set("repos", "true")
	}
}
