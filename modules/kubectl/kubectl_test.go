package kubectl

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/zarf-ansible/zarf-ansible/modules/kubectl/internal/child"
)

func TestPlanKnowsACommandsEffect(t *testing.T) {
	for line, want := range map[string]effect{
		"get pods -l a=b":                       readOnly,
		"-n delete get pods":                    readOnly,
		"-v=6 top node":                         readOnly,
		"rollout status deploy/a":               readOnly,
		"delete --help":                         readOnly,
		"apply -f x --dry-run=client":           readOnly,
		"apply view-last-applied cm a":          readOnly,
		"label --local -f x a=b":                readOnly,
		"run a --image=b --dry-run=server":      readOnly,
		"--namespace get delete pod a":          observed,
		"apply -f x --dry-run=none":             observed,
		"label --local=false -f x a=b":          observed,
		"create secret generic a":               observed,
		"create job a --image=b -- x --dry-run": observed,
		"create token default":                  opaque,
		"create --raw /x -f y --dry-run=server": opaque,
		"delete --raw /x":                       opaque,
		"exec a -- get --help":                  opaque,
		"rollout restart deploy/a":              opaque,
		"auth reconcile -f x":                   opaque,
		"config use-context a":                  opaque,
		"kustomize . -o out":                    opaque,
		"drain a":                               opaque,
	} {
		planned, err := newPlan(strings.Fields(line))
		assert.NilError(t, err, line)
		assert.Check(t, is.Equal(planned.effect, want), line)
	}
}

func TestPlanRefusesWhatWouldOnlyPrintHelpOrRunAPlugin(t *testing.T) {
	for want, args := range map[string][]string{
		`kubectl has no command "gte"`:              {"gte", "pods"},
		`kubectl has no command "foo"`:              {"foo", "--its-own-flag"},
		`kubectl create has no command "foo"`:       {"create", "foo"},
		`kubectl create secret has no command "tl"`: {"create", "secret", "tl", "a"},
		"kubectl rollout needs a command":           {"rollout"},
		"kubectl needs a command":                   {"-n", "a"},
		"unknown flag: --nope":                      {"get", "pods", "--nope"},
		"one word to an item":                       {"get pods"},
		"runs no plugins; remove":                   {"kustomize", "--enable-alpha-plugins"},
	} {
		_, err := newPlan(args)
		assert.Check(t, is.ErrorContains(err, want))
	}
}

func TestEveryListedCommandExists(t *testing.T) {
	root := child.Tree(genericiooptions.IOStreams{Out: io.Discard, ErrOut: io.Discard}, nil)
	for verb := range effects {
		command, _, err := root.Find(strings.Fields(verb))
		assert.NilError(t, err)
		assert.Check(t, is.Equal(command.CommandPath(), "kubectl "+verb))
	}
}

func TestAddedFlagsStayBeforeTheDashes(t *testing.T) {
	planned, err := newPlan(strings.Fields("create job a --image b -- sh -- c"))
	assert.NilError(t, err)
	assert.Equal(t, strings.Join(planned.with("--x"), " "), "create job a --image b --x -- sh -- c")
}

func TestShownCommandMasksSecretsAndNothingElse(t *testing.T) {
	for line, want := range map[string]string{
		"get pods --token=abc -l a=b":                       "get pods --token=******** -l a=b",
		"get --token -a=bc pods":                            "get --token ******** pods",
		"x --docker_password a=b --password=c":              "x --docker_password ******** --password=********",
		"create cm a --from-literal=a=a=b":                  "create cm a --from-literal=a=********",
		"create cm a --from-literal k=a --from-file=a":      "create cm a --from-literal k=******** --from-file=a",
		"patch secret/a -p {\"a\":1}":                       "patch secret/a -p ********",
		"patch secrets a -p{\"a\":\"b=\"}":                  "patch secrets a -p********",
		"patch cm a -p {\"a\":\"it's\"}":                    `patch cm a -p '{"a":"it'"'"'s"}'`,
		"set env deploy/a clientSecret=abc TOKEN_FILE=/t":   "set env deploy/a clientSecret=******** TOKEN_FILE=/t",
		"create secret tls a --key=a.key --client-key=b":    "create secret tls a --key=a.key --client-key=b",
		`patch cm a -p {"data":{"apiKey":"abc"}}`:           "patch cm a -p ********",
		`patch cm a -p [{"path":"/data/apiKey","value":1}]`: "patch cm a -p ********",
		"get pods -o jsonpath=*":                            "get pods -o 'jsonpath=*'",
		"config set users.a.token abc":                      "config set users.a.token ********",
		"set env deploy/a DB_PASSWORD=abc MODE=fast":        "set env deploy/a DB_PASSWORD=******** MODE=fast",
		"run a --env=API_TOKEN=abc --env=MODE=fast a;b":     "run a --env=API_TOKEN=******** --env=MODE=fast 'a;b'",
	} {
		assert.Check(t, is.Equal(show(strings.Fields(line)).text, "kubectl "+want))
	}
}

