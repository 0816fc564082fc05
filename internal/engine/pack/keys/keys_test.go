package keys

import (
	"crypto/elliptic"
	"strings"
	"testing"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"gotest.tools/v3/assert"
)

func TestAKeySignsHoweverItWasSaved(t *testing.T) {
	message := []byte("manifest")
	for password, protect := range map[string]cryptoutils.PassFunc{
		"secret":   cryptoutils.StaticPasswordFunc([]byte("secret")),
		"":         cryptoutils.StaticPasswordFunc([]byte{}),
		"not used": nil,
	} {
		privateText, publicText, err := cryptoutils.GeneratePEMEncodedECDSAKeyPair(elliptic.P256(), protect)
		assert.NilError(t, err)
		pasted := "\ufeff" + strings.ReplaceAll(string(privateText), "\n", "\r\n    ")
		private, err := LoadPrivate(t.Context(), pasted, password)
		assert.NilError(t, err)
		public, err := LoadPublic(t.Context(), string(publicText))
		assert.NilError(t, err)
		signature, err := private.Sign(message)
		assert.NilError(t, err)
		assert.NilError(t, public.Verify(message, signature))
		assert.NilError(t, private.Verify(message, append(signature, "\r\n"...)))
		assert.Assert(t, public.Verify([]byte("another"), signature) != nil)

		_, err = LoadPrivate(t.Context(), string(publicText), "")
		assert.ErrorContains(t, err, "give the private key")
		if password == "secret" {
			_, err = LoadPrivate(t.Context(), pasted, "")
			assert.ErrorContains(t, err, "check signing_key_password")
		}
	}
}
