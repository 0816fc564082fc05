package textfile_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

func TestTextThatYAMLWouldSwallowIsRefused(t *testing.T) {
	for _, line := range []string{
		"a: !Zq9wXy7v", "a: !Zq9wXy7v more", "a: !!Zq9wXy7v", "a: !Zq9!wXy7v", "a: ! Zq9wXy7v", "a: !", "a: [b, !Zq9wXy7v ]",
		"a: !Zq9{wXy7v", "a: !<Zq9wXy7v>", "!Zq9wXy7v a: b", "a: !Zq9 {b: c}", "a: !vault Zq9",
		"a: &Zq9wXy7v", "a: &Zq9?wXy7v", "a: &Zq9:wXy7v", "a: &Zq9$wXy7v", "a: *Zq9wXy7v",
		"a: #Zq9wXy7v", "é:   ##Zq9wXy7v", "a: @Zq9wXy7v", "a: %Zq9wXy7v", "a: >Zq9wXy7v", "a: {{ Zq9wXy7v }}",
	} {
		_, err := textfile.Mapping([]byte("first: é\n" + line + "\nlast: 1\n"))
		if assert.Check(t, cmp.ErrorContains(err, "in quotes"), line) {
			assert.Check(t, cmp.Contains(err.Error(), "line 2"), line)
			assert.Check(t, !strings.Contains(err.Error(), "Zq9"), "%s: %v", line, err)
		}
	}
	for _, text := range []string{"a:\n- #Zq9\n", "a:\n- &Zq9\n", "a: 1\n---\nb: !Zq9\n"} {
		assert.Check(t, cmp.ErrorIs(textfile.Intact([]byte(text)), textfile.ErrSwallowed), text)
	}
}

func TestDeliberateYAMLIsAccepted(t *testing.T) {
	for _, text := range []string{
		"a: '!Zq9'", `a: "&Zq9"`, "a: Zq9!&#x", "a: !!str 1", "a: !!binary aGk=", "a:", "a: # note", "a: ## note", "a: b #note",
		"tag: #latest", "size: #10Gi", "a: #note\n  b: 1", "a:\n#note\nb: 1", "a: &x\nb: *x", "a: &x 1", "a: &x {b: 1}", "a: |\n  !x\n  b: #y\n",
		"a: &x {b: 1}\nc: {<<: *x}", `{"a": "! #b"}`,
	} {
		_, err := textfile.Mapping([]byte(text))
		assert.Check(t, err, text)
	}
}
