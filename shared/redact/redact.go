// Package redact decides which names stand for secrets, and masks known secrets in text, in the encodings that tools
// pass them around in.
package redact

import (
	"encoding/base64"
	"encoding/json"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Placeholder stands where a secret stood.
const Placeholder = "********"

// distinctive is the length from which a match is taken for the secret wherever it stands.
// A shorter secret is masked only as a whole word, so that "a" or "test" does not shred other text.
const distinctive = 8

// Set is a growing set of secrets. The zero value is ready, and safe for concurrent use.
type Set struct {
	// OnAdd, if set before first use, is told of each new secret.
	OnAdd func(secret string)

	mutex sync.RWMutex
	// added is apart from forms, since a line or an encoding of one secret may be another, with forms of its own.
	added, forms, fragments map[string]struct{}
	// parts are the sets of a Union.
	parts []*Set
}

// Union masks what any of the sets does, now or later. To mask with one after the other is not the same:
// a secret of the second is no longer found once the first has masked a piece of it.
func Union(sets ...*Set) *Set { return &Set{parts: sets} }

// Add makes each value a secret. Values such as "", "1" and "true" are ignored: other text is full of them.
func (s *Set) Add(secrets ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, secret := range secrets {
		if _, known := s.added[secret]; known || IsTrivial(strings.TrimSpace(secret)) {
			continue
		}
		if s.forms == nil {
			s.added, s.forms = map[string]struct{}{}, map[string]struct{}{}
		}
		s.added[secret] = struct{}{}
		for _, form := range formsOf(secret) {
			s.forms[form] = struct{}{}
		}
		s.addFragments(fragmentsOf(strings.TrimSpace(secret)))
		if s.OnAdd != nil {
			s.OnAdd(secret)
		}
	}
}

// IsTrivial is for a switch, one character or a number below 100, of which all text is full.
func IsTrivial(text string) bool {
	isSmallNumber := len(text) == 2 && strings.Trim(text, "0123456789") == ""
	return len(text) < 2 || isSmallNumber || IsSwitch(text)
}

// Contains reports whether the text holds a secret.
func (s *Set) Contains(text string) bool {
	return len(s.find(text)) > 0
}

// Mask replaces every secret in the text. Secrets that overlap become one placeholder.
func (s *Set) Mask(text string) string {
	return Cover(text, s.find(text))
}

// Cover puts a placeholder on each span. Spans that touch become one.
func Cover(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var masked strings.Builder
	done := 0
	for i, found := range spans {
		if i == 0 || found.Start > done {
			masked.WriteString(text[done:found.Start])
			masked.WriteString(Placeholder)
		}
		done = max(done, found.End)
	}
	masked.WriteString(text[done:])
	return masked.String()
}

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

func (s *Set) find(text string) []Span {
	var spans, short []Span
	s.each(func(part *Set) {
		for form := range part.forms {
			for found := range occurrences(text, form) {
				if len(form) >= distinctive || found.isWord(text) {
					spans = append(spans, found)
				} else {
					short = append(short, found)
				}
			}
		}
	})
	if len(spans) == 0 || len(short) == 0 {
		return spans
	}
	// A short secret that is joined to another becomes a word once that is masked.
	blanked := []byte(text)
	for _, found := range spans {
		clear(blanked[found.Start:found.End])
	}
	rest := string(blanked)
	return append(spans, slices.DeleteFunc(short, func(found Span) bool { return !found.isWord(rest) })...)
}

// each visits this set and those of a Union, under their locks.
func (s *Set) each(visit func(*Set)) {
	for _, part := range s.parts {
		part.each(visit)
	}
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	visit(s)
}

func occurrences(text, part string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from := 0; ; from++ {
			offset := strings.Index(text[from:], part)
			if from += offset; offset < 0 || !yield(Span{from, from + len(part)}) {
				return
			}
		}
	}
}

func (s Span) isWord(text string) bool { return !InWord(text, s.Start-1) && !InWord(text, s.End) }

// InWord reports whether a text has a letter or a digit at a place, which may lie outside it.
func InWord[T string | []byte](text T, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	char := text[at]
	return char >= '0' && char <= '9' || char >= 'a' && char <= 'z' || char >= 'A' && char <= 'Z'
}

func formsOf(secret string) []string {
	forms := []string{secret, base64.StdEncoding.EncodeToString([]byte(secret))}
	trimmed := strings.TrimSpace(secret)
	forms = append(forms, trimmed, escaped(trimmed), url.QueryEscape(trimmed), url.PathEscape(trimmed),
		url.User(trimmed).String(), strings.ReplaceAll(trimmed, "'", "''"))
	if asJSON, err := json.Marshal(trimmed); err == nil {
		forms = append(forms, string(asJSON[1:len(asJSON)-1]))
	}
	// Templates indent a secret of several lines, so each line counts alone. PEM's armour is no secret.
	for line := range strings.Lines(trimmed) {
		if line = strings.TrimSpace(line); len(line) >= distinctive && !strings.HasPrefix(line, "-----") {
			forms = append(forms, line)
		}
	}
	return append(forms, embeddedBase64(trimmed)...)
}

func escaped(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// embeddedBase64 returns the characters that the secret alone decides when it is encoded within longer data,
// such as user:password, at each of the three offsets that it can have.
func embeddedBase64(secret string) []string {
	var forms []string
	for offset := range 3 {
		data := append(make([]byte, offset), secret...)
		first, end := (offset*8+5)/6, len(data)*8/6
		if end-first < distinctive {
			continue
		}
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			forms = append(forms, encoding.EncodeToString(data)[first:end])
		}
	}
	return forms
}
