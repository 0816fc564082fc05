package shipment

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo/cargotest"
)

func TestAnUpdateCarriesOnlyWhatIsNew(t *testing.T) {
	site := t.TempDir()
	one, two := cargotest.New(t, "shop", "1", base, top), cargotest.New(t, "shop", "2", base, newTop)
	first, manifest := ship(t, nil, one, cargotest.New(t, "wiki", "1", base), one)
	assert.Assert(t, manifest.Size() < int64(len(base+top))+2000, "each blob once: %d", manifest.Size())
	for path, stamp := range cargotest.Tree(t, first) {
		assert.Assert(t, stamp.Size <= volumeSize, path)
	}
	held := receive(t, site, first).After.Holdings()
	assert.DeepEqual(t, held, manifest.Holdings())

	update, manifest := ship(t, held, two)
	assert.Assert(t, manifest.Size() < int64(len(newTop))+1000, manifest.Size())
	assert.Assert(t, two.Supplied < 2*int64(len(newTop)+100), "what the site holds is not even read")
	outcome := receive(t, site, update)
	assert.NilError(t, outcome.Failure)
	assert.DeepEqual(t, listed(outcome), []string{"shop 1", "shop 2", "wiki 1"})
	assert.Assert(t, cmp.Len(receive(t, site, update, first).Changes, 0))
	assert.Assert(t, manifest.Holdings()[cargo.SumOf([]byte(base))], "a manifest also vouches for what it leaves out")

	nothing, manifest := ship(t, outcome.After.Holdings(), one, two)
	assert.Assert(t, cmp.Len(manifest.Volumes, 0))
	assert.NilError(t, receive(t, site, nothing).Failure)
	assert.ErrorContains(t, receive(t, t.TempDir(), nothing).Failure, "leans on content")
}

func TestImportsInAnyOrder(t *testing.T) {
	var folders []string
	var held cargo.Holdings
	for version, layers := range [][]string{{base}, {base, top}, {base, top, newTop}} {
		folder, manifest := ship(t, held, cargotest.New(t, "shop", fmt.Sprint(version), layers...))
		folders, held = append(folders, folder), manifest.Holdings()
	}
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		a, b, c := folders[order[0]], folders[order[1]], folders[order[2]]
		together := receive(t, t.TempDir(), a, b, c)
		assert.NilError(t, together.Failure)

		site := t.TempDir()
		if early := receive(t, site, a); order[0] > 0 {
			assert.ErrorContains(t, early.Failure, fmt.Sprint("shop ", order[0]))
			assert.Assert(t, cmp.Len(listed(early), 0))
		}
		receive(t, site, b)
		last := receive(t, site, c)
		assert.NilError(t, last.Failure)
		assert.DeepEqual(t, listed(last), []string{"shop 0", "shop 1", "shop 2"})
		assert.DeepEqual(t, last.After.Holdings(), together.After.Holdings())
	}
}

func TestABadVolumeIsNamedAndTheNextShipmentMendsIt(t *testing.T) {
	var packages []*cargotest.Package
	for i := range byte(4) {
		packages = append(packages, cargotest.New(t, fmt.Sprint("app", i), "1", cargotest.Noise(i, 4500), cargotest.Noise(9+i, 4500)))
	}
	sound, manifest := ship(t, nil, packages...)
	for name, harm := range map[string]func(path string, size int64){
		"missing":       func(path string, _ int64) { assert.NilError(t, os.Remove(path)) },
		"cut short":     func(path string, size int64) { assert.NilError(t, os.Truncate(path, size-1)) },
		"longer":        func(path string, size int64) { assert.NilError(t, os.Truncate(path, size+1)) },
		"its first bit": func(path string, _ int64) { cargotest.Flip(t, path, 0) },
		"its last bit":  func(path string, size int64) { cargotest.Flip(t, path, int(size-1)) },
	} {
		for _, volume := range manifest.Volumes {
			folder, site := copyOf(t, sound), t.TempDir()
			harm(filepath.Join(folder, volume.Name), volume.Size)
			outcome := receive(t, site, folder)
			assert.ErrorContains(t, outcome.Failure, volume.Name, name)
			assert.Equal(t, strings.Count(outcome.Failure.Error(), "volume-"), 1, outcome.Failure)
			assert.Assert(t, len(listed(outcome)) >= 2 && len(listed(outcome)) < 4, "%s, %s: %s", volume.Name, name, listed(outcome))

			mend, mending := ship(t, outcome.After.Holdings(), packages...)
			assert.Assert(t, mending.Size() < 2*volumeSize)
			assert.Assert(t, cmp.Len(listed(receive(t, site, mend)), 4))
			assert.NilError(t, receive(t, site, folder).Failure, "what the store has needs no volume")
		}
	}
}

