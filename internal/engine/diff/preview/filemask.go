package preview

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/secretlines"
)

var (
	// lineKey is how a setting starts in most formats, up to its value.
	lineKey      = regexp.MustCompile(`^[ \t]*(?:(?:-|export) +)?["']?[A-Za-z_][\w.-]*["']?(?:[ \t]*[:=][ \t]*|[ \t]+)`)
	secretObject = regexp.MustCompile(`\bkind["']?: *["']?Secret\b`)
	// loginFiles hold a login, though the rule for names does not say so.
	loginFiles = []string{".key", ".pgpass", ".netrc"}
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
		// Someone has put another secret there, of which any line of the old file may be a part.
		if old == SameSecrets && !blind[line] && !slices.Contains(oldLines, line) {
			old = OtherSecrets
		}
	}
	// What looks like a key may be a part of a secret, unless the file has it with other secrets too.
	hide := func(line string) string {
		if key := lineKey.FindString(line); blindKeys[key] {
			return key + redact.Placeholder
		}
		return redact.Placeholder
	}
	name := filepath.Base(path)
	isSecretFile := redact.IsSecretName(strings.TrimSuffix(name, filepath.Ext(name))) ||
		redact.IsSecretName(filepath.Ext(name)) || slices.Contains(loginFiles, filepath.Ext(name))
	maskedBefore := m.maskLines(oldLines, isSecretFile, func(line string) string {
		isPublic, isKept := public[line]
		key := lineKey.FindString(line)
		keyPublic, keyKept := keyIsPublic[key]
		switch {
		case isPublic:
		case isKept, old == AnySecrets, key != "" && keyKept && !keyPublic,
			old == OtherSecrets && (key == "" || !keyKept), key == "" && keyKept && !keyPublic:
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
	return joinMarked(before, maskedBefore, newLines, oldMark), joinMarked(after.Text, maskedAfter, oldLines, newMark)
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
	byLooks := secretlines.Masker{HasSecretObject: slices.ContainsFunc(lines, secretObject.MatchString)}
	for i, line := range lines {
		known := m.Secrets.Mask(first(line)) // A known secret is found only while it is whole.
		masked[i] = byLooks.Mask(line, known)
		if isSecretFile && strings.TrimSpace(line) != "" {
			masked[i] = redact.Placeholder
		}
	}
	return masked
}

// joinMarked marks each masked line that the other side lacks, or a changed secret would look unchanged.
func joinMarked(text string, masked, other []string, mark string) string {
	kept := map[string]bool{}
	for _, line := range other {
		kept[line] = true
	}
	for i, line := range linesOf(text) {
		if masked[i] != line && !kept[line] && len(other) > 0 {
			masked[i] = strings.Replace(masked[i], redact.Placeholder, redact.Placeholder+mark, 1)
		}
	}
	if strings.HasSuffix(text, "\n") {
		masked = append(masked, "")
	}
	return strings.Join(masked, "\n")
}
