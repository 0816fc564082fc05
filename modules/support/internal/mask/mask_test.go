package mask

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func inJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func wrapped(text, between string, width int) string {
	if len(text) <= width {
		return text
	}
	return text[:width] + between + wrapped(text[width:], between, width)
}

var spellings = map[string]func(string) string{
	"plain":           func(s string) string { return s },
	"base64":          inBase64,
	"base64 twice":    func(s string) string { return inBase64(inBase64(s)) },
	"base64 for URLs": func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	"wrapped base64":  func(s string) string { return wrapped(inBase64(s), "\n  ", 5) },
	"base64 of JSON":  func(s string) string { return inBase64(inJSON(s)) },
	"escaped base64":  func(s string) string { return url.QueryEscape(inBase64(s)) },
	"base32":          func(s string) string { return base32.StdEncoding.EncodeToString([]byte(s)) },
	"hex":             func(s string) string { return hex.EncodeToString([]byte(s)) },
	"spaced hex":      func(s string) string { return fmt.Sprintf("% X", s) },
	"prefixed hex":    func(s string) string { return fmt.Sprintf("% #x", s) },
	"bytes":           func(s string) string { return fmt.Sprintf("%d", []byte(s)) },
	"query":           url.QueryEscape,
	"query twice":     func(s string) string { return url.PathEscape(url.PathEscape(s)) },
	"JSON":            inJSON,
	"JSON twice":      func(s string) string { return inJSON(inJSON(s)) },
	"ASCII":           strconv.QuoteToASCII,
	"HTML":            html.EscapeString,
	"coloured":        func(s string) string { return "\x1b[31m" + s + "\x1b[0m" },
	"UTF-16":          func(s string) string { return strings.Join(strings.Split(s, ""), "\x00") },
}

// left is the letters and digits that remain of what was printed between two marks.
func left(masked string) string {
	_, rest, _ := strings.Cut(masked, "<< ")
	rest, _, _ = strings.Cut(rest, " >>")
	return string(folded([]byte(strings.ReplaceAll(rest, "%3D", ""))).text)
}

func TestASecretIsFoundInEverySpelling(t *testing.T) {
	for _, secret := range []string{"Zq9wXy7vKp2mT4", `a<b&"c'/d e+f%\9`, "pässwörd-😀-77", "hunter2", "swordfish", "4711"} {
		masker := New()
		masker.Add(InPart, secret)
		for name, spell := range spellings {
			masked := masker.Log("it is << " + spell(secret) + " >> today")
			assert.Check(t, strings.HasPrefix(masked, "it is << ") && strings.HasSuffix(masked, " >> today"), masked)
			// Around an encoded value, only its quotes and its padding may stay.
			assert.Check(t, len(left(masked)) <= 4 && strings.Contains(masked, "********"), "%s as %s: %s", secret, name, masked)
		}
		for _, before := range []string{"u:", "us:", "use:"} {
			assert.Check(t, len(left(masker.Log("<< "+inBase64(before+secret)+" >>"))) <= 7, secret)
		}
	}
}

func TestWhatIsMasked(t *testing.T) {
	masker := New()
	masker.Add(InPart, "Zq9wXy7vKp2mT4hB6nRs", "ab", "true", "1")
	masker.Add(InText, "shop-db", "admin", "level: warn")
	for text, want := range map[string]string{
		"level: warn, level=warning":         "********, level=warning",
		"cut: Zq9wXy7vKp2":                   "cut: ********",
		"p2mT4hB6nRs was its end":            "******** was its end",
		"Zq9wXy7v\nKp2mT4hB\n6nRs\nnext":     "********\n********\n********\nnext",
		"upper ZQ9WXY7VKP2MT4HB6NRS":         "upper ********",
		"cannot read `Zq9wXy7...`":           "cannot read `********`",
		"ab, table, YWI=, true, 1":           "********, table, ********, true, 1",
		"admin at shop-db, an administrator": "******** at ********, an administrator",

		"dial postgres://shop:unknown@db/x":                                    "dial postgres://********@db/x",
		"dial amqp://shop:un/known@db":                                         "dial amqp://********@db",
		"clone https://sometoken@git/x":                                        "clone https://********@git/x",
		"get https://s3/x?sig=abc now":                                         "get https://s3/x?******** now",
		"open shop:unknown@tcp(db)/x":                                          "open shop:********@tcp(db)/x",
		"+ curl -u shop:unknown x":                                             "+ curl -u shop:******** x",
		"sent Bearer aB3dEfGhIjK9":                                             "sent Bearer ********",
		"as eyJhbGciOiJub25l.eyJzdWIiOiJ4.c2ln then":                           "as ******** then",
		"level=info api_token=unknown":                                         "level=info api_token=********",
		"my password is unkn0wn!":                                              "my password is ********",
		"00000000: 5a71 3977  Zq9w":                                            "00000000: ********",
		"MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\nok": "********\nok",
		"a\n-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----\nb":    "a\n********\n********\n********\nb",

		"pull oci://host:5000/shop@sha256:" + strings.Repeat("ab12", 16): "pull oci://host:5000/shop@sha256:" + strings.Repeat("ab12", 16),
		"FATAL: password authentication failed":                          "FATAL: password authentication failed",
		"bell\a \u202eand\r":                                             "bell and",
	} {
		assert.Check(t, masker.Log(text) == want, "%q gives %q", text, masker.Log(text))
	}
	assert.Equal(t, masker.Message(`secret "db" not found`), `secret "db" not found`)
	filler := strings.Repeat(" and so on", 100)
	assert.Equal(t, masker.Message("4hB6nRs"+filler+" Zq9wXy"), "..."+filler[13:len(filler)-13]+"...")
	assert.Equal(t, masker.Name("shop-db-0"), "shop-db-0")
	assert.Equal(t, masker.Name("job-zq9wxy7vkp2mt4hb6nrs"), "job-********")
}

func BenchmarkALogAgainstManySecrets(b *testing.B) {
	masker := New()
	for i := range 20_000 {
		masker.Add(InPart, inBase64(fmt.Sprint(i*7919, "some secret", i)))
	}
	log := strings.Repeat(`time="2026-01-02T03:04:05Z" level=info msg="response completed" uri="/v2/a%2Fb" status=200`+"\n", 2500)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		masker.Log(log)
	}
}
