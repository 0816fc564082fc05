package guide

import "regexp"

// cuts take out of a run's output what depends on timing or on chance, and what tells a reader nothing.
// docs/README.md tells readers of them.
var cuts = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`(?m)^\[\S+\] .* \(\d+:\d\d\)\n`), ""}, // Live progress.
	// A host's loop item, which races the next host's lines.
	{regexp.MustCompile(`(?m)^ok: \[\S+\] => \(item=.*\n`), ""},
	// A file of tasks, by its path in the installed collection.
	{regexp.MustCompile(`(?m)^included: .*\n`), ""},
	{regexp.MustCompile(`(?s)PLAY RECAP .*`), ""},                    // The recap.
	{regexp.MustCompile(`(?m)^PLAY .*\n|^@@ .* @@\n| \*{3,}$`), ""},  // Banners, and a diff's line numbers.
	{regexp.MustCompile(`(?m)^Origin: .*\n\n(?:.+\n)+`), ""},         // Ansible's quote of the task that failed.
	{regexp.MustCompile(`(?m)^(fatal: .*FAILED! => ).*`), "${1}{…}"}, // Its result, whose message is above.
	{regexp.MustCompile(`\b[0-9a-f]{12,}\b`), "…"},                   // Digests.
	{regexp.MustCompile(`(?m)^\s*\n|[ \t]+$`), ""},
}

func abridge(output string) string {
	for _, cut := range cuts {
		output = cut.pattern.ReplaceAllString(output, cut.replacement)
	}
	return output
}
