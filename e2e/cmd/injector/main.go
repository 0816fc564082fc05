// Command injector plays the part of zarf's injector, whose source is not in zarf's Go module.
// Given a checksum and an address, it serves the images in the payload chunks of its working folder.
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// content is what the registry API returns for one reference.
type content struct {
	digest, mediaType string
	body              []byte
}

// store finds content by digest, and manifests by "repository:tag" too.
type store map[string]content

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: injector SHA256 ADDRESS")
	}
	payload, err := readPayload(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	images, err := unpack(payload)
	if err != nil {
		log.Fatal(err)
	}
	server := http.Server{Addr: os.Args[2], Handler: images, ReadHeaderTimeout: time.Minute}
	log.Fatal(server.ListenAndServe())
}

func readPayload(want string) (io.Reader, error) {
	chunks, err := filepath.Glob("zarf-payload-*")
	if err != nil {
		return nil, err
	}
	var payload bytes.Buffer
	for _, name := range chunks {
		chunk, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		payload.Write(chunk)
	}
	if sum := sha256.Sum256(payload.Bytes()); hex.EncodeToString(sum[:]) != want {
		return nil, fmt.Errorf("the %d payload chunks do not have the checksum %s", len(chunks), want)
	}
	return gzip.NewReader(&payload)
}

func unpack(payload io.Reader) (store, error) {
	var index struct {
		Manifests []struct {
			Digest      string            `json:"digest"`
			MediaType   string            `json:"mediaType"`
			Annotations map[string]string `json:"annotations"`
		} `json:"manifests"`
	}
	images := store{}
	for layout := tar.NewReader(payload); ; {
		header, err := layout.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(layout)
		if err == nil && path.Base(header.Name) == "index.json" {
			err = json.Unmarshal(body, &index)
		}
		if err != nil {
			return nil, err
		}
		digest := "sha256:" + path.Base(header.Name)
		images[digest] = content{digest, "application/octet-stream", body}
	}
	for _, entry := range index.Manifests {
		manifest := content{entry.Digest, entry.MediaType, images[entry.Digest].body}
		images[entry.Digest] = manifest
		images[entry.Annotations["org.opencontainers.image.base.name"]] = manifest
	}
	return images, nil
}

func (s store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reference := strings.TrimPrefix(r.URL.Path, "/v2/")
	if reference == "" {
		return
	}
	if last := path.Base(reference); strings.HasPrefix(last, "sha256:") {
		reference = last
	}
	found, ok := s[strings.Replace(reference, "/manifests/", ":", 1)]
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", found.mediaType)
	w.Header().Set("Docker-Content-Digest", found.digest)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(found.body))
}
