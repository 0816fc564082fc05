package bundle

import (
	"encoding/json"
	"io/fs"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

var digest = "sha256:" + strings.Repeat("a", 64)

// definitionOf has db and cache, which both export HOST, and then web with these further keys.
func definitionOf(web string) []byte {
	return []byte(strings.ReplaceAll(`kind: UDSBundle
metadata: {name: shop, version: 1.10}
packages:
  - {name: db, REF, exports: [{name: HOST}, {name: login}]}
  - {name: cache, REF, exports: [{name: HOST}]}
  - {name: web, REF, `+web+"}\n", "REF", "ref: '1@"+digest+"'"))
}

func chart(overrides string) string { return "overrides: {app: {site: {" + overrides + "}}}" }

func inputsOf(t *testing.T, config string) Inputs {
	t.Helper()
	parsed, err := ParseConfig([]byte(config), "/config")
	assert.NilError(t, err)
	files := map[string]string{
		"/config/a": "by the config\r\n", "/bundle/a": "by the bundle", "a": "by the task", "/marked": "\xff\xfeh\x00i\x00", "/binary": "\x89\x80",
	}
	return Inputs{
		Config: parsed, Folder: "/bundle",
		Earlier: map[string]map[string]stackitem.Output{
			"db": {"HOST": {Value: "db"}, "LOGIN": {Value: "12345", Sensitive: true}}, "cache": {"HOST": {Value: "cache"}},
		},
		ReadFile: func(path string) ([]byte, error) {
			if files[path] == "" {
				return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
			}
			return []byte(files[path]), nil
		},
	}
}

func webOf(t *testing.T, keys string) *Entry {
	t.Helper()
	d, err := Parse(definitionOf(keys))
	assert.NilError(t, err)
	return d.Packages[2]
}

func jsonOf(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	assert.NilError(t, err)
	return string(text)
}

func TestWhichSourceOfAVariableWins(t *testing.T) {
	const imports = "imports: [{name: host, package: db}]"
	const config = "shared: {host: shared}\nvariables: {web: {Host: own}, db: {HOST: other}}"
	for _, c := range []struct {
		web, config      string
		forAll, forEntry map[string]any
		want             string
	}{
		{want: "cache"},
		{web: imports, want: "db"},
		{web: imports, config: "shared: {host: shared}", want: "shared"},
		{web: imports, config: "shared: {host: null}", want: "db"},
		{config: config, want: "own"},
		{config: config, forAll: map[string]any{"host": "task"}, want: "task"},
		{config: config, forAll: map[string]any{"host": "task"}, forEntry: map[string]any{"HOST": json.Number("1.10")}, want: "1.10"},
		{config: config + "\nsetVariables: {host: all, db.host: other}", want: "all"},
		{config: "setVariables: {host: all, web.host: 1.10}", want: "1.10"},
		{config: "setVariables: {web.host: own}", forAll: map[string]any{"host": "task"}, want: "task"},
		{config: "shared: {host: 1.10}", want: "1.1"},
		{config: "shared: {host: 0440}", want: "288"},
		{config: "shared: {host: 1e3}", want: "1e3"},
		{config: "shared: {host: 12345678901234567890123}", want: "12345678901234567890123"},
		{config: "shared: {host: [a, {b: true}]}", want: "[a map[b:true]]"},
	} {
		in := inputsOf(t, c.config)
		in.ForAll, in.ForEntry = c.forAll, c.forEntry
		p, err := webOf(t, c.web).Params(in)
		assert.NilError(t, err)
		assert.Check(t, cmp.DeepEqual(p.Args["set_variables"], map[string]any{"HOST": c.want, "LOGIN": "12345"}), c)
		assert.Check(t, cmp.DeepEqual(p.Args["sensitive_variables"], []any{"LOGIN"}))
	}
}

func TestOverrides(t *testing.T) {
	for _, c := range []struct{ overrides, config, want, sensitive string }{
		{overrides: `values: [{path: a.b, value: "7"}, {path: c, value: "true"}, {path: d, value: "007"}, {path: e, value: 1.5}, {path: f, value: null}]`,
			want: `{"a":{"b":7},"c":true,"d":"007","e":"1.5","f":null}`},
		{overrides: `values: [{path: 'a\.b', value: 'x,y=\z\\'}, {path: 'l[1].n', value: ""}]`, want: `{"a.b":"x,y=z\\","l":[null,{"n":""}]}`},
		{overrides: `values: [{path: a.c, value: 2}, {path: a, value: {b: "7", c: 1, l: ["${HOST}"]}}]`, want: `{"a":{"b":"7","c":2,"l":["cache"]}}`},
		{overrides: `values: [{path: a, value: "${HOST}:${PORT}/${None}/${host}"}]`, config: `shared: {port: '"${HOST}'}`, want: `{"a":"cache:\"${HOST}/${None}/cache"}`},
		{overrides: `values: [{path: a, value: "{x,y}"}, {path: b, value: "{}"}, {path: c, value: "{7}"}, {path: d, value: "{${host}}"}]`,
			want: `{"a":["x,y"],"b":[""],"c":[7],"d":["cache"]}`},
		{overrides: `values: [{path: a, value: "{{ .X }}"}, {path: b, value: "{open"}, {path: c, value: "{x}y=z"}, {path: d, value: 'x\,y'}]`,
			want: `{"a":"{{ .X }}","b":"{open","c":"{x}y=z","d":"x\\,y"}`},
		{overrides: `variables: [{name: s, path: a}, {name: r, path: b}]`, config: `shared: {s: "{x,y}", r: '^\\w$'}`, want: `{"a":["x,y"],"b":"^\\w$"}`},
		{overrides: `values: [{path: a, value: {"${host}": ["${T}", "${Q}", 'x\ty']}}]`, config: `shared: {t: 'x\ty', q: 'say "\d"'}`,
			want: `{"a":{"cache":["x\ty","say \"\\d\"","x\\ty"]}}`},
		{overrides: `values: [{path: a, value: 0640}, {path: b, value: 2e5}, {path: c, value: 3.0}, {path: d, value: {010: 0x10, e: 12e4567, f: 2e+06, g: "011", h: 089}}]`,
			want: `{"a":416,"b":"2e5","c":3,"d":{"010":16,"e":"12e4567","f":2e+06,"g":"011","h":"089"}}`},
		{overrides: `variables: [{name: log-level, path: a}, {name: a.mode, path: b}, {name: none, path: c, default: d}]`,
			config: "variables: {web: {log-level: yes, a.mode: 0440, none: null}}", want: `{"a":"yes","b":288,"c":"d"}`},
		{overrides: `values: [{path: a, value: [x, {b: "-p ${login}"}]}, {path: c, value: {"${LOGIN}": 1}}, {path: d, value: ["${HOST}"]}]`,
			want: `{"a":["x",{"b":"-p 12345"}],"c":{"12345":1},"d":["cache"]}`, sensitive: `["app.site.a.1.b","app.site.c"]`},
		{overrides: `values: [{path: a, value: 1}], variables: [{name: n, path: a, default: 2}, {name: unset, path: b}]`, want: `{"a":2}`},
		{overrides: `values: [{path: a, value: 1}], variables: [{name: n, path: a, default: [2]}]`, want: `{"a":1}`},
		{overrides: `variables: [{name: n, path: a, default: 2}, {name: off, path: b, default: false}]`, config: "variables: {web: {N: {x: [1]}}}", want: `{"a":{"x":[1]},"b":false}`},
		{overrides: `variables: [{name: f, path: a, type: file, default: a}], values: [{path: a, value: 1}]`, want: `{"a":"by the bundle"}`},
		{overrides: `variables: [{name: f, path: a, type: file, default: a}]`, config: "shared: {f: a}", want: `{"a":"by the config\r\n"}`},
		{overrides: `variables: [{name: mine, path: a, type: file}, {name: g, path: b, type: file, default: /marked}]`, want: `{"a":"by the task","b":"hi"}`},
		{overrides: `variables: [{name: n, path: 'a[0].b', default: x, sensitive: true}, {name: db_password, path: c, default: y}, {name: token_file, path: d, default: a, type: file}]`,
			want: `{"a":[{"b":"x"}],"c":"y","d":"by the bundle"}`, sensitive: `["app.site.a.0.b","app.site.c","app.site.d"]`},
		{overrides: `values: [{path: a, value: "${LOGIN}"}], variables: [{name: login, path: b}]`, want: `{"a":12345,"b":12345}`, sensitive: `["app.site.a","app.site.b"]`},
	} {
		in := inputsOf(t, c.config)
		in.ForAll = map[string]any{"MINE": "a"}
		web := webOf(t, chart(c.overrides))
		for range 2 { // The first call must leave the definition as it was.
			p, err := web.Params(in)
			assert.NilError(t, err)
			assert.Check(t, cmp.Equal(jsonOf(t, p.Args["chart_overrides"]), `{"app":{"site":`+c.want+`}}`))
			assert.Check(t, cmp.Equal(strings.TrimSuffix(jsonOf(t, p.Args["sensitive_values"]), "null"), c.sensitive))
		}
	}
}

func TestWhatTheStackIsTold(t *testing.T) {
	web := webOf(t, "namespace: blue, timeout: 90s, optionalComponents: [extra], exports: [{name: url}], publicKey: text, "+
		chart("namespace: green, variables: [{name: n, path: n, sensitive: true}, {name: host, path: h, type: file}]"))
	assert.Equal(t, jsonOf(t, web.Fixed()), `{"components":["extra"],"namespace":"blue","outputs":["URL"],"timeout":"90s"}`)
	assert.DeepEqual(t, web.Source(nil), &source.Bundled{Digest: digest, Signer: source.Signer{PublicKey: "text"}, Alterations: source.Alterations{
		Name: "web", ChartNamespaces: map[string]map[string]string{"app": {"site": "green"}},
		Annotations: map[string]string{"dev.uds.bundle.name": "shop", "dev.uds.bundle.version": "1.10"},
	}, SecretValues: []string{"app.site.n"}})

	in := inputsOf(t, "shared: {n: hidden}\nvariables: {web: {typo: 1, url: u}}")
	in.Earlier["cache"]["HOST"] = stackitem.Output{Value: "stand-in", Unknown: true}
	p, err := web.Params(in)
	assert.NilError(t, err)
	assert.DeepEqual(t, p.Shared, []string{"HOST", "LOGIN", "N", "URL"})
	assert.DeepEqual(t, p.Pending, []string{"HOST"})
	p, err = web.earlier[0].Params(in)
	assert.NilError(t, err)
	assert.DeepEqual(t, p.Args["sensitive_variables"], []any{"N"})
}

func TestAnExporterLearnsThatALaterOverrideIsSensitive(t *testing.T) {
	for _, overrides := range []string{
		"variables: [{name: login, path: a, sensitive: true}, {name: host, path: db.host}]",
		"variables: [{name: login, path: db.password}]",
		`values: [{path: db.password, value: "${login}"}, {path: token, value: "for-${HOST}"}]`,
	} {
		p, err := webOf(t, chart(overrides)).earlier[0].Params(inputsOf(t, ""))
		assert.NilError(t, err)
		assert.Check(t, cmp.DeepEqual(p.Args, map[string]any{"sensitive_variables": []any{"LOGIN"}}), overrides)
	}
}

func TestOverridesOfAComponentThatIsNotSelectedAreLeftOut(t *testing.T) {
	in := inputsOf(t, "variables: {web: {n: 1}}")
	in.Selected = []string{"other"}
	p, err := webOf(t, chart("variables: [{name: n, path: a}]")).Params(in)
	assert.NilError(t, err)
	assert.Assert(t, p.Args["chart_overrides"] == nil)
	assert.Assert(t, cmp.Contains(p.Shared, "N"))
}

func TestInitSettings(t *testing.T) {
	in := inputsOf(t, "variables: {web: {init_registry_nodeport: 31000, INIT_GIT_URL: '', init_storage_class: fast}}")
	for isInit, want := range map[bool][]any{true: {"31000", "fast", nil}, false: {nil, nil, nil}} {
		in.IsInit = isInit
		p, err := webOf(t, "").Params(in)
		assert.NilError(t, err)
		assert.DeepEqual(t, []any{p.Args["registry_port"], p.Args["storage_class"], p.Args["git_url"]}, want)
	}
}

func TestRefusals(t *testing.T) {
	for want, text := range map[string][]byte{
		"only the classic UDSBundle":             []byte("kind: Bundle"),
		"lacks a name or a version":              nil,
		"it lists no packages":                   []byte("metadata: {name: a, version: 1}"),
		`ref "1.0" does not end in @sha256:`:     []byte("metadata: {name: a, version: 1}\npackages: [{name: a, ref: 1.0}]"),
		"package 1 (../a): its name must be":     []byte("metadata: {name: a, version: 1}\npackages: [{name: ../a}]"),
		`timeout "0s" is not a positive`:         definitionOf("timeout: 0s"),
		`imports LOGIN from "cache", and no`:     definitionOf("imports: [{name: LOGIN, package: cache}]"),
		`imports A from "web", and no`:           definitionOf("imports: [{name: A, package: web}], exports: [{name: A}]"),
		`app.site: ".a" is not a path`:           definitionOf(chart("values: [{path: .a, value: 1}]")),
		`"a=b" is not a path`:                    definitionOf(chart("values: [{path: a=b, value: 1}]")),
		`"a[0][1" is not a path`:                 definitionOf(chart("values: [{path: 'a[0][1', value: 1}]")),
		`"" is not a path`:                       definitionOf(chart("variables: [{name: a}]")),
		`"Blue" is not a namespace`:              definitionOf(chart("namespace: Blue")),
		`"secret", which is neither raw nor fil`: definitionOf(chart("variables: [{name: a, path: a, type: secret}]")),
	} {
		_, err := Parse(text)
		assert.Check(t, cmp.ErrorContains(err, want))
	}
	for want, c := range map[string]struct{ web, config string }{
		"F cannot be used: file does not exist; the value must be": {web: chart("variables: [{name: f, path: a, type: file, sensitive: true}]"), config: "shared: {f: x}"},
		"the variable F cannot be used: open /bundle/none":         {web: chart("variables: [{name: f, path: a, type: file, default: none}]")},
		"is not UTF-8 text":                     {web: chart("variables: [{name: f, path: a, type: file, default: /binary}]")},
		"the path a.b leads through another":    {web: chart("values: [{path: a, value: 1}, {path: a.b, value: 1}]")},
		"which an init package cannot have":     {web: "namespace: blue"},
		"INIT_ARTIFACT_URL is for an external ": {config: "shared: {init_artifact_url: x}"},
	} {
		in := inputsOf(t, c.config)
		in.IsInit = true
		_, err := webOf(t, c.web).Params(in)
		assert.Check(t, cmp.ErrorContains(err, want))
	}
	in := inputsOf(t, "")
	delete(in.Earlier, "cache")
	_, err := webOf(t, "").Params(in)
	assert.ErrorContains(t, err, "cache exports HOST to it")
}

func TestConfig(t *testing.T) {
	c := inputsOf(t, `
retries: 5
resume: true
forceconflicts: true
packages: ["db,web"]
options: {insecure: true, log_level: debug, no_progress: true, tmp_dir: /var/tmp, skip_signature_validation: true}
shared: {tag: 1.20, mode: 0440, count: 7}
variables: {wbe: {a: 1}, web: null}`).Config
	assert.Equal(t, jsonOf(t, c.Settings), `{"force_conflicts":true,"insecure_skip_tls_verify":true,"plain_http":true,"retries":5}`)
	assert.DeepEqual(t, c.Packages, []string{"db", "web"})
	assert.Assert(t, c.SkipsSignatures)
	assert.DeepEqual(t, c.Warnings, []string{
		"shared.mode is read as a number, which changes its spelling; put it in quotes if it is text",
		"shared.tag is read as a number, which changes its spelling; put it in quotes if it is text",
		"options.tmp_dir has no effect; use the task's parameters",
	})
	unmatched := c.Unmatched(webOf(t, "").bundle)
	assert.Assert(t, len(unmatched) == 1 && strings.HasPrefix(unmatched[0], "variables.wbe has no effect"), unmatched)

	for want, text := range map[string]string{
		"did you mean variables?":        "variable: {}",
		"variables.web is not a mapping": "variables: {web: canary}",
		"shared has A twice":             "shared: {a: canary, A: canary}",
		"expected a mapping":             "- canary",
	} {
		_, err := ParseConfig([]byte(text), "")
		assert.ErrorContains(t, err, want)
		assert.Assert(t, !strings.Contains(err.Error(), "canary"))
	}
}

func TestALaterPhaseCanDoWithoutNewExports(t *testing.T) {
	again := "  - {name: cache, ref: '1@" + digest + "', " + chart(`values: [{path: a, value: ["${URL}"]}], variables: [{name: n, path: n}]`) + "}"
	d, err := Parse(append(definitionOf("exports: [{name: URL}]"), again...))
	assert.NilError(t, err)
	phase := d.Packages[3]
	assert.DeepEqual(t, phase.ExportedBetween(), []string{"HOST", "URL"})
	assert.Assert(t, cmp.Len(d.Packages[2].ExportedBetween(), 0))
	assert.DeepEqual(t, []bool{phase.OverridesRead("URL"), phase.OverridesRead("N"), phase.OverridesRead("HOST")}, []bool{true, true, false})

	in := inputsOf(t, "")
	in.Withheld = phase.ExportedBetween()
	p, err := phase.Params(in)
	assert.NilError(t, err)
	assert.DeepEqual(t, p.Args["set_variables"], map[string]any{"HOST": "db", "LOGIN": "12345"})
}
