package gitea

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestPasswords(t *testing.T) {
	for _, c := range []struct {
		password, envValue string
		fitsInit           bool
	}{
		{"plain", "plain", true},
		{` a$b 'c' #d: {{e}} ${f} $( é`, ` a$b 'c' #d: {{e}} ${f} $( é`, true},
		{"pa$$word$", "pa$$$$word$$", false},
		{"$(HOME)", "$$(HOME)", false},
		{`a"b`, `a"b`, false},
		{`a\nb`, `a\nb`, false},
		{"a\nb", "a\nb", false},
		{"###ZARF_REGISTRY###", "###ZARF_REGISTRY###", false},
	} {
		assert.Check(t, EnvValue(c.password) == c.envValue && FitsInit(c.password) == c.fitsInit, c.password)
	}
}
