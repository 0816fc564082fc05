package textfile

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"
)

// These tests hold what this package assumes of the YAML library beyond its interface.

func TestTheLibraryCountsTokensAndCommentsWhereWeReadThem(t *testing.T) {
	count := func(text string) int {
		limiter := &tokenLimiter{text: strings.NewReader(text)}
		limiter.decoder = yaml.NewDecoder(limiter)
		assert.NilError(t, limiter.decoder.Decode(&yaml.Node{}))
		return limiter.tokens()
	}
	assert.Equal(t, count("a: 1\nb: 2\n")-count("a: 1\n"), 4)
	assert.Equal(t, count("a: 1 # note\n")-count("a: 1\n"), 1)
}

func TestTheLibraryReadsAsItParses(t *testing.T) {
	text := strings.NewReader("[" + strings.Repeat("1,", maxTokens) + "]")
	limiter := &tokenLimiter{text: text}
	limiter.decoder = yaml.NewDecoder(limiter)
	assert.Assert(t, limiter.decoder.Decode(&yaml.Node{}) != nil)
	assert.Assert(t, text.Len() > maxTokens/2, "the limiter no longer stops the parser partway")
}

func TestTheLibraryStillLacksTheEscapesOfJSON(t *testing.T) {
	for text, want := range map[string]string{`"\ud83d\udc68"`: "\U0001F468", `"a\/b"`: "a/b"} {
		var got string
		assert.Check(t, yaml.Unmarshal([]byte(text), &got) != nil, "respellJSON can leave %s alone", text)
		assert.NilError(t, yaml.Unmarshal(respellJSON([]byte(text)), &got))
		assert.Equal(t, got, want)
	}
}

func TestTheLibraryWordsItsErrorsAsWeReadThem(t *testing.T) {
	failure := func(text string) string { return yaml.Unmarshal([]byte(text), &yaml.Node{}).Error() }
	assert.Equal(t, unknownAnchor.FindStringSubmatch(failure("a: *Zq9"))[1], "Zq9")
	assert.Equal(t, errorLine.FindStringSubmatch(failure("a: 1\nb: @\n"))[1], "2")
}
