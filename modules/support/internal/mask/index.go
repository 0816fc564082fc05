package mask

import (
	"encoding/binary"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

const (
	// window is how many folded characters find a value, and the length from which it is masked inside a word.
	window = 8
	// prefix is how many bytes find a value as it is written.
	prefix = 4
	// shortestPart is the least of a value that is masked without the rest.
	shortestPart = 10
	// shortestSetting keeps "level: warn" in a Secret's file from masking a part of every "level=warning".
	shortestSetting = 16
	// A value longer than longValue, such as a key, is indexed sparsely. Any 23 characters of it are still found.
	longValue, sparseStride, denseStride = 256, 16, 2
)

type span struct{ start, end int }

type known struct {
	text, folded string
	reach        Reach
}

// anchor is one window of a value's folded form.
type anchor struct {
	*known
	offset int
}

// index finds thousands of values in one pass over a text, where a redact.Set takes a pass for each.
type index struct {
	values   map[string]*known
	byPrefix map[uint32][]*known
	byWindow map[uint64][]anchor
}

func newIndex() index {
	return index{map[string]*known{}, map[uint32][]*known{}, map[uint64][]anchor{}}
}

func (x index) add(text string, reach Reach) {
	value := x.values[text]
	if value == nil {
		value = &known{text: text}
		x.values[text] = value
		if len(text) >= prefix {
			key := binary.LittleEndian.Uint32([]byte(text[:prefix]))
			x.byPrefix[key] = append(x.byPrefix[key], value)
		}
		if !IsPlainWord(text) {
			value.folded = string(folded([]byte(text)).text)
		}
		x.addAnchor(value, 0)
	}
	if reach == InPart && value.reach < InPart {
		stride := denseStride
		if len(value.folded) > longValue {
			stride = sparseStride
		}
		for offset := stride; offset < len(value.folded); offset += stride {
			x.addAnchor(value, offset)
		}
	}
	value.reach = max(value.reach, reach)
}

func (x index) addAnchor(value *known, offset int) {
	if offset+window > len(value.folded) {
		return
	}
	key := binary.LittleEndian.Uint64([]byte(value.folded[offset : offset+window]))
	anchors := x.byWindow[key]
	// A value that repeats itself would otherwise be compared once for each repeat.
	if len(anchors) == 0 || anchors[len(anchors)-1].known != value {
		x.byWindow[key] = append(anchors, anchor{value, offset})
	}
}

// search is one look at a text, for the values that reach at least so far.
type search struct {
	index
	least Reach
}

// find also looks under so many layers of encoding. A decoded text has noise around a value, and so has no words.
func (s search) find(text []byte, layers int, hasWords bool) []span {
	found := s.written(text, hasWords)
	if len(text) >= window {
		letters := folded(text)
		found = append(found, letters.restore(s.respelt(letters.text))...)
	}
	if layers == 0 || len(text) < prefix {
		return found
	}
	if plain := unescaped(text); len(plain.text) < len(text) {
		found = append(found, plain.restore(s.find(plain.text, layers-1, hasWords))...)
	}
	for decoded := range decodings(text) {
		found = append(found, decoded.restore(s.find(decoded.text, layers-1, false))...)
	}
	return found
}

// written finds the values as they are.
func (s search) written(text []byte, hasWords bool) (found []span) {
	for at := range text {
		startsWord := hasWords && !redact.InWord(text, at-1)
		for end := at + 2; startsWord && end < at+prefix && end <= len(text); end++ {
			value := s.values[string(text[at:end])]
			if value != nil && value.reach >= s.least && !redact.InWord(text, end) {
				found = append(found, span{at, end})
			}
		}
		if at+prefix > len(text) {
			continue
		}
		for _, value := range s.byPrefix[binary.LittleEndian.Uint32(text[at:])] {
			end := at + len(value.text)
			if value.reach < s.least || end > len(text) || string(text[at:end]) != value.text {
				continue
			}
			if !hasWords || len(value.text) >= window || (startsWord && !redact.InWord(text, end)) {
				found = append(found, span{at, end})
			}
		}
	}
	return found
}

// respelt finds values, and their parts, in a folded text.
func (s search) respelt(text []byte) (found []span) {
	covered := 0
	for at := 0; at+window <= len(text); at++ {
		if at+window <= covered {
			continue
		}
		for _, place := range s.byWindow[binary.LittleEndian.Uint64(text[at:])] {
			if place.reach < s.least || (place.reach == InText && len(place.folded) < shortestSetting) {
				continue
			}
			shared := place.sharedWith(text, at)
			length := shared.end - shared.start
			// Names have parts in common with passwords too often.
			takesParts := place.reach == InPart && s.least == InText
			if length == len(place.folded) || (takesParts && length >= shortestPart) {
				found = append(found, shared)
				covered = max(covered, shared.end)
			}
		}
	}
	return found
}

// sharedWith widens the anchor's window, which the text has at this place, for as long as the two agree.
func (a anchor) sharedWith(text []byte, at int) span {
	before, after := 0, window
	for before < min(at, a.offset) && text[at-before-1] == a.folded[a.offset-before-1] {
		before++
	}
	for after < min(len(text)-at, len(a.folded)-a.offset) && text[at+after] == a.folded[a.offset+after] {
		after++
	}
	return span{at - before, at + after}
}

func isAlphanumeric(char byte) bool {
	return char >= '0' && char <= '9' || char >= 'a' && char <= 'z' || char >= 'A' && char <= 'Z'
}

// IsPlainWord is for a text such as "postgres", which may well be no secret and would shred other text.
func IsPlainWord(text string) bool {
	const longest = 12
	return text != "" && len(text) <= longest && isAlphanumeric(text[0]) && text[0] > '9' &&
		strings.Trim(text[1:], "abcdefghijklmnopqrstuvwxyz") == ""
}
