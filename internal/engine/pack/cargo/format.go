package cargo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// maxObjects bounds the memory that a document takes, which its size alone does not.
const maxObjects = 250_000

// ErrNewer is for a format that a later release has written.
var ErrNewer = errors.New("a newer airgap.zarf wrote it; upgrade the collection")

// CheckFormat fails for any number but the known one.
func CheckFormat(found, known int) error {
	switch {
	case found > known:
		return fmt.Errorf("it has format %d, and this module reads format %d: %w", found, known, ErrNewer)
	case found != known:
		return errors.New("it has no format number")
	}
	return nil
}

// Decode reads a JSON object that has the field format.
func Decode(text []byte, format int, into any) error {
	if bytes.Count(text, []byte("{")) > maxObjects {
		return fmt.Errorf("it lists more than the limit of %d things", maxObjects)
	}
	var head struct{ Format int }
	if err := json.Unmarshal(text, &head); err != nil {
		return fmt.Errorf("it is not valid JSON (%w)", err)
	}
	if err := CheckFormat(head.Format, format); err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
