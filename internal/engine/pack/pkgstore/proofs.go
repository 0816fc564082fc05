package pkgstore

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"strconv"
	"strings"
	"syscall"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

const (
	proofsFile = ".proofs"
	maxProofs  = 1 << 30
)

// proof is what hashing a blob's file showed. It holds while the file has that stamp.
type proof struct {
	cargo.Stamp
	isSound bool
}

// proofs spare a run from reading the blobs. They only save time, so a line that is lost or damaged does no harm.
type proofs struct {
	known, saved map[cargo.Sum]proof
}

func (s *Store) loadProofs() *proofs {
	if s.proofs != nil {
		return s.proofs
	}
	known := map[cargo.Sum]proof{}
	text, _ := cargo.ReadFile(s.path(proofsFile), maxProofs)
	for line := range bytes.Lines(text) {
		if fields := strings.Fields(string(line)); len(fields) == 5 {
			size, _ := strconv.ParseInt(fields[1], 10, 64)
			modified, _ := strconv.ParseInt(fields[2], 10, 64)
			changed, _ := strconv.ParseInt(fields[3], 10, 64)
			stamp := cargo.Stamp{Size: size, Modified: modified, Changed: changed}
			known[cargo.Sum(fields[0])] = proof{stamp, fields[4] == "true"}
		}
	}
	s.proofs = &proofs{known: known, saved: maps.Clone(known)}
	return s.proofs
}

// Doubt has every blob read again, which finds damage that no write has caused.
func (s *Store) Doubt() { clear(s.loadProofs().known) }

// SaveProofs keeps for later runs what this one has learnt, if anything. It needs no lock.
func (s *Store) SaveProofs(ctx context.Context) error {
	p := s.loadProofs()
	if maps.Equal(p.known, p.saved) {
		return nil
	}
	draft, err := atomicfile.Lock(ctx, s.path(proofsFile), cargo.FileMode)
	if err != nil {
		return err
	}
	lines := bufio.NewWriter(draft)
	for sum, proof := range p.known {
		fmt.Fprintln(lines, sum, proof.Size, proof.Modified, proof.Changed, proof.isSound)
	}
	if err = lines.Flush(); err == nil {
		err = draft.Commit()
	}
	if err == nil {
		p.saved = maps.Clone(p.known)
	}
	return errors.Join(err, draft.Close())
}

// prove judges the files of these blobs, and reads only those that have changed since their proofs.
// It leaves out those that are missing.
func (s *Store) prove(ctx context.Context, sums []cargo.Sum) (map[cargo.Sum]proof, error) {
	known := s.loadProofs().known
	found := make(map[cargo.Sum]proof, len(sums))
	var unproved []cargo.Blob
	for _, sum := range sums {
		stamp, err := cargo.StampOf(s.BlobPath(sum))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		if earlier, isKnown := known[sum]; isKnown && earlier.Stamp == stamp {
			found[sum] = earlier
			continue
		}
		found[sum] = proof{Stamp: stamp}
		unproved = append(unproved, cargo.Blob{Sum: sum, Size: stamp.Size})
	}
	progress := s.Report.Start("checking the store", cargo.Total(unproved))
	for _, blob := range unproved {
		err := s.read(blob, func(content io.Reader) error { return blob.Copy(ctx, progress, content) })
		switch {
		case errors.Is(err, fs.ErrNotExist):
			delete(found, blob.Sum)
		case err != nil && !errors.Is(err, cargo.ErrMismatch) && !errors.Is(err, syscall.EIO):
			return nil, err
		default:
			found[blob.Sum] = proof{found[blob.Sum].Stamp, err == nil}
			known[blob.Sum] = found[blob.Sum]
		}
	}
	return found, nil
}

func (s *Store) read(blob cargo.Blob, use func(io.Reader) error) error {
	file, _, err := cargo.Open(s.BlobPath(blob.Sum))
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}
