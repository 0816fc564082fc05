package mask

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// shape is how a secret looks that no Secret holds. The pattern's first group is masked.
type shape struct {
	// hints spare most texts the pattern: one of them is in every match, in lower case.
	hints   []string
	pattern *regexp.Regexp
}

func newShape(pattern string, hints ...string) shape {
	return shape{hints, regexp.MustCompile(pattern)}
}

var (
	// addressShapes are the login in an address, even with a slash in its password, and the query.
	addressShapes = []shape{
		newShape(`\w://([^/\s"]+)@`, "@"),
		newShape(`\w://([^/:@\s"]*:\d*[^\d/\s"][^\s"]*)@`, "@"),
		newShape(`\w://[^\s"'?]+\?([^\s"']+)`, "?"),
		newShape(`:(\S+)@(?:tcp|unix)\(`, "@tcp(", "@unix("),
	}
	textShapes = slices.Concat(addressShapes, []shape{
		newShape(`(eyJ[\w-]{8,}\.[\w-]{8,}[\w.-]*)`, "eyj"),
		newShape(`(H4sI[\w+/=-]{16,})`, "h4si"),
		newShape(`\b(?:Bearer|Basic) +([\w.~+/-]*[\dA-Z][\w.~+/-]{6,}=*)`, "bearer ", "basic "),
		newShape(`(?:\s-u|--user)[ =]?["']?[^\s:]+:(\S+)`, "-u"),
		newShape(`(?i)pass(?:word|phrase)(?: is| was)? +("[^"\n]+"|'[^'\n]+'|[a-z]*\d\S{3,})`, "pass"),
		// A hex dump breaks a value up with offsets and a second spelling.
		newShape(`(?m)^[[:xdigit:]]{7,8}:? +((?:[[:xdigit:]]{2}){1,2} .*)$`, "00000"),
	})
)

func findShapes(shapes []shape, text string) (found []span) {
	lower := strings.ToLower(text)
	for _, shape := range shapes {
		if !slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		for _, at := range shape.pattern.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, span{at[2], at[3]})
		}
	}
	return found
}

// findBlobs finds long runs of base64, which a reviewer cannot read. One may be a key whose first line was cut off.
func findBlobs(text string) (found []span) {
	const shortest = 60
	for at := 0; at < len(text); at++ {
		start, upper, lower := at, 0, 0
		for ; at < len(text) && alphabets[0].digits[text[at]] != 0; at++ {
			switch char := rune(text[at]); {
			case unicode.IsUpper(char):
				upper++
			case unicode.IsLower(char):
				lower++
			}
		}
		// A path or a checksum has few letters of one case.
		if length := at - start; length >= shortest && min(upper, lower) >= length/6 {
			found = append(found, span{start, at})
		}
	}
	return found
}
