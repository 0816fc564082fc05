package redact_test

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestMask(t *testing.T) {
	var secrets redact.Set
	secrets.Add("p@ss word\"1", "abcdefgh12", "gh12345678", "dev", "", "  ", "-----BEGIN KEY-----\nMIIEvQIBADAN\n-----END KEY-----\n")
	for text, want := range map[string]string{
		`plain p@ss word"1.`:                       "plain ********.",
		`{"json": "p@ss word\"1"}`:                 `{"json": "********"}`,
		"https://me:p%40ss%20word%221@host":        "https://me:********@host",
		"overlap abcdefgh12345678 ends":            "overlap ******** ends",
		"user dev, on a development device":        "user ********, on a development device",
		"  -----BEGIN KEY-----\n  MIIEvQIBADAN\n":  "  -----BEGIN KEY-----\n  ********\n",
		"nothing secret,  not even the two spaces": "nothing secret,  not even the two spaces",
	} {
		assert.Equal(t, secrets.Mask(text), want)
	}
}

func TestBase64IsMaskedAtEveryOffset(t *testing.T) {
	const secret = "correct-horse-battery"
	var secrets redact.Set
	secrets.Add(secret)
	for _, user := range []string{"", "a:", "ab:", "abc:"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(user + secret + "\n"))
		left := strings.ReplaceAll(secrets.Mask(encoded), redact.Placeholder, "")
		assert.Assert(t, len(left) <= len(encoded)-len(secret)*8/6+1, "%q keeps %q", encoded, left)
	}
}

func FuzzMask(f *testing.F) {
	f.Add("hunter2-hunter2", "x", "y")
	f.Add("aaaaaaaaa", "aaa", "a\n")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		secret = "canary-" + strings.ReplaceAll(secret, "*", "") + "!"
		var secrets redact.Set
		secrets.Add(secret)
		assert.Assert(t, !strings.Contains(secrets.Mask(before+secret+after), secret))
	})
}

func TestASwitchOrASmallNumberShredsNothing(t *testing.T) {
	var secrets redact.Set
	secrets.Add("true", "1", "80", "No")
	const text = "No pod of 1 is ready on port 80; set force: true"
	assert.Equal(t, secrets.MaskMessage(text), text)
}

func TestMessagesLoseThePartsOfASecret(t *testing.T) {
	var secrets redact.Set
	secrets.Add("*Zq9wXy7v #1", "valid horse battery; staple", "Kx81mmPq0zzTop")
	for text, want := range map[string]string{
		"unknown anchor 'Zq9wXy7v' referenced":  "unknown anchor '********' referenced",
		`Invalid value: "valid horse battery"`:  `Invalid value: "********"`,
		"sh: 1: staple: not found":              "sh: 1: ********: not found",
		"cannot unmarshal !!str `Kx81mmP...`":   "cannot unmarshal !!str `********`",
		"a valid label must be an empty string": "a valid label must be an empty string",
	} {
		assert.Equal(t, secrets.MaskMessage(text), want)
		assert.Equal(t, secrets.Mask(text), text)
	}
}

func TestTheOrderOfSecretsDoesNotMatter(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	const line = "second line/of-it"
	for _, pair := range [][2]string{
		{"first line\n" + line + "\n", line}, {line + "\n", line}, {line, encode(line)}, {line, url.QueryEscape(line)},
	} {
		for _, order := range [][]string{{pair[0], pair[1]}, {pair[1], pair[0]}} {
			var told []string
			secrets := redact.Set{OnAdd: func(secret string) { told = append(told, secret) }}
			secrets.Add(order...)
			secrets.Add(order...)
			assert.DeepEqual(t, told, order)
			for _, secret := range pair {
				assert.Equal(t, secrets.MaskMessage("got "+encode(secret)), "got ********", "%q", order)
			}
		}
	}
}

func TestASecretWithinOrBesideAnother(t *testing.T) {
	var inner, outer redact.Set
	both := redact.Union(&inner, &outer)
	inner.Add("inner-secret", "x7q")
	outer.Add("head:inner-secret:tail")
	assert.Equal(t, both.Mask("a head:inner-secret:tail b"), "a ******** b")
	assert.Equal(t, both.Mask("inner-secretx7q, x7qy"), "********, x7qy")
	assert.Equal(t, both.MaskMessage(`unknown "tail"`), `unknown "********"`)
}
