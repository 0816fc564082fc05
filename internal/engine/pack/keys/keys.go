// Package keys signs and verifies a shipment's manifest with the keys that sign packages.
// A signature is plain base64, which cosign and openssl can check too.
package keys

import (
	"bytes"
	"context"
	"crypto"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	cosignkeys "github.com/sigstore/cosign/v3/pkg/signature"
	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"github.com/sigstore/sigstore/pkg/signature"

	"github.com/zarf-ansible/zarf-ansible/internal/base/pemfile"
)

// Public is a key that verifies.
type Public struct{ verifier signature.Verifier }

// Private is a key that signs too.
type Private struct {
	Public
	signer signature.Signer
}

func isURI(key string) bool { return strings.Contains(key, "://") && !pemfile.IsText(key) }

// LoadPublic takes a path, PEM text, or a key URI that cosign knows.
func LoadPublic(ctx context.Context, key string) (*Public, error) {
	if isURI(key) {
		verifier, err := cosignkeys.PublicKeyFromKeyRef(ctx, key)
		return &Public{verifier}, err
	}
	text, err := pemfile.PublicKey(key)
	if err != nil {
		return nil, err
	}
	parsed, err := cryptoutils.UnmarshalPEMToPublicKey(text)
	if err != nil {
		return nil, err
	}
	verifier, err := signature.LoadVerifier(parsed, crypto.SHA256)
	return &Public{verifier}, err
}

// LoadPrivate takes the same, and never asks for a password.
func LoadPrivate(ctx context.Context, key, password string) (*Private, error) {
	// The libraries take a nil password for none, and would then not decrypt a key that has the empty one.
	givePassword := func(bool) ([]byte, error) { return append([]byte{}, password...), nil }
	if isURI(key) {
		both, err := cosignkeys.SignerVerifierFromKeyRef(ctx, key, givePassword, nil)
		return &Private{Public{both}, both}, err
	}
	text, err := pemfile.PrivateKey(key)
	if err != nil {
		return nil, err
	}
	parsed, err := cryptoutils.UnmarshalPEMToPrivateKey(text, givePassword)
	if err != nil {
		return nil, fmt.Errorf("the key cannot be opened (%w); check signing_key_password, "+
			"and that cosign or zarf made the key, or that it is not encrypted", err)
	}
	both, err := signature.LoadSignerVerifier(parsed, crypto.SHA256)
	return &Private{Public{both}, both}, err
}

// Sign returns the text of a signature's file.
func (p *Private) Sign(message []byte) ([]byte, error) {
	raw, err := p.signer.SignMessage(bytes.NewReader(message))
	if err != nil {
		return nil, fmt.Errorf("signing_key: %w", err)
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

// Verify checks such a text.
func (p *Public) Verify(message, text []byte) error {
	raw, err := base64.StdEncoding.Strict().AppendDecode(nil, bytes.TrimSpace(text))
	if err != nil {
		return errors.New("it is not base64")
	}
	return p.verifier.VerifySignature(bytes.NewReader(raw), bytes.NewReader(message))
}
