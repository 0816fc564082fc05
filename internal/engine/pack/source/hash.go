package source

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
)

// hashBacklog is how many buffers may wait to be hashed.
const hashBacklog = 16

// hashWhile returns the SHA-256 of content, of which use may read as much as it likes.
func hashWhile(content io.Reader, use func(io.Reader) error) (string, error) {
	digest := sha256.New()
	if use != nil {
		if err := use(io.TeeReader(content, digest)); err != nil {
			return "", err
		}
	}
	if err := hashRest(digest, content); err != nil {
		return "", err
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// hashRest hashes on one core while it reads on another, as each takes about as long.
func hashRest(digest hash.Hash, content io.Reader) error {
	filled, hashed := make(chan []byte, hashBacklog), make(chan struct{})
	go func() {
		defer close(hashed)
		for data := range filled {
			digest.Write(data)
			buffers.Put((*[bufferSize]byte)(data[:bufferSize]))
		}
	}()
	var err error
	for err == nil {
		buffer, _ := buffers.Get().(*[bufferSize]byte)
		var count int
		count, err = content.Read(buffer[:])
		filled <- buffer[:count]
	}
	close(filled)
	<-hashed
	if err == io.EOF { // As for io.Copy, an error that wraps it is a failure.
		return nil
	}
	return err
}

func sumOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
