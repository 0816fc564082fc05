package source

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"gotest.tools/v3/assert"
)

func TestSignatures(t *testing.T) {
	publisher, stranger := newSigner(t), newSigner(t)
	unsigned, sealed := payload(t).sealed(false), payload(t).sealed(true)
	signed := publisher.sign(t, sealed)
	key := Options{PublicKey: publisher.public}
	keyless := Options{CertificateIdentity: "me@example.com", CertificateOIDCIssuer: "https://example.com"}
	for name, test := range map[string]struct {
		content  files
		opts     Options
		verified bool
		want     string
	}{
		"right key":               {content: signed, opts: key, verified: true},
		"older signature":         {content: sealed.with(legacySignature, publisher.signature(t, sealed)), opts: key, verified: true},
		"no key":                  {content: signed},
		"never":                   {content: signed, opts: Options{PublicKey: stranger.public, Verify: "never"}},
		"skip":                    {content: signed, opts: Options{PublicKey: stranger.public, SkipSignatureValidation: new(true)}},
		"verify wins over skip":   {content: signed, opts: Options{Verify: "always", SkipSignatureValidation: new(true)}, want: "set public_key"},
		"wrong key":               {content: stranger.sign(t, sealed), opts: key, want: "signature is not valid"},
		"altered definition":      {content: signed.with("zarf.yaml", signed["zarf.yaml"]+"  - name: evil\n"), opts: key, want: "signature is not valid"},
		"signature taken out":     {content: sealed, opts: key, want: "has no signature"},
		"unsigned, with a key":    {content: unsigned, opts: key, want: "has no signature"},
		"unsigned, always":        {content: unsigned, opts: Options{Verify: "always"}, want: "has no signature"},
		"key in place of keyless": {content: stranger.sign(t, sealed), opts: keyless, want: "cannot be verified"},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := open(t, save(t, "p.tar", test.content.tar(t)), test.opts)
			if test.want != "" {
				assert.ErrorContains(t, err, test.want)
				return
			}
			assert.NilError(t, err)
			assert.Equal(t, p.Verified, test.verified)
		})
	}
}

// The pinned cosign trusts the key inside a legacy bundle (GHSA-fx35-mq7g-6g98), so none may reach it.
func TestLegacyBundleCarryingItsOwnKeyIsRefused(t *testing.T) {
	publisher, stranger := newSigner(t), newSigner(t)
	sealed := payload(t).sealed(true)
	signature := stranger.signature(t, sealed)
	forged := sealed.with("zarf.bundle.sig",
		fmt.Sprintf(`{"base64Signature":%q,"cert":%q}`, signature, base64.StdEncoding.EncodeToString([]byte(stranger.public))))
	for _, content := range []files{forged, forged.with(legacySignature, signature)} {
		path := save(t, "p.tar", content.tar(t))
		for _, opts := range []Options{
			{PublicKey: publisher.public},
			{CertificateIdentity: "me@example.com", CertificateOIDCIssuer: "https://example.com", InsecureIgnoreTlog: new(true)},
		} {
			_, err := open(t, path, opts)
			assert.ErrorContains(t, err, "error checking bundle signature")
		}
	}
}

// savedForms returns a PEM file as editors, mail and Windows save it.
func savedForms(t *testing.T, text string) map[string]string {
	t.Helper()
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	assert.NilError(t, err)
	block, _ := pem.Decode([]byte(text))
	return map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":       wide,
		"indented":     "    " + strings.ReplaceAll(text, "\n", " \n    "),
		"one line":     strings.ReplaceAll(text, "\n", " "),
		"Latin-1 note": "# Soci\xe9t\xe9\n" + text,
		"DER":          string(block.Bytes),
	}
}

func TestKeysAsPeopleSaveThem(t *testing.T) {
	publisher := newSigner(t)
	path := save(t, "p.tar", publisher.sign(t, payload(t).sealed(true)).tar(t))
	for name, form := range savedForms(t, publisher.public) {
		assert.Assert(t, mustOpen(t, path, Options{PublicKey: save(t, "cosign.pub", []byte(form))}).Verified, name)
	}
	for want, form := range map[string]string{
		"give the public key alone": strings.ReplaceAll(publisher.public, "PUBLIC", "ENCRYPTED SIGSTORE PRIVATE"),
		"several keys":              publisher.public + newSigner(t).public,
		"no -----END line":          publisher.public[:80],
		"it is empty":               "\r\n",
		"neither PEM":               "ssh-ed25519 AAAA",
	} {
		_, err := open(t, path, Options{PublicKey: save(t, "cosign.pub", []byte(form))})
		assert.ErrorContains(t, err, want)
	}
}

func TestAuthoritiesAsPeopleSaveThem(t *testing.T) {
	archive := payload(t).sealed(false).tar(t)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) }))
	t.Cleanup(server.Close)
	_, err := open(t, server.URL, Options{Shasum: sumOf(archive)})
	assert.ErrorContains(t, err, "set ca_file")
	mustOpen(t, server.URL, Options{Shasum: sumOf(archive), InsecureSkipTLSVerify: new(true)})
	for name, form := range savedForms(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))) {
		_, err := open(t, server.URL, Options{Shasum: sumOf(archive), CAFile: save(t, "ca.crt", []byte(form))})
		assert.NilError(t, err, name)
	}
}
