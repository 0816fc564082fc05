package receipt

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestAKeyParsesToItsParts(t *testing.T) {
	for place, isOnHost := range map[string]bool{"": false, Removed: false, "node-1a2b": true, "node-1a2b@3c4d": true} {
		parsed := ParseKey(Key("web", place))
		assert.Equal(t, parsed, ParsedKey{Component: "web", Place: place})
		assert.Equal(t, parsed.IsOnHost(), isOnHost, place)
	}
}
