package bundle

import "slices"

// SameDeployment reports whether two entries are phases that share one record.
func (e *Entry) SameDeployment(other *Entry) bool {
	return e.Name == other.Name && e.Namespace == other.Namespace
}

// sinceFirstPhase lists the entries from its first phase up to itself. There are none if it is the first.
func (e *Entry) sinceFirstPhase() []*Entry {
	if first := slices.IndexFunc(e.earlier, e.SameDeployment); first >= 0 {
		return e.earlier[first:]
	}
	return nil
}

// ExportedBetween names the exports that reach this entry, and came too late for its first phase.
func (e *Entry) ExportedBetween() (names []string) {
	for _, other := range e.sinceFirstPhase() {
		names = append(names, other.Exported()...)
	}
	return names
}

// OverridesRead reports whether any of its overrides takes the variable.
func (e *Entry) OverridesRead(name string) bool {
	reader := &overrider{variables: map[string]variable{name: {}}, used: map[string]bool{}}
	for _, chart := range e.charts() {
		for _, given := range chart.Values {
			reader.fromValue(given.Path, given.Value.plain)
		}
		for _, declared := range chart.Variables {
			reader.used[declared.Name] = true
		}
	}
	return reader.used[name]
}
