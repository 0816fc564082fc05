package history

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
)

// A point holds zarf's record, and so a package's whole definition. A secret may be anywhere in that, or be called one
// only later, and a rollback needs all of it. So the points are stored encrypted, and their key in a Secret of its own.

var keyFormat = document.Format[sealingKey]{
	Number: 1, Label: "zarf-ansible/history-key", Key: "key.json",
	Cure: "delete it, after which no rollback can go further back than what is running",
}

type sealingKey struct {
	Format int `json:"format"`
	// Key is for AES-256-GCM.
	Key []byte `json:"key"`
}

const keySize = 32

func newKey() *sealingKey {
	key := &sealingKey{Format: keyFormat.Number, Key: make([]byte, keySize)}
	_, _ = rand.Read(key.Key) // It never fails.
	return key
}

func (k *sealingKey) cipher() (cipher.AEAD, error) {
	block, err := aes.NewCipher(k.Key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// sealedPart is what is encrypted of the entry with this number.
type sealedPart struct {
	Number int     `json:"number"`
	Origin *Origin `json:"origin,omitempty"`
	Point  *Point  `json:"point,omitempty"`
}

// sealed returns a copy that is fit to be stored.
func (h *History) sealed() (*History, error) {
	stored := *h
	stored.Entries, stored.Sealed = nil, nil
	var parts []sealedPart
	for _, entry := range h.Entries {
		if entry.Origin != nil || entry.Point != nil {
			parts = append(parts, sealedPart{Number: entry.Number, Origin: entry.Origin, Point: entry.Point})
		}
		stored.Entries = append(stored.Entries, &Entry{Deploy: entry.Deploy, Unknown: entry.Unknown})
	}
	if len(parts) == 0 {
		return &stored, nil
	}
	if h.key == nil {
		h.key = newKey()
	}
	text, err := document.Marshal(parts)
	if err != nil {
		return nil, err
	}
	packed, err := versionskew.Deflate(text)
	if err != nil {
		return nil, err
	}
	sealer, err := h.key.cipher()
	if err != nil {
		return nil, err
	}
	stored.Sealed = sealer.Seal(nil, nil, packed, nil)
	return &stored, nil
}

// unseal gives the entries their points back. Those whose key has been lost or replaced stay without.
func (h *History) unseal(key *sealingKey) error {
	if key == nil {
		return nil
	}
	sealer, err := key.cipher()
	if err != nil {
		return keyFormat.Damaged(document.Where(keyName(h.subject())))
	}
	h.key = key
	packed, err := sealer.Open(nil, nil, h.Sealed, nil)
	if err != nil {
		return nil //nolint:nilerr // They are of no more use than if the key were gone.
	}
	var parts []sealedPart
	text, err := versionskew.Inflate(packed)
	if err != nil || document.Unmarshal(text, &parts) != nil {
		return format.Damaged(document.Where(secretName(h.subject())))
	}
	for _, part := range parts {
		at := slices.IndexFunc(h.Entries, func(entry *Entry) bool { return entry.Number == part.Number })
		// An older module may have added entries since, or closed the one with an origin.
		if at >= 0 && h.Entries[at].Point == nil {
			h.Entries[at].Point = part.Point
		}
		if at == 0 && h.Entries[0].Outcome != Succeeded {
			h.Entries[0].Origin = part.Origin
		}
	}
	return nil
}
