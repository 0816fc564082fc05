package changelog

import (
	"fmt"
	"os"
	"strings"
)

const width = 130

// data is the text of changelog.yaml.
// The YAML libraries either fold no text or indent no list, and ansible-lint wants both.
func (c *Changelog) data() []byte {
	text := []byte("---\nancestor: null\nreleases:\n")
	for _, version := range c.versions() {
		r := c.releases[version]
		text = fmt.Appendf(text, "  %s:\n    release_date: %q\n    changes:\n", version, r.Date)
		if r.Changes.summary != "" {
			text = fmt.Appendf(text, "      %s: >-\n%s", summaryKey, wrap(r.Changes.summary, "        ", "        "))
		}
		for _, section := range c.config.Sections {
			for i, entry := range r.Changes.sections[section[0]] {
				if i == 0 {
					text = fmt.Appendf(text, "      %s:\n", section[0])
				}
				text = fmt.Appendf(text, "        - >-\n%s", wrap(entry, "          ", "          "))
			}
		}
		if len(r.Fragments) > 0 {
			text = append(text, "    fragments:\n"...)
		}
		for _, name := range r.Fragments {
			text = fmt.Appendf(text, "      - %q\n", name)
		}
	}
	return text
}

func wrap(paragraph, firstIndent, indent string) string {
	var text strings.Builder
	line := firstIndent
	for i, word := range strings.Fields(paragraph) {
		switch {
		case i == 0:
			line += word
		case len(line)+len(word) >= width:
			text.WriteString(line + "\n")
			line = indent + word
		default:
			line += " " + word
		}
	}
	return text.String() + line + "\n"
}

// Notes returns a release's entry as Markdown, and says whether there is such a release.
func (c *Changelog) Notes(version string) (string, bool) {
	r, found := c.releases[version]
	var blocks []string
	if r.Changes.summary != "" {
		blocks = append(blocks, wrap(markdown(r.Changes.summary), "", ""))
	}
	for _, section := range c.config.Sections {
		var list strings.Builder
		for _, entry := range r.Changes.sections[section[0]] {
			list.WriteString(wrap(markdown(entry), "- ", "  "))
		}
		if list.Len() > 0 {
			blocks = append(blocks, "### "+section[1]+"\n", list.String())
		}
	}
	return strings.Join(blocks, "\n"), found
}

func markdown(text string) string { return strings.ReplaceAll(text, "``", "`") }

func (c *Changelog) readable() []byte {
	const notice = "Generated from changelogs/changelog.yaml by `make changelog`. Do not edit."
	text := fmt.Appendf(nil, "<!-- %s -->\n\n# %s release notes\n", notice, c.config.Title)
	for _, version := range c.versions() {
		notes, _ := c.Notes(version)
		text = fmt.Appendf(text, "\n## %s (%s)\n\n%s", version, c.releases[version].Date, notes)
	}
	return text
}

// WriteReadable writes CHANGELOG.md.
func (c *Changelog) WriteReadable() error {
	return os.WriteFile(c.path(readableFile), c.readable(), 0o644)
}

// CheckReadable fails if CHANGELOG.md is not what WriteReadable would write.
func (c *Changelog) CheckReadable() error {
	if text, err := os.ReadFile(c.path(readableFile)); err != nil || string(text) != string(c.readable()) {
		return fmt.Errorf("%s does not say what %s does; edit only the latter, and run make changelog",
			readableFile, DataFile)
	}
	return nil
}
