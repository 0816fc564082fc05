package versionskew

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
)

const (
	// CompressionAnnotation names the compression of a record's Secret. Without it the record is plain JSON.
	CompressionAnnotation = "zarf.dev/compression-format"
	// Gzip is its only known value.
	Gzip = "gzip"
	// RecordKey is the key of a record in its Secret.
	RecordKey = "data"

	maxInflated = 64 << 20
)

// Payload returns the JSON under a key of one of zarf's Secrets.
func Payload(secret *corev1.Secret, key string) ([]byte, error) {
	switch format := secret.Annotations[CompressionAnnotation]; format {
	case "":
		return secret.Data[key], nil
	case Gzip:
		text, err := Inflate(secret.Data[key])
		if err != nil {
			return nil, fmt.Errorf("the Secret %s/%s is marked as gzip, "+
				"and cannot be unpacked (%w); if it holds plain JSON, remove its annotation %s",
				secret.Namespace, secret.Name, err, CompressionAnnotation)
		}
		return text, nil
	default:
		return nil, fmt.Errorf(
			"the Secret %s/%s is compressed as %q (annotation %s), and this module reads only gzip and plain JSON; "+
				"a newer zarf wrote it, so upgrade the collection",
			secret.Namespace, secret.Name, format, CompressionAnnotation)
	}
}

// Inflate unpacks gzip, up to a limit.
func Inflate(compressed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(reader, maxInflated+1))
	if len(text) > maxInflated {
		return nil, fmt.Errorf("it holds more than %d MiB", maxInflated>>20)
	}
	return text, err
}

// Deflate packs as gzip.
func Deflate(text []byte) ([]byte, error) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := writer.Write(text)
	err = errors.Join(err, writer.Close())
	return compressed.Bytes(), err
}
