package inputs

// pathsIn lists the dotted path of every section and value in a mapping, with no index for a list.
func pathsIn(prefix string, mapping map[string]any) []string {
	var paths []string
	for key, entry := range mapping {
		paths = append(paths, prefix+key)
		items, isList := entry.([]any)
		if !isList {
			items = []any{entry}
		}
		for _, item := range items {
			section, _ := item.(map[string]any)
			paths = append(paths, pathsIn(prefix+key+".", section)...)
		}
	}
	return paths
}
