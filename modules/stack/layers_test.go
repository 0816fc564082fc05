package stack

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

func object(t *testing.T, text string) map[string]any {
	t.Helper()
	parsed, err := params.Object([]byte(text))
	assert.NilError(t, err)
	return parsed
}

// stackOf makes a task's stack, as if each item's package had the name that its path has before the first dot.
func stackOf(t *testing.T, task string, given module.Given) *stack {
	t.Helper()
	s := &stack{task: moduletest.NewTask(t), params: &parameters{}}
	given.Args = object(t, task)
	s.task.Given, s.task.Common = given, module.Common{}
	own, _ := split(given.Args, Modules()[0].Parameters())
	assert.NilError(t, params.Read(own, &module.Common{}, s.params))
	var err error
	s.items, err = listedItems(s.params.Packages)
	assert.NilError(t, err)
	for i, it := range s.items {
		assert.NilError(t, s.resolve(it))
		name := archiveSuffix.ReplaceAllString(it.fileName(), "")
		it.position, it.pkg = i+1, surveyed{name: name, identity: name, isInit: name == "init"}
		assert.NilError(t, s.resolve(it))
	}
	return s
}

func encoded(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	assert.NilError(t, err)
	return string(text)
}

func TestArgumentsOfTheLastItem(t *testing.T) {
	for name, c := range map[string]struct {
		task  string
		given module.Given
		want  string
	}{
		"the task gives defaults": {
			task: `{"timeout": 5, "retries": 1, "registry_mode": "proxy", "packages": [{"path": "a.tar", "retries": 2, "timeout": ""}]}`,
			want: `{"package":"a.tar","retries":2,"timeout":5}`,
		},
		"an init takes its own": {
			task: `{"registry_mode": "proxy", "connected": true, "packages": ["/init.tar"]}`,
			want: `{"init_package":"/init.tar","registry_mode":"proxy"}`,
		},
		"variables are merged, whatever their case": {
			task: `{"set_variables": {"A": 1, "B": 1}, "packages": [{"path": "a.tar", "set_variables": {"b": 2, "C": 2}}], "overrides": {"a": {"set_variables": {"C": 3}}}}`,
			want: `{"package":"a.tar","set_variables":{"A":1,"C":3,"b":2}}`,
		},
		"an override merges values, and hides no secret's mark": {
			task: `{"sensitive_variables": ["A"], "packages": [{"path": "a.tar", "set_values": {"w": {"x": 1, "y": 1}}, "sensitive_variables": ["B"]}],
				"overrides": {"a": {"set_values": {"w": {"y": 2}}, "sensitive_variables": ["C"]}}}`,
			want: `{"package":"a.tar","sensitive_variables":["A","B","C"],"set_values":{"w":{"x":1,"y":2}}}`,
		},
		"an item's own name has the last override": {
			task: `{"packages": [{"path": "a.tar", "name": "north"}], "overrides": {"north": {"retries": 1}, "a": {"retries": 2, "force": true}}}`,
			want: `{"force":true,"package":"a.tar","retries":1}`,
		},
		"an override that is null changes nothing": {
			task: `{"packages": [{"path": "a.tar", "set_variables": {"A": 1}, "components": "x"}], "overrides": {"a": {"set_variables": null, "components": null}}}`,
			want: `{"components":"x","package":"a.tar","set_variables":{"A":1}}`,
		},
		"an empty key does not turn verification off": {
			task: `{"public_key": "k.pub", "packages": [{"path": "a.tar", "public_key": ""}]}`,
			want: `{"package":"a.tar","public_key":"k.pub"}`,
		},
		"module_defaults lie beneath, and are replaced": {
			task: `{"packages": [{"path": "a.tar", "parameters": {"set_variables": {"B": 2}}}]}`,
			given: module.Given{
				GroupDefaults:  map[string]any{"set_variables": map[string]any{"A": 1}, "retries": 1, "timeout": 1},
				ModuleDefaults: map[string]map[string]any{"zarf_package_deploy": {"retries": 2}, "zarf_init": {"timeout": 3}},
			},
			want: `{"package":"a.tar","retries":2,"set_variables":{"B":2},"timeout":1}`,
		},
		"an absent item names the components to remove": {
			task: `{"components": "x", "packages": [{"name": "a", "state": "absent", "components": "y", "set_variables": {"A": 1}}]}`,
			want: `{"components":"y","package":"a"}`,
		},
		"an absent stack removes a package whole": {
			task: `{"state": "absent", "packages": [{"path": "a.tar", "components": "y"}]}`,
			want: `{"package":"a.tar"}`,
		},
		"but a later phase only its own": {
			task: `{"state": "absent", "packages": [{"path": "a.tar", "components": "x"}, {"path": "a.tar", "components": "y"}]}`,
			want: `{"components":"y","package":"a.tar"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := stackOf(t, c.task, c.given)
			made, err := s.call(len(s.items) - 1)
			assert.NilError(t, err)
			assert.Equal(t, encoded(t, made.args), c.want)
		})
	}
}

func TestCheck(t *testing.T) {
	for item, want := range map[string]string{
		`{"name": "a"}`:                               "path is required",
		`{"path": "a.tar", "package": "b.tar"}`:       "only one of path, package, init_package",
		`{"path": "a.tar", "need": []}`:               "did you mean needs?",
		`{"path": "a.tar", "registry_mode": "proxy"}`: "registry_mode is only for an init package",
		`{"path": "a.tar", "retries": "many"}`:        "retries: ",
		`{"path": "a.tar", "delegate_to": "b"}`:       "use the deploy_packages role",
		`{"path": "a.tar", "plan_digest": "x"}`:       "set it on the task",
	} {
		s := stackOf(t, `{"packages": [`+item+`]}`, module.Given{})
		assert.ErrorContains(t, s.check(s.items[0]), want)
	}
}

func TestImports(t *testing.T) {
	s := stackOf(t, `{"packages": ["db.tar", {"path": "shop.tar", "set_variables": {"port": 1},
		"imports": {"host": "db.db_host", "PASS": "db.PASS", "TOKEN": "db.TOKEN", "PORT": "db.PORT"}}]}`, module.Given{})
	assert.NilError(t, s.linkImports(s.nodes()))
	s.items[0].latest = &outcome{summary: stackitem.Summary{Outputs: map[string]stackitem.Output{"DB_HOST": {Value: "pg"}, "PASS": {Value: "x", Sensitive: true}}}}

	provider, err := s.call(0)
	assert.NilError(t, err)
	assert.Equal(t, encoded(t, provider.args["outputs"]), `["PASS","TOKEN","DB_HOST"]`)
	importer, err := s.call(1)
	assert.NilError(t, err)
	assert.Equal(t, encoded(t, importer.args),
		`{"package":"shop.tar","sensitive_variables":["PASS"],"set_variables":{"HOST":"pg","PASS":"x","TOKEN":"unknown-token-from-action","port":1}}`)
	assert.DeepEqual(t, importer.pending, []string{"TOKEN"})
}
