// Package learn finds the secrets in what a cluster holds, and tells the masker.
package learn

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/mask"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

const (
	// deepest bounds how often a value is unpacked.
	deepest = 4
	// shortestSetting is the least that counts of a value whose name does not say that it is secret.
	shortestSetting = 6
	shortestLine    = 4
)

// Learner adds to a masker. It is safe for concurrent use.
type Learner struct {
	Masker *mask.Masker
	depth  int
}

var (
	// describing matches the keys under which a Secret holds what is also a name in the cluster.
	describing = regexp.MustCompile(
		`(?i)(host|name|namespace|user|database|db|port|service|server|registry|type|provider|project|region|bucket)$`)
	armour = regexp.MustCompile(`-----[A-Z0-9 ]+-----`)
	// settingLine is a line of YAML, INI or an environment file, or a flag.
	settingLine = regexp.MustCompile(`^(?:- +|export +)?["']?[\w.-]+["']? *(?:=|: |:$) *(.*?)[,;]?$`)
	// settingName comes before a value anywhere in a text, as in a connection string or a command.
	settingName = regexp.MustCompile(`([A-Za-z_][\w.-]*)["']?[ \t]*[=:>][ \t]*|--([A-Za-z][\w-]*)[ \t]+`)
	// settingValue is quoted, or runs to the next separator.
	settingValue = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)|'([^']*)|([^\s"'<;&,]+))`)
	// placeholder stands for a value that a shell, Kubernetes or a template fills in.
	placeholder = regexp.MustCompile(`^(\$[A-Z_]+$|\$[({]\w+[)}]$|###ZARF_|\{\{|\*+$)`)
	piece       = regexp.MustCompile(`[\w+-]{8,}`)
)

// Value learns one value of a Secret, and the secrets inside it.
func (l Learner) Value(key, text string) {
	if l.depth > deepest {
		return
	}
	l.depth++
	if strings.HasPrefix(text, "\x1f\x8b") {
		// What a damaged file still gives is worth knowing.
		inflated, _ := versionskew.Inflate([]byte(text))
		l.Value(key, string(inflated))
	}
	text = strings.TrimSpace(text)
	switch {
	case !utf8.ValidString(text):
		l.Masker.Add(mask.InPart, text)
	case strings.Contains(text, "\n") || strings.HasPrefix(text, `{"`) || isJSON(text):
		l.Masker.Add(mask.Everywhere, text)
		l.document(text)
	case describing.MatchString(key) && !redact.IsSecretName(key):
		l.Masker.Add(mask.InText, text)
		l.Embedded(text)
	case strings.Contains(text, "://"):
		l.Masker.Add(mask.Everywhere, text)
		l.pieces(text)
		l.Embedded(text)
	default:
		l.Masker.Add(mask.InPart, text)
		l.Embedded(text)
		l.unpack(key, text)
	}
}

func isJSON(text string) bool { return strings.IndexAny(text, "{[") == 0 && json.Valid([]byte(text)) }

// unpack learns what a value holds as base64, or as user:password.
func (l Learner) unpack(key, text string) {
	if _, password, isLogin := strings.Cut(text, ":"); isLogin && len(password) >= shortestSetting {
		l.Guess(password)
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil || len(decoded) < shortestSetting {
		return
	}
	isUnprintable := func(char rune) bool {
		return char == utf8.RuneError || (!unicode.IsPrint(char) && !unicode.IsSpace(char))
	}
	// Raw bytes are a key that may be printed as hex.
	if inner := string(decoded); strings.HasPrefix(text, "H4sI") || !strings.ContainsFunc(inner, isUnprintable) {
		l.Value(key, inner)
	} else if len(inner) >= 16 {
		l.Masker.Add(mask.InText, inner)
	}
}

// document learns a file in a Secret, of which a program may print any one line or setting.
func (l Learner) document(text string) {
	l.Embedded(text)
	var tree any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if isJSON(text) && decoder.Decode(&tree) == nil {
		l.leaves(map[string]any{"": tree})
		return
	}
	isPEM := armour.MatchString(text)
	if isPEM {
		l.Masker.Add(mask.InPart, keyMaterial(text))
	} else {
		l.pieces(text)
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		setting := settingLine.FindStringSubmatch(line)
		switch {
		case len(line) < shortestLine || armour.MatchString(line) || (setting != nil && strings.HasSuffix(line, ":")):
		case setting != nil:
			l.Masker.Add(mask.InText, line)
			l.setting(unquoted(setting[1]))
		case isPEM || strings.ContainsAny(line, " \t[/"):
			l.Masker.Add(mask.InText, line)
		default:
			l.Guess(line)
		}
	}
}

// keyMaterial is the base64 in a text that has PEM blocks.
func keyMaterial(text string) string {
	var material strings.Builder
	inBlock := false
	for line := range strings.Lines(text) {
		if armour.MatchString(line) {
			inBlock = strings.Contains(line, "-----BEGIN")
		} else if inBlock {
			material.WriteString(line)
		}
	}
	return material.String()
}

func (l Learner) leaves(tree map[string]any) {
	for _, secret := range redact.Find(tree, nil) {
		l.Value("", secret)
	}
	for _, leaf := range fieldpath.Leaves(tree, nil) {
		text, _ := leaf.Value.(string)
		if strings.Contains(text, "\n") || isJSON(text) || leaf.Key == "auth" {
			l.Value(leaf.Key, text)
		} else {
			l.setting(text)
			l.pieces(text)
		}
	}
}

// setting learns a value that is as likely to be harmless as secret.
func (l Learner) setting(text string) {
	if len(text) >= shortestSetting && !mask.IsPlainWord(text) {
		l.Masker.Add(mask.InText, text)
	}
}

// pieces learns the parts of a text that look made up, such as the token in a webhook's address.
func (l Learner) pieces(text string) {
	for _, part := range piece.FindAllString(text, -1) {
		if strings.ContainsFunc(part, unicode.IsDigit) && strings.ContainsFunc(part, unicode.IsLetter) {
			l.Masker.Add(mask.InText, part)
		}
	}
}

// Guess learns values that only their names call secret.
func (l Learner) Guess(values ...string) {
	for _, value := range values {
		switch {
		case placeholder.MatchString(value):
		case mask.IsPlainWord(value) || len(value) < shortestSetting || strings.HasPrefix(value, "/"):
			l.Masker.Add(mask.InText, value)
		case strings.Contains(value, "\n"):
			l.Value("", value)
		default:
			l.Masker.Add(mask.InPart, value)
		}
	}
}

// Embedded learns the passwords in a text's addresses, and the values that follow a secret's name in it.
func (l Learner) Embedded(text string) {
	if !strings.ContainsAny(text, "=:> ") {
		return
	}
	for _, password := range redact.AddressPasswords(text) {
		l.Guess(password)
		if plain, err := url.PathUnescape(password); err == nil {
			l.Guess(plain)
		}
	}
	for _, at := range settingName.FindAllStringSubmatchIndex(text, -1) {
		name := text[max(at[2], at[4]):max(at[3], at[5])]
		if !redact.IsSecretName(name) && name != "requirepass" {
			continue
		}
		value := settingValue.FindStringSubmatch(text[at[1]:])
		// In quotes that end a script's sentence, what follows is the rest of the script.
		if value != nil && !strings.Contains(value[0], "\n") && !strings.HasPrefix(value[0], "-") {
			l.Guess(unquoted(`"`+value[1]+`"`), value[2], value[3])
		}
	}
}

func unquoted(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return strings.Trim(text, `"'`)
}
