package kube

import (
	"bytes"
	"cmp"
)

// LookupsFormat is that of Lookups, as a receipt stores them.
const LookupsFormat = 1

// Lookups is what a chart asked of the cluster through lookup, and what it made of the answers.
type Lookups struct {
	Format int      `json:"format"`
	Asked  []Lookup `json:"asked,omitempty"`
	// Render is the digest of a render that depends on nothing but the inputs and those answers.
	// It is empty if that failed.
	Render string `json:"render,omitempty"`
}

// Lookup is one call. One whose arguments hold a secret has none here, and so always counts as answered anew.
type Lookup struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
	// Answer is a digest of the versions of the objects that it found, and says nothing of their content.
	Answer string `json:"answer,omitempty"`
}

// String reads as "Secret shop/login", or "any Node".
func (l Lookup) String() string {
	if l.Name == "" {
		return "any " + cmp.Or(l.Kind, "object")
	}
	return Ref{Kind: l.Kind, Namespace: l.Namespace, Name: l.Name}.String()
}

// MentionsLookup reports whether a template may call lookup.
func MentionsLookup(template []byte) bool { return bytes.Contains(template, []byte("lookup")) }
