package pemfile

import (
	"encoding/pem"
	"fmt"
	"strings"
)

// PrivateKey returns the first private key in a file, or in PEM text, as clean PEM. It may be encrypted.
func PrivateKey(pathOrText string) ([]byte, error) {
	blocks, err := read(pathOrText)
	if err != nil {
		return nil, err
	}
	for _, block := range blocks {
		if strings.HasSuffix(block.Type, "PRIVATE KEY") {
			return pem.EncodeToMemory(block), nil
		}
	}
	return nil, fmt.Errorf("it holds a %s; give the private key, which cosign saves as cosign.key", blocks[0].Type)
}
