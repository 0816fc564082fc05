package changelog

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	summaryKey = "release_summary"
	// trivialKey is the section of a fragment that no release keeps.
	trivialKey = "trivial"
)

// changes is a fragment, or all that a release has changed. Its texts are paragraphs of reStructuredText.
type changes struct {
	summary  string
	sections map[string][]string
}

// UnmarshalJSON reads a mapping in which the summary is a text, and every other key has a list of texts.
func (c *changes) UnmarshalJSON(text []byte) error {
	var keys map[string]json.RawMessage
	if json.Unmarshal(text, &keys) != nil {
		return errors.New("write a mapping of sections, such as bugfixes")
	}
	c.sections = map[string][]string{}
	for key, value := range keys {
		if key == summaryKey {
			if json.Unmarshal(value, &c.summary) != nil {
				return fmt.Errorf("%s must be one text", key)
			}
			continue
		}
		var entries []string
		if json.Unmarshal(value, &entries) != nil || len(entries) == 0 {
			return fmt.Errorf("%s must be a list of texts; put one that has a colon in quotes", key)
		}
		c.sections[key] = entries
	}
	return nil
}

func (c *changes) check(settings config) error {
	if c.isEmpty() {
		return errors.New("it is empty; say what has changed")
	}
	known := []string{summaryKey, trivialKey}
	for _, section := range settings.Sections {
		known = append(known, section[0])
	}
	problems := []error{checkMarkup(c.summary)}
	for _, key := range slices.Sorted(maps.Keys(c.sections)) {
		if !slices.Contains(known, key) {
			problems = append(problems,
				fmt.Errorf("there is no section %s; choose from: %s", key, strings.Join(known, ", ")))
		}
		for _, entry := range c.sections[key] {
			if strings.TrimSpace(entry) == "" {
				problems = append(problems, fmt.Errorf("%s has an empty entry", key))
			}
			problems = append(problems, checkMarkup(entry))
		}
	}
	return errors.Join(problems...)
}

// checkMarkup allows only the markup that the readable changelog can show.
func checkMarkup(text string) error {
	if pairs := strings.Count(text, "``"); pairs%2 != 0 || strings.Count(text, "`") != 2*pairs {
		return fmt.Errorf("write code between double backticks, in %q", text)
	}
	return nil
}

func (c *changes) isEmpty() bool { return c.summary == "" && len(c.sections) == 0 }

func (c *changes) breaks() bool {
	return len(c.sections["breaking_changes"])+len(c.sections["removed_features"]) > 0
}

func (c *changes) add(fragment changes) error {
	if c.summary != "" && fragment.summary != "" {
		return fmt.Errorf("the release has a %s already; keep one", summaryKey)
	}
	c.summary += fragment.summary
	if c.sections == nil {
		c.sections = map[string][]string{}
	}
	for key, entries := range fragment.sections {
		if key != trivialKey {
			c.sections[key] = append(c.sections[key], entries...)
		}
	}
	return nil
}
