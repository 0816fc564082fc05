package source

import (
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

const keylessIdentity, keylessIssuer = "release@example.com", "https://login.example.com"

// signKeyless signs with a certificate from a new authority, and returns a trusted root that holds that authority.
func signKeyless(t *testing.T, content files) (signed files, trustedRoot string) {
	t.Helper()
	authority, publisher := newSigner(t), newSigner(t)
	from, until := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	root := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "test"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	encode := func(certificate *x509.Certificate, holder signer) string {
		raw, err := x509.CreateCertificate(rand.Reader, certificate, root, holder.private.Public(), authority.private)
		assert.NilError(t, err)
		text, err := json.Marshal(map[string][]byte{"rawBytes": raw})
		assert.NilError(t, err)
		return string(text)
	}
	leaf := encode(&x509.Certificate{
		SerialNumber: big.NewInt(2), NotBefore: from, NotAfter: until, EmailAddresses: []string{keylessIdentity},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageCodeSigning},
		ExtraExtensions: []pkix.Extension{{Id: asn1.ObjectIdentifier{1, 3, 6, 1, 4, 1, 57264, 1, 1}, Value: []byte(keylessIssuer)}},
	}, publisher)
	bundle := strings.Replace(publisher.sign(t, content)["zarf.bundle.sig"], `"publicKey":{"hint":"test"}`, `"certificate":`+leaf, 1)
	return content.with("zarf.bundle.sig", bundle), fmt.Sprintf(`{"mediaType":"application/vnd.dev.sigstore.trustedroot+json;version=0.1",
		"certificateAuthorities":[{"certChain":{"certificates":[%s]},"validFor":{"start":%q}}]}`, encode(root, authority), from.UTC().Format(time.RFC3339))
}

func TestKeylessSignatures(t *testing.T) {
	signed, trustedRoot := signKeyless(t, payload(t).sealed(true))
	path := save(t, "p.tar", signed.tar(t))
	right := Options{
		CertificateIdentity: keylessIdentity, CertificateOIDCIssuerRegexp: `\.example\.com$`,
		TrustedRoot: save(t, "root.json", []byte("\ufeff"+trustedRoot)), InsecureIgnoreTlog: new(true),
	}
	assert.Assert(t, mustOpen(t, path, right).Verified)
	for name, change := range map[string]func(*Options){
		"another identity":       func(o *Options) { o.CertificateIdentity = "other@example.com" },
		"another issuer":         func(o *Options) { o.CertificateOIDCIssuerRegexp = "github" },
		"zarf's own root":        func(o *Options) { o.TrustedRoot = "" },
		"a log proof by default": func(o *Options) { o.InsecureIgnoreTlog = nil },
	} {
		wrong := right
		change(&wrong)
		_, err := open(t, path, wrong)
		assert.ErrorContains(t, err, "signature is not valid", name)
	}
	// zarf alone would go on unverified here.
	_, err := open(t, path, Options{PublicKey: newSigner(t).public})
	assert.ErrorContains(t, err, "cannot be verified")
}
