package shipment

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

const (
	// draftFolder holds a shipment until all of it is written.
	draftFolder = ".shipment-draft"
	// journalFile, in that folder, names the files in dest that a run has written, which no manifest may list yet.
	journalFile = "written"
	// tick is that of FAT's clock, the coarsest.
	tick = 2 * time.Second
)

// Signer makes and checks the signatures of one key.
type Signer interface {
	Sign(manifest []byte) ([]byte, error)
	Verify(manifest, signature []byte) error
}

// Dest is the folder that a task keeps equal to a load.
type Dest struct {
	Folder string
	Load   *Load
	// Signer is nil for no signature.
	Signer Signer
	Report cargo.Report
}

// Found is what the folder holds.
type Found struct {
	// Manifest is nil unless a sound one is there.
	Manifest *Manifest
	// Damage says what is wrong with the volumes of the wanted shipment.
	Damage []string
	// IsWanted says that the manifest is the load's, and IsSignedAsWanted that it is signed by the signer, if any.
	IsWanted, IsSignedAsWanted bool
	// Unfinished says that a run was killed, or is at work.
	Unfinished bool
	// InTheWay are files that have the manifest's or the signature's name, and that no run is known to have written.
	InTheWay []string

	// written names the files that runs have put there.
	written []string
}

// HasContent says that the volumes need not be written.
func (f *Found) HasContent() bool { return f.IsWanted && len(f.Damage) == 0 }

// IsCurrent says that the shipment is as wanted.
func (f *Found) IsCurrent() bool { return f.HasContent() && f.IsSignedAsWanted }

func (d *Dest) path(names ...string) string { return filepath.Join(d.Folder, filepath.Join(names...)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Observe writes nothing. It reads a volume only if that has been touched since it was written.
func (d *Dest) Observe(ctx context.Context) (*Found, error) {
	found := &Found{Unfinished: exists(d.path(draftFolder))}
	journal, err := cargo.ReadFile(d.path(draftFolder, journalFile), maxManifest)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; dest must be a folder that this user can read", err)
	}
	found.written = slices.DeleteFunc(strings.Fields(string(journal)), func(name string) bool {
		return name != signatureFile && !volumeName.MatchString(name)
	})
	text, err := d.readManifest(found)
	if err != nil {
		return nil, err
	}
	if exists(d.path(signatureFile)) && !slices.Contains(found.written, signatureFile) {
		found.InTheWay = append(found.InTheWay, d.path(signatureFile))
	}
	if found.Manifest == nil || found.Manifest.ID != d.Load.ID {
		return found, nil
	}
	found.IsWanted = true
	found.IsSignedAsWanted = found.Manifest.Signed == (d.Signer != nil)
	if d.Signer != nil && (Trust{Verify: d.Signer.Verify}).check(d.path(ManifestFile), text) != nil {
		found.IsSignedAsWanted = false
	}
	found.Damage = d.damage(ctx, newShipment(d.Folder, found.Manifest))
	return found, context.Cause(ctx)
}

func (d *Dest) readManifest(found *Found) ([]byte, error) {
	path := d.path(ManifestFile)
	text, err := readText(path, maxManifest)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil && !errors.Is(err, cargo.ErrTooLarge) {
		return nil, err
	}
	switch found.Manifest, err = parseManifest(text); {
	case errors.Is(err, cargo.ErrNewer):
		return nil, fmt.Errorf("cannot replace %s: %w, or choose another dest", path, err)
	case err != nil:
		found.InTheWay = append(found.InTheWay, path)
	default:
		found.written = append(found.written, found.Manifest.files()...)
	}
	return text, nil
}

// files names those beside the manifest that belong to it.
func (m *Manifest) files() (names []string) {
	for _, volume := range m.Volumes {
		names = append(names, volume.Name)
	}
	if m.Signed {
		names = append(names, signatureFile)
	}
	return names
}

// damage needs no notes of its own, which would cross the gap unsigned. A run gives all the files one time in the
// past, and puts the manifest in place last, so a volume that still has that time and has not changed since is sound.
func (d *Dest) damage(ctx context.Context, there *Shipment) (damage []string) {
	sealed, _ := cargo.StampOf(d.path(ManifestFile))
	faults := there.Faults()
	var touched []int
	var size int64
	for place, volume := range there.Volumes {
		stamp, err := cargo.StampOf(there.volumePath(place))
		if err != nil || stamp.Modified != sealed.Modified || stamp.Changed > sealed.Changed ||
			sealed.Modified%int64(tick) != 0 {
			touched = append(touched, place)
			size += volume.Size
		}
	}
	if len(faults) == 0 {
		progress := d.Report.Start("checking the volumes", size)
		for _, place := range touched {
			faults = append(faults, there.prove(ctx, place, progress))
		}
	}
	for _, err := range faults {
		if fault, isFault := errors.AsType[volumeFault](err); isFault {
			damage = append(damage, fault.what)
		}
	}
	return damage
}
