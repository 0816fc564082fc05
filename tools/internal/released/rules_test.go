package released

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"sigs.k8s.io/yaml"
)

func TestWhatBreaksAPlaybook(t *testing.T) {
	parse := func(text string) (c contract) {
		assert.NilError(t, yaml.UnmarshalStrict([]byte("{m: {}, "+text+"}"), &c))
		return c
	}
	for _, test := range []struct{ before, after, want string }{
		{"m.a: {type: str}", "m.a: {type: str}, m.b: {type: int}", ""},
		{"m.a: {}, m.a.b: {}", "", "m.a: removed"},
		{"other: {}, other.a: {}", "", "other: removed"},
		{"m.a: {type: str}", "m.a: {type: int}", "m.a: the type changed from str to int"},
		{"m.a: {type: list, elements: str}", "m.a: {type: raw}", ""},
		{"m.a: {type: str}", "m.a: {type: path}", ""},
		{"m.a: {type: path}", "m.a: {type: str}", "m.a: the type changed from path to str"},
		{"m.a: {type: raw}", "m.a: {type: str}", "m.a: the type changed from raw to str"},
		{"m.a: {type: list, elements: str}", "m.a: {type: list, elements: dict}", "m.a: the elements changed from str to dict"},
		{"m.a: {}", "m.a: {required: true}", "m.a: now required"},
		{"m.a: {required: true}", "m.a: {default: 1}", ""},
		{"", "m.a: {required: true}", "m.a: new, and required"},
		{"", "m.a: {}, m.a.b: {required: true}, other: {}, other.a: {required: true}", ""},
		{"m.a: {default: true}", "m.a: {default: false}", "m.a: the default changed from true to false"},
		{"m.a: {}", "m.a: {default: 5m}", `m.a: the default changed from null to "5m"`},
		{"m.a: {choices: [p, q]}", "m.a: {choices: [q, r]}", `m.a: lost the choice "p"`},
		{"m.a: {choices: [p]}", "m.a: {}", ""},
		{"m.a: {}", "m.a: {choices: [p]}", `m.a: now limited to ["p"]`},
		{"m.a: {aliases: [b]}", "m.a: {}", "m.a: lost the alias b"},
		{"m.a: {required: true}, m.a.c: {}", "m.b: {required: true, aliases: [a]}, m.b.c: {}", ""},
		{"m.a: {secret: true}", "m.a: {}", "m.a: no longer masked"},
		{"m.a: {returned: always}", "m.a: {returned: when it applies}", "m.a: no longer always returned"},
		{"m.a: {type: str, returned: always}", "m.a: {type: raw, returned: always}", "m.a: the type changed from str to raw"},
		{"m.a: {type: raw, returned: always}", "m.a: {type: str, returned: always}", ""},
	} {
		assert.Equal(t, strings.Join(parse(test.before).brokenBy(parse(test.after)), "; "), test.want, "%s to %s", test.before, test.after)
	}
}
