package inputs

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/value"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

func TestValuesAreReadAsZarfReadsThem(t *testing.T) {
	texts := []string{"a: {on: 1, 0x10: 2, 1.5: 3, true: 4}", "a: &a {x: 1}\nb: &b {x: 2, z: 2}\nc: {z: 0, <<: [*a, *b]}\nd: {<<: *a, x: 3}"}
	for scalar := range strings.SplitSeq("yes|true|True|tRue|'true'|~||Null|0|0644|0o17|089|0x1F|0X1F|0b11|1_000|_1|+1|-1|-0x1|1.0|1.5|1e3|1.5e3|.5|1.|.|1:30|"+
		"2024-01-02|18446744073709551615|1.2.3|!!str 1|!!int '1'|!!float 1|!!binary aGk=", "|") {
		texts = append(texts, "a: "+scalar)
	}
	path := filepath.Join(t.TempDir(), "values.yaml")
	for _, text := range texts {
		assert.NilError(t, os.WriteFile(path, []byte(text+"\n"), 0o600))
		theirs, err := value.ParseLocalFile(t.Context(), path)
		assert.NilError(t, err, text)
		ours, err := parseValues([]byte(text), nil, func(int, string) {})
		assert.NilError(t, err, text)
		want, _ := json.Marshal(theirs)
		got, _ := json.Marshal(ours)
		assert.Check(t, string(got) == string(want), "%s: %s, and for zarf %s", text, got, want)
	}
}

func TestGeneratedScalarsAreTypedAsZarfTypesThem(t *testing.T) {
	pieces := strings.Fields("0 1 7 9 - + . _ e E x o b f inf nan null true")
	random, path := rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "values.yaml")
	for range 2000 {
		scalar := "0"
		if random.IntN(2) == 0 {
			scalar = pieces[random.IntN(len(pieces))]
		}
		for range 1 + random.IntN(4) {
			scalar += pieces[random.IntN(len(pieces))]
		}
		text := []byte("a: " + scalar + "\n")
		assert.NilError(t, os.WriteFile(path, text, 0o600))
		theirs, err := value.ParseLocalFile(t.Context(), path)
		assert.NilError(t, err, scalar)
		ours, err := parseValues(text, nil, func(int, string) {})
		assert.NilError(t, err, scalar)
		_, isText := ours["a"].(string)
		_, wantText := theirs["a"].(string)
		assert.Check(t, isText == wantText && fmt.Sprint(ours) == fmt.Sprint(theirs), "%s: %#v, and for zarf %#v", scalar, ours, theirs)
	}
}

func TestASecretThatYAMLWouldAlterIsRefused(t *testing.T) {
	parse := func(text string) error {
		_, err := parseValues([]byte("first: 1\n"+text), []string{"dsn", "users.pin"}, func(int, string) {})
		return err
	}
	for _, text := range []string{
		"password: !Zq9wXy7v", "password: &Zq9 wXy7v", "password: Zq9 #wXy7v", "password: {Zq9wXy7v}", "password: 0123456",
		"apiKeys: [0x123456]", "dsn: 123_456", "users: [{pin: 0123456}]", "env: [{name: TOKEN, value: 123456.0}]",
	} {
		err := parse(text)
		if assert.Check(t, errors.Is(err, textfile.ErrSwallowed), "%s: %v", text, err) {
			assert.Check(t, strings.HasPrefix(err.Error(), "line 2: ") && !regexp.MustCompile("Zq9|456").MatchString(err.Error()), err)
		}
	}
	for _, text := range []string{
		"password: '0123456'", "password: 88273645091", "password: Zq9 # note", "password: &p Zq9\ncopy: *p", "password: {}", "password: null",
		"secret: {defaultMode: 0440}", "createSecret: True #note", "replicas: 3 #note", "tag: &unused abc",
	} {
		assert.Check(t, parse(text), text)
	}
}
