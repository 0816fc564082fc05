package credentials

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authentication "k8s.io/client-go/pkg/apis/clientauthentication/v1"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Plugin is the name under which this program is the exec plugin of an OIDC login. Package launch knows it too.
const Plugin = "zarf-ansible-oidc"

const loginFile = "login.json"

// asPlugin lets a child ask this program for each token, so that it holds no refresh token of its own.
func (l *login) asPlugin(parent string) (*api.ExecConfig, error) {
	folder, err := os.MkdirTemp(parent, "oidc-")
	if err != nil {
		return nil, err
	}
	self, selfErr := os.Executable()
	text, textErr := json.Marshal(l)
	if err := errors.Join(selfErr, textErr); err != nil {
		return nil, err
	}
	command, file := filepath.Join(folder, Plugin), filepath.Join(folder, loginFile)
	plugin := &api.ExecConfig{
		APIVersion:      authentication.SchemeGroupVersion.String(),
		InteractiveMode: api.NeverExecInteractiveMode, Command: command, Args: []string{file},
	}
	return plugin, errors.Join(os.Symlink(self, command), os.WriteFile(file, text, 0o600))
}

// RunPlugin prints the credential of the login that args names.
func RunPlugin(ctx context.Context, args []string, out io.Writer) error {
	if len(args) != 1 {
		return errors.New(Plugin + " is run by a task's private kubeconfig, and not by hand")
	}
	text, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	l := &login{secrets: &redact.Set{}}
	if err := json.Unmarshal(text, l); err != nil {
		return err
	}
	l.latest = tokensIn(l.Provider)
	current, err := l.current(ctx)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(authentication.ExecCredential{
		TypeMeta: metav1.TypeMeta{APIVersion: authentication.SchemeGroupVersion.String(), Kind: "ExecCredential"},
		Status: &authentication.ExecCredentialStatus{
			Token: current.ID, ExpirationTimestamp: new(metav1.NewTime(current.due())),
		},
	})
}
