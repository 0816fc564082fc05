package params_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

type Login struct {
	Password string `param:"password,secret"`
}

func (l *Login) Validate() []error {
	if l.Password == "short" {
		return []error{errors.New("password is too short")}
	}
	return nil
}

type rule struct {
	Kind string `param:"kind,required"`
}

type schema struct {
	Login
	Name    string         `param:"name"`
	File    string         `param:"file,path"`
	Mode    string         `param:"mode" choices:"fast,safe"`
	Switch  *bool          `param:"switch"`
	Count   int            `param:"count"`
	Timeout time.Duration  `param:"timeout"`
	Items   []string       `param:"items"`
	Entries map[string]any `param:"entries"`
	Rules   []rule         `param:"rules"`
}

func decode(t *testing.T, text string) (schema, error) {
	t.Helper()
	args, err := params.Object([]byte(text))
	assert.NilError(t, err)
	var got schema
	err = params.Decode(args, &got)
	return got, err
}

func TestLooseTypes(t *testing.T) {
	t.Setenv("HOME", "/home/ops")
	t.Setenv("SITE", "north")
	for text, want := range map[string]schema{
		`{"name": true}`:                           {Name: "True"},
		`{"name": 1.30}`:                           {Name: "1.30"},
		`{"name": 12345678901234567890}`:           {Name: "12345678901234567890"},
		`{"name": null, "switch": "", "mode": ""}`: {},
		`{"switch": " YES "}`:                      {Switch: new(true)},
		`{"switch": 0}`:                            {Switch: new(false)},
		`{"count": "3"}`:                           {Count: 3},
		`{"count": 3.0}`:                           {Count: 3},
		`{"timeout": 90}`:                          {Timeout: 90 * time.Second},
		`{"timeout": "1h30m"}`:                     {Timeout: 90 * time.Minute},
		`{"timeout": "2d"}`:                        {Timeout: 48 * time.Hour},
		`{"items": "a, b"}`:                        {Items: []string{"a", " b"}},
		`{"items": 7}`:                             {Items: []string{"7"}},
		`{"file": "~/$SITE/${SITE}/$UNSET_NAME"}`:  {File: "/home/ops/north/north/$UNSET_NAME"},
		`{"entries": "a=1, b='x y' c=d=e"}`:        {Entries: map[string]any{"a": "1", "b": "x y", "c": "d=e"}},
		`{"entries": "{\"a\": 1.10}"}`:             {Entries: map[string]any{"a": json.Number("1.10")}},
		`{"entries": "{'a': True, 'b': 'None\\n\\'s', 'c': None}"}`: {Entries: map[string]any{"a": true, "b": "None\n's", "c": nil}},
		`{"rules": [{"kind": "Job"}]}`:                              {Rules: []rule{{Kind: "Job"}}},
	} {
		t.Run(text, func(t *testing.T) {
			got, err := decode(t, text)
			assert.NilError(t, err)
			assert.DeepEqual(t, got, want)
		})
	}
}

func TestAllProblemsAreReportedTogether(t *testing.T) {
	_, err := decode(t, `{"mode": "slow", "switch": "maybe", "count": 3.5, "timeout": "-1s", "entries": "hunter2",
		"rules": [{"kinds": "Job"}], "timeot": 1, "password": "short"}`)
	assert.Error(t, err, `9 bad parameters:
- mode: "slow" is not one of fast, safe
- switch: "maybe" is not a boolean; write true or false
- count: "3.5" is not a whole number
- timeout: "-1s" is negative
- entries: item 1 of the text is not key=value; write it as a YAML mapping
- rules[0].kind is required
- rules[0].kinds is not a parameter; did you mean kind?
- timeot is not a parameter; did you mean timeout?
- password is too short`)
}

func TestSecretsAreKnownEvenWhenOtherParametersAreBad(t *testing.T) {
	got, err := decode(t, `{"password": "hunter2", "count": "many"}`)
	assert.ErrorContains(t, err, "count")
	assert.DeepEqual(t, params.Secrets(&got), []string{"hunter2"})
}

func TestAGoNameHidesNoParameter(t *testing.T) {
	var got struct {
		Login
		Password string `param:"other_password"`
	}
	assert.NilError(t, params.Decode(map[string]any{"password": "inner", "other_password": "outer"}, &got))
	assert.Equal(t, got.Login.Password+" "+got.Password, "inner outer")
}

func FuzzDict(f *testing.F) {
	for _, seed := range []string{`a=1,b="x y"`, `{'a': [True, None], "b": '\x41\q'}`, `{"a": 1e400}`, `a='`, `\`, `{'\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := params.Dict(text)
		assert.Assert(t, (entries == nil) == (err != nil))
	})
}
