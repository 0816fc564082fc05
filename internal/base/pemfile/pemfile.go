// Package pemfile reads keys and certificates as people save them: pasted with indentation, in UTF-16, or as DER.
package pemfile

import (
	"bytes"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

const (
	armour          = "-----BEGIN"
	certificateType = "CERTIFICATE"
	publicKeyType   = "PUBLIC KEY"
)

var blockPattern = regexp.MustCompile(`(?s)-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END [A-Z0-9 ]+-----`)

// IsText reports whether a parameter holds PEM text itself rather than a path.
func IsText(value string) bool {
	return strings.Contains(value, armour)
}

// Certificates returns every certificate in a file, or in PEM text, as clean PEM.
func Certificates(pathOrText string) ([]byte, error) {
	blocks, err := read(pathOrText)
	if err != nil {
		return nil, err
	}
	var bundle []byte
	for i, block := range blocks {
		if block.Type != certificateType {
			continue
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return nil, fmt.Errorf("certificate %d is damaged (%w); copy it again", i+1, err)
		}
		bundle = append(bundle, pem.EncodeToMemory(block)...)
	}
	if bundle == nil {
		return nil, fmt.Errorf("it holds a %s and no certificate; give the certificate of the authority",
			blocks[0].Type)
	}
	return bundle, nil
}

// PublicKey returns the one public key in a file, or in PEM text, as clean PEM.
func PublicKey(pathOrText string) ([]byte, error) {
	blocks, err := read(pathOrText)
	if err != nil {
		return nil, err
	}
	key := blocks[0]
	for _, block := range blocks {
		if !strings.HasSuffix(block.Type, publicKeyType) {
			return nil, fmt.Errorf("it holds a %s; give the public key alone, which cosign saves as cosign.pub",
				block.Type)
		}
		if !bytes.Equal(block.Bytes, key.Bytes) {
			return nil, errors.New("it holds several keys, " +
				"and zarf verifies with one; keep the key that signed the package")
		}
	}
	if _, err := x509.ParsePKIXPublicKey(key.Bytes); err != nil && key.Type == publicKeyType {
		return nil, fmt.Errorf("the key is damaged (%w); copy it again", err)
	}
	return pem.EncodeToMemory(key), nil
}

func read(pathOrText string) ([]*pem.Block, error) {
	if IsText(pathOrText) {
		return parse([]byte(pathOrText))
	}
	raw, err := textfile.ReadRaw(pathOrText)
	if err != nil {
		return nil, fmt.Errorf("%w; the file must be on the host where the task runs", err)
	}
	return parse(raw)
}

// parse returns at least one block, or an error.
func parse(raw []byte) ([]*pem.Block, error) {
	if _, err := x509.ParseCertificate(raw); err == nil {
		return []*pem.Block{{Type: certificateType, Bytes: raw}}, nil
	}
	if _, err := x509.ParsePKIXPublicKey(raw); err == nil {
		return []*pem.Block{{Type: publicKeyType, Bytes: raw}}, nil
	}
	text, err := textfile.Decode(raw)
	if err != nil {
		// The blocks are ASCII, so comments in a legacy encoding do no harm.
		text = raw
	}
	var blocks []*pem.Block
	for i, match := range blockPattern.FindAllSubmatch(text, -1) {
		body, err := base64.StdEncoding.DecodeString(strings.Map(dropInvisible, string(match[2])))
		if err != nil {
			return nil, fmt.Errorf("PEM block %d is damaged (%w); copy it again", i+1, err)
		}
		blocks = append(blocks, &pem.Block{Type: string(match[1]), Bytes: body})
	}
	switch begun := bytes.Count(text, []byte(armour)); {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("it is empty; copy the file again")
	case begun == 0:
		return nil, errors.New("it is neither PEM, which has a -----BEGIN line, " +
			"nor DER; check that it is the right file")
	case begun != len(blocks):
		return nil, errors.New("a PEM block has no -----END line; copy the whole file again")
	}
	return blocks, nil
}

func dropInvisible(r rune) rune {
	if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}
