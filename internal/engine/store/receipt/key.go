package receipt

import (
	"strings"
)

// Removed stands in for a host in the key of a void receipt, which tells a removed component from a misspelt one.
const Removed = "removed"

// Key names a component's receipt for the cluster when host is empty, and otherwise for that host.
func Key(component, host string) string {
	if host == "" {
		return component
	}
	return component + "@" + host
}

// ParsedKey is a Key, taken apart.
type ParsedKey struct {
	Component string
	// Place is a host, or Removed. It is empty for the cluster.
	Place string
}

// ParseKey undoes Key. A component's name cannot hold the separator, though a place can.
func ParseKey(key string) ParsedKey {
	component, place, _ := strings.Cut(key, "@")
	return ParsedKey{component, place}
}

// IsOnHost is false for the cluster's receipt, and for the mark of a removed component.
func (k ParsedKey) IsOnHost() bool { return k.Place != "" && k.Place != Removed }
