package redact

import (
	"regexp"
	"strings"
)

const (
	// shortestFragment is the length below which a part of a secret tells little, and matches much.
	shortestFragment = 4
	// longestSplit is the length above which a secret is a document, whose words are mostly no secret.
	longestSplit = 256
	// yamlExcerpt is how much of a long scalar YAML's errors quote, before "...".
	yamlExcerpt = 7
)

var (
	// piece is a run of characters in which neither YAML nor a shell finds a break.
	piece     = regexp.MustCompile("[^\\s#:,\\[\\]{}&*!|<>'\"%@`\\\\;$()?=]+")
	plainWord = regexp.MustCompile(`^[A-Z]?[a-z]{1,11}$`)
)

// AddUnlessWord is Add for what may well be no secret, such as a package's default password. A short plain word, as
// "postgres" is, would shred other text, so only MaskMessage masks it, and only in quotes.
func (s *Set) AddUnlessWord(candidates ...string) {
	for _, candidate := range candidates {
		if !plainWord.MatchString(candidate) {
			s.Add(candidate)
			continue
		}
		s.mutex.Lock()
		s.addFragments([]string{candidate})
		s.mutex.Unlock()
	}
}

func (s *Set) addFragments(fragments []string) {
	if s.fragments == nil {
		s.fragments = map[string]struct{}{}
	}
	for _, fragment := range fragments {
		if fragment = strings.TrimSpace(fragment); len(fragment) >= shortestFragment && !IsTrivial(fragment) {
			s.fragments[fragment], s.fragments[escaped(fragment)] = struct{}{}, struct{}{}
		}
	}
}

// fragmentsOf lists the pieces of a secret, alone and in pairs, and its excerpt.
func fragmentsOf(secret string) []string {
	var fragments []string
	if len(secret) > yamlExcerpt {
		fragments = append(fragments, secret[:yamlExcerpt]+"...")
	}
	if len(secret) > longestSplit {
		return fragments
	}
	pieces := piece.FindAllStringIndex(secret, -1)
	for i, at := range pieces {
		fragments = append(fragments, secret[at[0]:at[1]])
		if i > 0 {
			fragments = append(fragments, secret[pieces[i-1][0]:at[1]])
		}
	}
	return fragments
}

// MaskMessage is Mask for an error or a warning, in which a parser or a shell may quote only a part of a secret.
func (s *Set) MaskMessage(text string) string {
	spans := s.find(text)
	s.each(func(part *Set) {
		for fragment := range part.fragments {
			for found := range occurrences(text, fragment) {
				// A word of a passphrase may be one of the message's own.
				if found.isWord(text) && (!plainWord.MatchString(fragment) || found.isQuoted(text)) {
					spans = append(spans, found)
				}
			}
		}
	})
	return Cover(text, spans)
}

func (s Span) isQuoted(text string) bool {
	const quotes = "\"'`[]{}"
	before, after := text[:s.Start], text[s.End:]
	return strings.TrimRight(before, quotes) != before || strings.TrimLeft(after, quotes) != after ||
		(strings.HasSuffix(before, ": ") && strings.HasPrefix(after, ":")) // As in a shell's "sh: word: not found".
}