func TestADiffMasksFieldsWithASecretsName(t *testing.T) {
	pod := func(password string) map[string]any {
		return decodeObject([]byte(`{"metadata": {}, "secretName": "db", "env": [{"name": "DB_PASSWORD", "value": "` + password + `"}]}`))
	}
	diff, err := change{before: pod("old"), after: pod("new")}.diff()
	assert.NilError(t, err)
	assert.Equal(t, diff.Before, "env:\n- name: DB_PASSWORD\n  value: '********'\nmetadata: {}\nsecretName: db\n")
	assert.Equal(t, diff.After, strings.Replace(diff.Before, "*'", "* (changed)'", 1))
}

func TestShownCommandMasksWithinAnItem(t *testing.T) {
	for want, args := range map[string][]string{
		"'create secret generic a --from-literal=k=********'": {`create secret generic a --from-literal=k="two words`, `after a comma"`},
		"get pods '--token ********' -A":                      {"get", "pods", "--token abc", "-A"},
		"exec a -- sh -c 'mysql --password=********'":         {"exec", "a", "--", "sh", "-c", "mysql --password=abc"},
		"exec a -- sh -c 'echo  two'":                         {"exec", "a", "--", "sh", "-c", "echo  two"},
		"apply -f https://ops:********@git.test/a@1.yaml":     {"apply", "-f", "https://ops:a@b@git.test/a@1.yaml"},
		"apply --filename=https://********@git.test/a.yaml":   {"apply", "--filename=https://abc@git.test/a.yaml"},
	} {
		assert.Check(t, is.Equal(show(args).text, "kubectl "+want))
	}
}

func TestChangeOf(t *testing.T) {
	const (
		plain  = `{"kind":"Pod","metadata":{"name":"a","resourceVersion":"1"},"status":{"phase":"Pending"}}`
		moved  = `{"kind":"Pod","metadata":{"name":"a","resourceVersion":"2"},"status":{"phase":"Running"}}`
		owned  = `{"kind":"Pod","metadata":{"name":"a","managedFields":[{"manager":"m","operation":"Apply","fieldsV1":{}}]}}`
		ending = `{"kind":"Pod","metadata":{"name":"a","deletionTimestamp":"2030-01-01T00:00:00Z"}}`
		synced = `{"kind":"App","metadata":{"name":"a","generation":1},"status":{"sync":"done"}}`
		reset  = `{"kind":"App","metadata":{"name":"a","generation":2},"status":{}}`
		pod    = "/api/v1/namespaces/n/pods/a"
	)
	for name, c := range map[string]struct {
		method, path, before, response string
		status                         int
		want                           string
	}{
		"only a controller wrote": {http.MethodPatch, pod, plain, moved, 200, ""},
		"the status was written":  {http.MethodPatch, pod + "/status", plain, moved, 200, reasonModified},
		"no status subresource":   {http.MethodPatch, pod, synced, reset, 200, reasonModified},
		"a field got an owner":    {http.MethodPatch, pod, plain, owned, 200, reasonModified},
		"an apply created it":     {http.MethodPatch, pod, "", plain, 201, reasonCreated},
		"it could not be read":    {http.MethodPatch, pod, "", plain, 200, reasonUnobserved},
		"refused":                 {http.MethodPatch, pod, plain, "{}", 422, ""},
		"no answer":               {http.MethodPatch, pod, plain, "", 0, reasonUnobserved},
		"the server timed out":    {http.MethodPatch, pod, plain, "{}", 504, reasonUnobserved},
		"deleted":                 {http.MethodDelete, pod, plain, ending, 200, reasonDeleted},
		"deleted again":           {http.MethodDelete, pod, ending, ending, 200, ""},
		"a review":                {http.MethodPost, "/apis/authorization.k8s.io/v1/subjectaccessreviews", "", "{}", 201, ""},
	} {
		found, changed := changeOf(child.Write{
			Method: c.method, Path: c.path, Before: []byte(c.before), Response: []byte(c.response), Status: c.status,
		})
		assert.Check(t, is.Equal(changed, c.want != ""), name)
		assert.Check(t, !changed || found.reason == c.want, "%s: %s", name, found.reason)
	}
}
