package preview

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

var (
	// lineKey is how a setting starts in most formats, up to its value.
	lineKey = regexp.MustCompile(`^[ \t]*(?:(?:-|export) +)?["']?[A-Za-z_][\w.-]*["']?(?:[ \t]*[:=][ \t]*|[ \t]+)`)
	// namedValue finds a name before a value anywhere in a line: as a key, an element, a flag or the first word.
	namedValue = regexp.MustCompile(`([A-Za-z_][\w.-]*)["']?[ \t]*[:=>][ \t]*|(?:--|^[ \t]*)([A-Za-z_][\w.-]*)[ \t]+`)
	// secretEntry starts {name: DB_PASSWORD, value: ...}, whose value is on the next line.
	secretEntry     = regexp.MustCompile(`\bname["']?: *["']?([\w.-]+)`)
	addressPassword = regexp.MustCompile(`(://[^/:@\s]*:)[^/\s]*@`)
	secretObject    = regexp.MustCompile(`\bkind["']?: *["']?Secret\b`)
)

// maskFile masks both texts by the line. A line of the new one is public if it does not depend on a secret.
func (m Masker) maskFile(path, before string, after render.FileText, old OldSecrets) (string, string) {
	blind, blindKeys := map[string]bool{}, map[string]bool{}
	for _, line := range linesOf(after.Blind) {
		blind[line], blindKeys[lineKey.FindString(line)] = true, true
	}
	oldLines, newLines := linesOf(before), linesOf(after.Text)
	public, keyIsPublic := map[string]bool{}, map[string]bool{}
	for _, line := range newLines {
		key := lineKey.FindString(line)
		soFar, isKnown := keyIsPublic[key]
		public[line], keyIsPublic[key] = blind[line], blind[line] && (soFar || !isKnown)
	}
	// What looks like a key may be a part of a secret, unless the file has it with other secrets too.
	hide := func(line string) string {
		if key := lineKey.FindString(line); blindKeys[key] {
			return key + redact.Placeholder
		}
		return redact.Placeholder
	}
	name := filepath.Base(path)
	isSecretFile := redact.IsSecretName(strings.TrimSuffix(name, filepath.Ext(name))) || slices.Contains([]string{".key", ".htpasswd", ".pgpass"}, filepath.Ext(name))
	maskedBefore := m.maskLines(oldLines, isSecretFile, func(line string) string {
		isPublic, isKept := public[line]
		key := lineKey.FindString(line)
		keyPublic, keyKept := keyIsPublic[key]
		switch {
		case isPublic:
		case isKept, old == AnySecrets, key != "" && keyKept && !keyPublic, old == OtherSecrets && (key == "" || !keyKept), key == "" && keyKept && !keyPublic:
			return hide(line)
		}
		return line
	})
	maskedAfter := m.maskLines(newLines, isSecretFile, func(line string) string {
		if public[line] {
			return line
		}
		return hide(line)
	})
	return joinMarked(before, maskedBefore, newLines, maskedOld), joinMarked(after.Text, maskedAfter, oldLines, maskedNew)
}

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// maskLines applies first, and then masks what looks like a secret, whoever wrote it.
func (m Masker) maskLines(lines []string, isSecretFile bool, first func(string) string) []string {
	masked := make([]string, len(lines))
	holdsSecretObject := slices.ContainsFunc(lines, secretObject.MatchString)
	// Lines that are indented more than section are below a secret's name. So is a list at that very depth, if the name has no value.
	section, takesList, inKey, inEntry := -1, false, false, false
	for i, line := range lines {
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		if content != "" && indent <= section && (indent < section || !takesList || !strings.HasPrefix(content, "- ")) {
			section = -1
		}
		inKey = inKey || strings.Contains(line, "PRIVATE KEY-----")
		valueAt := secretValueAt(line, holdsSecretObject, inEntry)
		switch masked[i] = first(line); {
		case strings.TrimSpace(line) == "":
			masked[i] = line
		case isSecretFile, inKey:
			masked[i] = redact.Placeholder
		case section >= 0:
			masked[i] = line[:indent] + redact.Placeholder
		case valueAt >= 0:
			if section = indent; strings.HasPrefix(content, "- ") {
				section += len("- ")
			}
			if takesList = strings.TrimSpace(line[valueAt:]) == ""; !takesList && strings.HasPrefix(masked[i], line[:valueAt]) {
				masked[i] = line[:valueAt] + redact.Placeholder
			}
		}
		masked[i] = m.Secrets.Mask(addressPassword.ReplaceAllString(masked[i], "${1}"+redact.Placeholder+"@"))
		entry := secretEntry.FindStringSubmatch(line)
		inKey, inEntry = inKey && !strings.Contains(line, "-----END"), entry != nil && redact.IsSecretName(entry[1])
	}
	return masked
}

// secretValueAt returns where the line's first value with a secret's name starts, or -1.
func secretValueAt(line string, inSecretObject, inEntry bool) int {
	if entry := secretEntry.FindStringSubmatch(line); entry != nil && redact.IsSecretName(entry[1]) {
		inEntry = true
	}
	for _, at := range namedValue.FindAllStringSubmatchIndex(line, -1) {
		name := line[max(at[2], at[4]):max(at[3], at[5])]
		isSecret := redact.IsSecretName(name) || strings.HasSuffix(name, "-key-data") || name == "auth" ||
			(inSecretObject && (name == "data" || name == "stringData")) || (inEntry && name == "value")
		if isSecret && !redact.IsSwitch(strings.Trim(line[at[1]:], "\"', \r")) {
			return at[1]
		}
	}
	return -1
}

// joinMarked marks each masked line that the other side lacks, or a changed secret would look unchanged.
func joinMarked(text string, masked, other []string, mark string) string {
	kept := map[string]bool{}
	for _, line := range other {
		kept[line] = true
	}
	for i, line := range linesOf(text) {
		if masked[i] != line && !kept[line] && len(other) > 0 {
			masked[i] = strings.Replace(masked[i], redact.Placeholder, mark, 1)
		}
	}
	if strings.HasSuffix(text, "\n") {
		masked = append(masked, "")
	}
	return strings.Join(masked, "\n")
}
