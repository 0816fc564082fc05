package zarfcli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
	"github.com/zarf-ansible/zarf-ansible/shared/runlog"
)

func TestTheLogHoldsNoSecret(t *testing.T) {
	action := logged("INFO", "running command", `,"cmd":"make"`)
	const started = "INFO zarf: running command cmd=make\n"
	secretive := New("package", "deploy")
	secretive.Secretive = []string{"web"}
	for name, test := range map[string]struct {
		command             *Command
		level, output, want string
	}{
		"outside an action":   {output: "currently set to 'known-ca'\n"},
		"split by a record":   {output: action + "a known-" + logged("WARN", "slow", "") + "canary b\n", want: started + "WARN zarf: slow\nINFO | a ******** b\n"},
		"split by a colour":   {output: action + "known-\x1b[1m\x1b[Kcanary\n", want: started + "INFO | ********\n"},
		"with no end of line": {output: action + "known-canary" + logged("INFO", "action succeeded", ""), want: started + "INFO | ********\nINFO zarf: action succeeded\n"},
		"that only looks like one": {
			output: action + "admin password: other\n-----BEGIN PRIVATE KEY-----\nother\n-----END PRIVATE KEY-----\nsee https://me:other@host\n",
			want:   started + "INFO | admin password: ********\n" + strings.Repeat("INFO | ********\n", 3) + "INFO | see https://me:********@host\n",
		},
		"in a record": {
			level: "debug", output: logged("DEBUG", "loaded", `,"a":"known-canary","cmd":"KNOWN","n":12345678,"token":"other","values":{"a":"other"}`),
			want: "DEBUG zarf: loaded a=******** cmd=(omitted) n=12345678 token=******** values=(omitted)\n",
		},
		"below the level": {level: "warn", output: action + "text\n" + logged("WARN", "slow", ""), want: "WARN zarf: slow\n"},
		"that an init makes": {
			command: New("init"), output: action + "other\n" + logged("WARN", "retrying", `,"error":"other"`) + logged("ERROR", "failed to deploy package: other", ""),
			want: started + "WARN zarf: retrying error=(omitted)\nERROR zarf: failed to deploy package: (omitted)\n",
		},
		"that an action sets": {
			command: secretive, level: "debug", output: logged("INFO", "deploying component", `,"name":"web"`) + action + "other\n" + logged("DEBUG", "other", "") + logged("ERROR", "other", ""),
			want: "INFO zarf: deploying component name=web\nWARN component web sets a sensitive variable or value from an action, so from here on only zarf's steps are logged\n" +
				"INFO zarf: running command cmd=(omitted)\nERROR zarf: (omitted)\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			task, path := moduletest.NewTask(t), filepath.Join(t.TempDir(), "log")
			task.Secrets.Add("known-canary")
			task.Log = runlog.New(path, test.level, "task", task.Secrets.MaskMessage)
			if test.command == nil {
				test.command = New("package", "deploy")
			}
			reader := newLogReader(task, test.command)
			for i := range len(test.output) { // Pipes deliver any pieces.
				_, err := reader.Write([]byte{test.output[i]})
				assert.NilError(t, err)
			}
			assert.NilError(t, task.Log.Close())
			log, err := os.ReadFile(path)
			assert.NilError(t, err)
			got := regexp.MustCompile(`(?m)^\S+ (\w+) +\[task\] `).ReplaceAllString(string(log), "$1 ")
			assert.Equal(t, regexp.MustCompile(`^INFO running zarf .*\n`).ReplaceAllString(got, ""), test.want)
		})
	}
}
