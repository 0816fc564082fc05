package receipt

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
)

// SetInput stores the hash of one input's value.
func (r *Receipt) SetInput(name, value string) {
	if r.Salt == "" {
		r.Salt = rand.Text()
	}
	if r.Inputs == nil {
		r.Inputs = map[string]string{}
	}
	r.Inputs[name] = r.hash(name, value)
}

// HasInput reports whether the receipt was made with this value of an input.
func (r *Receipt) HasInput(name, value string) bool {
	return r.Inputs[name] == r.hash(name, value)
}

func (r *Receipt) hash(name, value string) string {
	mac := hmac.New(sha256.New, []byte(r.Salt))
	mac.Write([]byte(name + "\x00" + value))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