func TestTheSignatureCoversEveryByte(t *testing.T) {
	dest := newDest(t, t.TempDir(), nil, cargotest.New(t, "shop", "1", "layer"))
	dest.Signer = key("ours")
	write(t, dest)
	read := func(signer key) error {
		opened, err := Open(dest.Folder, Trust{Verify: signer.Verify})
		if err != nil {
			return err
		}
		return opened.supply(t.Context(), dest.Load.blobs(), cargo.Discard(t.Context()))
	}
	assert.NilError(t, read("ours"))
	assert.ErrorContains(t, read("theirs"), "its signature is not valid")
	for _, name := range filesIn(t, dest.Folder) {
		path := filepath.Join(dest.Folder, name)
		for at := range len(readFile(t, path)) {
			cargotest.Flip(t, path, at)
			assert.Assert(t, read("ours") != nil, "byte %d of %s", at, name)
			if name == ManifestFile {
				_, err := Open(dest.Folder, Trust{})
				assert.Assert(t, err != nil, "byte %d, with no key", at)
			}
			cargotest.Flip(t, path, at)
		}
	}
	_, err := Open(dest.Folder, Trust{Sum: blankSum})
	assert.ErrorContains(t, err, "shasum is 000")
	assert.NilError(t, os.Remove(filepath.Join(dest.Folder, signatureFile)))
	assert.ErrorContains(t, read("ours"), "it has no signature")
}

func TestAManifestThatNoRunWroteIsRefused(t *testing.T) {
	for problem, alter := range map[string]func(*Manifest){
		`"../outside", has no valid name`:  func(m *Manifest) { m.Volumes[0].Name = "../outside" },
		`"/outside", has no valid name`:    func(m *Manifest) { m.Volumes[0].Name = "/outside" },
		"blob 2 has no valid size":         func(m *Manifest) { m.Blobs[1].Sum = "../../" + blankSum[6:] },
		"blob 1 has no valid size":         func(m *Manifest) { m.Blobs[0].Zstd.Size = -1 },
		"package 1 has no valid name":      func(m *Manifest) { m.Packages[0].Entry.Sum = "../outside" },
		"differ in size":                   func(m *Manifest) { m.Volumes = nil },
		"larger than the limit of 64 MiB":  func(m *Manifest) { m.Packages[0].Entry.Size = 1 << 30 },
		"it lists no package":              func(m *Manifest) { m.Packages = nil },
		"upgrade the collection":           func(m *Manifest) { m.Format = 2 },
		"it is not what the manifest says": func(m *Manifest) { m.Packages[0].Images = nil },
		"larger than the limit of 16 MiB":  func(m *Manifest) { m.ID = strings.Repeat("x", maxManifest) },
	} {
		folder, manifest := ship(t, nil, cargotest.New(t, "shop", "1"))
		alter(manifest)
		text, err := manifest.text()
		assert.NilError(t, err)
		opened, err := Open(writeFile(t, filepath.Join(folder, ManifestFile), string(text)), Trust{})
		if err == nil {
			_, err = opened.Source(t.Context())
		}
		assert.ErrorContains(t, err, problem)
	}
	_, err := Open(t.TempDir(), Trust{})
	assert.ErrorContains(t, err, "it has no shipment.json")
}

func TestAPackagesNameCannotLeaveTheStore(t *testing.T) {
	around := t.TempDir()
	folder, _ := ship(t, nil, cargotest.New(t, "/../../../x", "/../../../y"))
	outcome := receive(t, filepath.Join(around, "store"), folder)
	assert.Equal(t, filepath.Dir(outcome.After.Packages()[0].Path), filepath.Join(around, "store/packages"))
	assert.DeepEqual(t, filesIn(t, around), []string{"store"})
}

func TestTextsAsWindowsSavesThem(t *testing.T) {
	dest := newDest(t, t.TempDir(), nil, cargotest.New(t, "shop", "1", top))
	dest.Signer = key("ours")
	held := write(t, dest).Holdings()
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, save := range map[string]func(string) string{
		"CRLF": crlf,
		"BOM":  func(text string) string { return "\ufeff" + crlf(text) },
		"UTF-16": func(text string) string {
			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
			assert.NilError(t, err)
			return wide
		},
	} {
		folder := copyOf(t, dest.Folder)
		manifest := writeFile(t, filepath.Join(folder, ManifestFile), save(readFile(t, folder, ManifestFile)))
		for _, path := range []string{folder, manifest, writeFile(t, filepath.Join(folder, "held.txt"), save(string(held.Text())))} {
			read, err := ReadHoldings(path, dest.Folder)
			assert.NilError(t, err, name)
			assert.DeepEqual(t, read, held)
		}
		_, err := Open(folder, Trust{Verify: dest.Signer.Verify})
		assert.NilError(t, err, name)
	}
	_, err := ReadHoldings(dest.Folder, dest.Folder)
	assert.ErrorContains(t, err, "the shipment that this task would replace")
}

func TestFormat1StaysOpenAndOK(t *testing.T) {
	const sample = "testdata/format-1"
	outcome := receive(t, t.TempDir(), sample)
	assert.NilError(t, outcome.Failure)
	assert.DeepEqual(t, listed(outcome), []string{"shop 1.0.0"})
	assert.Assert(t, look(t, newDest(t, sample, nil, cargotest.New(t, "shop", "1.0.0", "a layer\n"))).IsCurrent())
}
