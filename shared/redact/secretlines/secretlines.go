// Package secretlines masks what looks like a secret in a text of any format, such as a host file
// or an action's output.
package secretlines

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

var (
	// namedValue finds a name before a value anywhere in a line: as a key, an element, a flag or the first word.
	namedValue = regexp.MustCompile(`([A-Za-z_][\w.-]*)["']?[ \t]*[:=>][ \t]*|(?:--|^[ \t]*)([A-Za-z_][\w.-]*)[ \t]+`)
	// secretEntry starts {name: DB_PASSWORD, value: ...}, whose value is on the next line.
	secretEntry     = regexp.MustCompile(`\bname["']?: *["']?([\w.-]+)`)
	addressPassword = regexp.MustCompile(`(://[^/:@\s]*:)[^/\s]*@`)
	privateKey      = regexp.MustCompile(`PRIVATE KEY(?: BLOCK)?-----`)
	// loginNames hold a login, though the rule for names does not say so.
	loginNames = []string{"auth", "authorization", "requirepass", "masterauth"}
)

// Masker takes the lines of one text, in order. The zero value is ready.
type Masker struct {
	// HasSecretObject says that the text holds a Kubernetes Secret, whose data has no telling names.
	HasSecretObject bool

	// Lines that are indented more than section are below a secret's name.
	// So is a list at that very depth, if the name has no value.
	section                              int
	inSection, takesList, inKey, inEntry bool
}

// Mask judges a line, and returns shown with more of it masked. shown is the line, or what the caller has left of it.
func (m *Masker) Mask(line, shown string) string {
	content := strings.TrimLeft(line, " \t")
	indent := len(line) - len(content)
	if content != "" && indent <= m.section &&
		(indent < m.section || !m.takesList || !strings.HasPrefix(content, "- ")) {
		m.inSection = false
	}
	entry := secretEntry.FindStringSubmatch(line)
	startsEntry, inKey := entry != nil && redact.IsSecretName(entry[1]), m.inKey || privateKey.MatchString(line)
	valueAt := m.secretValueAt(line, m.inEntry || startsEntry)
	m.inKey = inKey && !strings.Contains(line, "-----END")
	m.inEntry = startsEntry
	switch {
	case strings.TrimSpace(line) == "":
		return line
	case inKey:
		return redact.Placeholder
	case m.inSection:
		return line[:indent] + redact.Placeholder
	case valueAt >= 0:
		m.inSection, m.section = true, indent
		if strings.HasPrefix(content, "- ") {
			m.section += len("- ")
		}
		m.takesList = strings.TrimSpace(line[valueAt:]) == ""
		switch {
		case m.takesList:
		case strings.HasPrefix(shown, line[:valueAt]):
			shown = line[:valueAt] + redact.Placeholder
		default: // The caller has masked something before the value, so all from there goes.
			before, _, _ := strings.Cut(shown, redact.Placeholder)
			shown = before + redact.Placeholder
		}
	}
	return addressPassword.ReplaceAllString(shown, "${1}"+redact.Placeholder+"@")
}

// secretValueAt returns where the line's first value with a secret's name starts, or -1.
func (m *Masker) secretValueAt(line string, inEntry bool) int {
	for _, at := range namedValue.FindAllStringSubmatchIndex(line, -1) {
		name := line[max(at[2], at[4]):max(at[3], at[5])]
		isSecret := redact.IsSecretName(name) || strings.HasSuffix(name, "-key-data") ||
			slices.Contains(loginNames, strings.ToLower(name)) ||
			(m.HasSecretObject && (name == "data" || name == "stringData")) || (inEntry && name == "value")
		if isSecret && !redact.IsSwitch(strings.Trim(line[at[1]:], "\"', \r")) {
			return at[1]
		}
	}
	return -1
}
