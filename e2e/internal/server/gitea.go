package server

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"os/user"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Gitea is a running git server, where a push creates a private repository.
type Gitea struct {
	// Address is "127.0.0.1:port", and URL is that with "http://".
	Address, URL string
	// Username and Password are its administrator's.
	Username, Password string
}

const giteaSettings = `RUN_USER = %s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = %s
HTTP_PORT = %s
ROOT_URL = %s
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[repository]
ENABLE_PUSH_CREATE_USER = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// NewGitea starts an empty git server.
func NewGitea(t suite.T) *Gitea {
	t.Helper()
	dir := t.TempDir()
	g := &Gitea{Address: FreeAddress(t), Username: "keeper", Password: "gitea-keeper-password"}
	g.URL = "http://" + g.Address
	host, port, err := net.SplitHostPort(g.Address)
	assert.NilError(t, err)
	account, err := user.Current()
	assert.NilError(t, err)
	tools.WriteFiles(t, dir, map[string]string{
		"custom/conf/app.ini": fmt.Sprintf(giteaSettings, account.Username, host, port, g.URL),
	})
	gitea := func(args ...string) *exec.Cmd {
		cmd := tools.Command(tools.Path("conda/gitea/bin/gitea"), args...)
		cmd.Dir = dir
		cmd.Env = append(tools.Environment(t), "GITEA_WORK_DIR="+dir, "HOME="+dir)
		return cmd
	}
	tools.Run(t, gitea("migrate")).OK(t)
	tools.Run(t, gitea("admin", "user", "create", "--admin", "--must-change-password=false",
		"--username="+g.Username, "--password="+g.Password, "--email=keeper@example.test")).OK(t)
	serve(t, gitea("web"), g.Address)
	return g
}

// Remote returns the URL, with the login in it, of one of the administrator's repositories.
func (g *Gitea) Remote(repository string) string {
	return fmt.Sprintf("http://%s:%s@%s/%[1]s/%[4]s.git", g.Username, g.Password, g.Address, repository)
}

// Repositories returns the names of the administrator's repositories.
func (g *Gitea) Repositories(t suite.T) []string {
	t.Helper()
	response, err := http.Get(fmt.Sprintf("http://%s:%s@%s/api/v1/user/repos", g.Username, g.Password, g.Address))
	assert.NilError(t, err)
	defer response.Body.Close()
	var repositories []struct {
		Name string `json:"name"`
	}
	assert.NilError(t, json.NewDecoder(response.Body).Decode(&repositories))
	names := make([]string, len(repositories))
	for i, repository := range repositories {
		names[i] = repository.Name
	}
	return names
}
