// Package mask takes a whole cluster's secrets out of text that is to leave the site.
// It decodes the text rather than encoding the secrets, and so also finds them in part, wrapped, and encoded twice.
package mask

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/secretlines"
)

// Reach says where a value is masked. Each includes those before it.
type Reach int

const (
	// InText is in logs and messages. It suits a value that may also be the name of something, such as a host.
	InText Reach = iota + 1
	// Everywhere is in names and all other fields too.
	Everywhere
	// InPart also masks a part of the value in logs and messages. It suits a password or a key.
	InPart
)

// layers is how many encodings deep a value is found.
const layers = 2

// Masker is safe for concurrent use.
type Masker struct {
	mutex sync.RWMutex
	index index
	// names remembers the answers of Name, as most come up many times.
	names sync.Map
}

// New returns a masker that knows only what secrets look like.
func New() *Masker { return &Masker{index: newIndex()} }

// Add makes secrets of the values. A switch, one character and a number below 100 are not: all text is full of them.
func (m *Masker) Add(reach Reach, values ...string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.names.Clear()
	for _, value := range values {
		value = strings.TrimSpace(value)
		if redact.IsTrivial(value) {
			continue
		}
		m.index.add(value, reach)
		if shown := printable(value); shown != value && len(shown) >= window {
			m.index.add(shown, reach)
		}
		// A query has a plus for a space.
		if len(value) <= longValue {
			m.index.add(strings.ReplaceAll(value, " ", "+"), InText)
		}
		// A decoded text is not searched for so short a value.
		if len(value) < prefix {
			m.index.add(base64.StdEncoding.EncodeToString([]byte(value)), InText)
		}
		// YAML's errors quote this much of a value.
		if reach == InPart && len(value) >= window {
			m.index.add(value[:window-1]+"...", InText)
		}
	}
}

// Name masks a field that identifies or configures something.
func (m *Masker) Name(name string) string {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if masked, isKnown := m.names.Load(name); isKnown {
		text, _ := masked.(string)
		return text
	}
	text := printable(name)
	found := search{m.index, Everywhere}.find([]byte(text), layers, true)
	text = coverLines(text, append(found, findShapes(addressShapes, text)...))
	m.names.Store(name, text)
	return text
}

// Sentence masks prose of our own, which may quote the cluster, and may speak of a Secret without showing one.
func (m *Masker) Sentence(text string) string { return m.maskValues(printable(text)) }

// Message is Log for what Kubernetes says of an object. That often starts with the word "secret", and then its name.
func (m *Masker) Message(text string) string {
	const opening = "| "
	masked := strings.TrimPrefix(m.Log(opening+text), opening)
	// Kubernetes cuts a long message at either end, which can leave too little of a secret to find.
	const long, edge = 1000, 2 * shortestPart
	if len(text) >= long && len(masked) > 2*edge {
		return "..." + strings.ToValidUTF8(masked[edge:len(masked)-edge], "") + "..."
	}
	return masked
}

// Log also masks whatever follows a secret's name in a line. The lines keep their number and their order.
func (m *Masker) Log(text string) string {
	text = printable(text)
	lines, shown := strings.Split(text, "\n"), strings.Split(m.maskValues(text), "\n")
	var named secretlines.Masker
	for i, line := range lines {
		shown[i] = named.Mask(line, shown[i])
	}
	return strings.Join(shown, "\n")
}

func (m *Masker) maskValues(text string) string {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	found := search{m.index, InText}.find([]byte(text), layers, true)
	return coverLines(text, slices.Concat(found, findShapes(textShapes, text), findBlobs(text)))
}

// coverLines puts a placeholder on each line of each span, so that a log keeps its lines.
func coverLines(text string, spans []span) string {
	var lines []redact.Span
	for _, found := range spans {
		start := found.start
		for line := range strings.SplitSeq(text[start:found.end], "\n") {
			if line != "" {
				lines = append(lines, redact.Span{Start: start, End: start + len(line)})
			}
			start += len(line) + 1
		}
	}
	return strings.ToValidUTF8(redact.Cover(text, lines), "")
}

var terminalCode = regexp.MustCompile(`\x1b\[[0-9;?]*[ -/]*[@-~]`)

// printable drops what would hide text from a reviewer, or command a terminal.
// It comes before the search, since what is left may join up into a secret.
func printable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = terminalCode.ReplaceAllString(text, "")
	}
	return strings.Map(func(char rune) rune {
		if char == '\n' || char == '\t' || (char != utf8.RuneError && unicode.IsGraphic(char)) {
			return char
		}
		return -1
	}, text)
}
