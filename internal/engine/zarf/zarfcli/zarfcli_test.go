package zarfcli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

type sample struct {
	Config
	Components Components    `param:"components" flag:"components"`
	Timeout    time.Duration `param:"timeout" flag:"timeout"`
	PlainHTTP  *bool         `param:"plain_http" flag:"plain-http"`
	Password   string        `param:"git_push_password,secret" flag:"git-push-password" config:"init.git.push_password"`
}

func TestTheStatedZarfVersionIsTheLinkedOne(t *testing.T) {
	requirements, err := os.ReadFile("../../go.mod")
	assert.NilError(t, err)
	assert.Check(t, cmp.Contains(string(requirements), "github.com/zarf-dev/zarf "+module.ZarfVersion+"\n"))
}

func TestSecretsReachNeitherArgvNorTheShownCommand(t *testing.T) {
	command := New("init")
	command.AddParams(&sample{Components: Components{"a*", "-b"}, Timeout: time.Minute, PlainHTTP: new(false), Password: "hunter2"})
	command.Arg("https://me:hunter2@host/it's.tar")
	command.PassArg("-staged.tar")

	assert.DeepEqual(t, command.Argv(), []string{"init", "--components=a*,-b", "--plain-http=false", "--timeout=1m0s", "--", "-staged.tar"})
	assert.Equal(t, command.String(),
		`zarf init 'https://me:********@host/it'"'"'s.tar' '--components=a*,-b' --git-push-password=******** --plain-http=false --timeout=1m0s`)
	assert.Equal(t, fmt.Sprint(command.Settings()), "map[init:map[git:map[push_password:hunter2]]]")
}

func TestConfigFileFillsOnlyWhatIsUnset(t *testing.T) {
	for name, text := range map[string]string{
		"c.toml": "\ufeffplain_http = true\r\n[init]\r\ncomponents = 'a, b'\r\ngit.push_password = 'hunter2-x'\r\n[package.deploy]\r\ntimeout = '1h'\r\n",
		"c.yml":  "Plain_HTTP: yes\ninit: {components: [a, b], git.push_password: hunter2-x}\npackage: {deploy: {timeout: 1h, components: c}}\n",
	} {
		path := filepath.Join(t.TempDir(), name)
		assert.NilError(t, os.WriteFile(path, []byte(text), 0o600))
		task, got := moduletest.NewTask(t), sample{Config: Config{path}, Timeout: time.Minute}
		assert.NilError(t, got.Resolve(task, New("init"), &got))
		assert.DeepEqual(t, got, sample{Config{path}, Components{"a", "b"}, time.Minute, new(true), "hunter2-x"})
		assert.Assert(t, task.Secrets.Contains("hunter2-x"))
	}
}

func logged(level, message, attributes string) string {
	return fmt.Sprintf("%s{\"level\":%q,\"msg\":%q%s}\n", LogMarker, level, message, attributes)
}

func failureOf(t *testing.T, command *Command, output string) string {
	t.Helper()
	log := &logReader{command: command, watchdog: newWatchdog(0, time.Now())}
	for i := range len(output) { // Pipes deliver any pieces.
		_, err := log.Write([]byte{output[i]})
		assert.NilError(t, err)
	}
	return log.failure(errors.New("signal: killed")).Error()
}

func TestAFailureShowsOnlyTheFailedActionsOutput(t *testing.T) {
	output := "name: X # currently set to 'twenty characters of'\n" +
		logged("INFO", "deploying component", `,"name":"web"`) +
		logged("INFO", "running command", "") + "fine" + logged("INFO", "action succeeded", "") +
		logged("INFO", "running command", "") + "no such host: s3cret" +
		logged("INFO", "running command", "") + "cleaning up\n" + logged("INFO", "action succeeded", "") +
		logged("ERROR", `failed to deploy package: unable to deploy component "web": unable to install chart invalid: "s3cret"`, "")

	assert.Equal(t, failureOf(t, New("init"), output), `zarf failed: failed to deploy package: unable to deploy component "web": `+
		"unable to install chart invalid: \"s3cret\"\nIts last output:\nno such host: s3cret")

	secretive := New("init")
	secretive.Secretive = []string{"web"}
	withheld := failureOf(t, secretive, output)
	assert.Assert(t, !strings.Contains(withheld, "s3cret"), withheld)
	assert.Check(t, cmp.Contains(withheld, `unable to deploy component "web"`))
	assert.Check(t, cmp.Contains(withheld, "component web sets a sensitive variable"))
}

func TestAKilledChildIsExplained(t *testing.T) {
	assert.Equal(t, failureOf(t, New("init"), "currently set to 'twenty characters of'\n"),
		"zarf failed: it ended with no message (signal: killed); if it was killed, check the host's free memory")
}

func FuzzLog(f *testing.F) {
	f.Add(logged("INFO", "deploying component", `,"name":7`) + "panic: x\n" + LogMarker + "{")
	f.Fuzz(func(t *testing.T, output string) {
		assert.Assert(t, strings.HasPrefix(failureOf(t, New("init"), output), "zarf failed: "))
	})
}
