package credentials

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
)

const sealedFormat = 1

// sealed keeps the tokens of a kubeconfig that cannot be written. They are encrypted under the refresh token that it
// gives, so a host gains no login that outlasts the task.
type sealed struct {
	folder string
	given  tokens
}

type sealedFile struct {
	Format int    `json:"format"`
	Tokens []byte `json:"tokens"`
}

func (s sealed) derive(purpose string) []byte {
	sum := sha256.Sum256([]byte(purpose + "\x00" + s.given.Refresh))
	return sum[:]
}

func (s sealed) path() string {
	return filepath.Join(s.folder, fmt.Sprintf("oidc-%.16x.json", s.derive("name")))
}

func (s sealed) cipher() (cipher.AEAD, error) {
	block, err := aes.NewCipher(s.derive("key"))
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (s sealed) decode(text []byte) (latest tokens, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return s.given, nil
	}
	box, err := s.cipher()
	if err != nil {
		return latest, err
	}
	var file sealedFile
	err = json.Unmarshal(text, &file)
	if file.Format > sealedFormat {
		return latest, fmt.Errorf("%s has format %d, and this module knows %d; upgrade the collection",
			s.path(), file.Format, sealedFormat)
	}
	if err == nil {
		text, err = box.Open(nil, nil, file.Tokens, nil)
	}
	if err != nil || json.Unmarshal(text, &latest) != nil {
		return latest, fmt.Errorf("%s is damaged; delete it, and log in again", s.path())
	}
	return latest, nil
}

func (s sealed) encode(_ []byte, latest tokens) ([]byte, error) {
	box, err := s.cipher()
	if err != nil {
		return nil, err
	}
	plain, err := json.Marshal(latest)
	if err != nil {
		return nil, err
	}
	return json.Marshal(sealedFile{Format: sealedFormat, Tokens: box.Seal(nil, nil, plain, nil)})
}
