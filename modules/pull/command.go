package pull

import "github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"

func newCommand() *zarfcli.Command {
	return zarfcli.New("package", "pull")
}

// render adds the parameters to the command. The child's source and folder are set once there is something to pull.
func (p *parameters) render(command *zarfcli.Command) {
	command.AddParams(p)
	p.Show(command, p.Package)
}
