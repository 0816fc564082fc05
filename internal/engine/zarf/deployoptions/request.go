// Package deployoptions is the contract with a child that deploys through zarf's library, for
// what zarf's flags cannot say.
package deployoptions

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// RequestVariable gives the child the path of its Request.
const RequestVariable = "ZARF_ANSIBLE_DEPLOY"

// Request goes beside the flags of zarf's deploy, init or remove command.
type Request struct {
	// Components are all that run, whatever the flag says and the package requires.
	// The command's argument is a folder with the part of the package that they need.
	Components []string
	// LoadsState names a host-side component that must have zarf's state, though none before it needs the cluster.
	LoadsState string
	// Identity and Digest are those of the package whose signature the module has verified.
	Identity, Digest string
	// Alterations are set for a package of a bundle.
	Alterations *Alterations
	Variables   map[string]string
	// ChartOverrides is the path of a values file, by component and then by chart, or empty.
	ChartOverrides string
	// Await holds, by component, a shell command that returns once the module has pushed its images.
	Await map[string]string
	// HasNoPush keeps the images from zarf, and the folder has none of their blobs. Only an init has zarf push.
	HasNoPush bool
	// Checks holds, by component, a shell command that succeeds once the module has run its health checks.
	Checks map[string]string
	// Reply is where the child leaves its Reply. If it is empty, none is wanted.
	Reply string
	// Removal is all that goes beside zarf's remove command.
	Removal *Removal
}

// Removal removes the components of a definition, with their actions.
type Removal struct {
	Definition v1alpha1.ZarfPackage
	Namespace  string
	// IsRecorded is false for a package of which no cluster has a record.
	IsRecorded bool
	// Values is the path of a values file.
	Values  string
	Timeout time.Duration
}

// Reply is what actions have left at the end of a deploy.
type Reply struct {
	Variables map[string]*v1alpha1.SetVariable
	Values    map[string]any
}

// Send has the command run through the library. The folder is a private one.
func (r *Request) Send(command *zarfcli.Command, folder string) error {
	path := filepath.Join(folder, "request.json")
	command.Env(RequestVariable, path)
	return write(path, r)
}

// Receive reads a request and removes it, as it holds secrets.
func Receive(path string) (*Request, error) {
	request := &Request{}
	return request, take(path, request)
}

// Answer leaves the reply for the module.
func (r *Request) Answer(reply Reply) error {
	if r.Reply == "" {
		return nil
	}
	return write(r.Reply, reply)
}

// Answered returns the reply of a deploy that succeeded.
func (r *Request) Answered() (reply Reply, err error) {
	if r.Reply != "" {
		err = take(r.Reply, &reply)
	}
	return reply, err
}

func write(path string, content any) error {
	text, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

func take(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return errors.Join(json.Unmarshal(text, into), os.Remove(path))
}
