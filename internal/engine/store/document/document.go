// Package document is the one way in which runs store something: as JSON with a format number, in a Secret or a file.
// docs/contributing/stored-formats.md lists the formats.
package document

import (
	"encoding/json"
	"fmt"
)

// Format is one kind of stored document. T has the field Format, and may have an Unknown at any depth.
type Format[T any] struct {
	// Number is the major version. Within it the form only grows.
	Number int
	// Label marks the Secrets of this kind.
	// Key is the document's place in one, where it is gzipped if that ends in .gz.
	Label, Key string
	// Cure ends the error for a damaged document.
	Cure string
}

// Parse reads a document's text. where names its place, for errors.
func (f Format[T]) Parse(text []byte, where string) (*T, error) {
	var head struct{ Format int }
	err := json.Unmarshal(text, &head)
	if err == nil && head.Format > f.Number {
		return nil, Newer(where, head.Format, f.Number)
	}
	parsed := new(T)
	if err != nil || head.Format != f.Number || Unmarshal(text, parsed) != nil {
		return nil, f.Damaged(where)
	}
	return parsed, nil
}

// Damaged is also for a document that parses, and breaks a rule of its own kind.
func (f Format[T]) Damaged(where string) error { return fmt.Errorf("%s is damaged; %s", where, f.Cure) }

// Newer is the error for a format that this module cannot read.
func Newer(where string, found, known int) error {
	return fmt.Errorf("%s has format %d, and this module reads format %d: "+
		"a newer airgap.zarf wrote it; upgrade the collection", where, found, known)
}
