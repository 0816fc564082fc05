package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/klauspost/compress/zstd"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// None of these needs a cluster.

func onHost(b *testing.B, module string, args func() ansible.Args, want ansible.Status) contender {
	b.Helper()
	return func() (*exec.Cmd, func(tools.Output)) {
		return ansible.DirectCommand(b, module, args()), func(output tools.Output) { ansible.Answer(b, output).Is(b, want) }
	}
}

func sizeOnDisk(b *testing.B, path string) (total float64) {
	b.Helper()
	assert.NilError(b, filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += float64(info.Size())
		}
		return err
	}))
	return total
}

// BenchmarkShipmentBytes counts bytes, so one round is all that it takes. Its packages have SBOMs, as zarf's do by default.
func BenchmarkShipmentBytes(b *testing.B) {
	const images, layerSize = 30, 1e6
	registry, cache := server.NewRegistry(b), b.TempDir()
	// build gives the first images a further layer and a new tag.
	build := func(version string, renewed int, flags ...string) string {
		definition := "kind: ZarfPackageConfig\nmetadata: {name: thirty, version: " + version + "}\n" +
			"components:\n  - name: web\n    required: true\n    images:\n"
		for i := range images {
			image, err := mutate.AppendLayers(empty.Image, fileLayer(b, 20e6, 0), fileLayer(b, layerSize, byte(1+i)))
			reference := fmt.Sprintf("%s/app-%d:1", registry.Address, i)
			if i < renewed && err == nil {
				image, err = mutate.AppendLayers(image, fileLayer(b, layerSize, byte(1+images+i)))
				reference += ".1"
			}
			assert.NilError(b, err)
			assert.NilError(b, crane.Push(image, reference, registry.Crane()...))
			definition += "      - " + reference + "\n"
		}
		folder := b.TempDir()
		tools.WriteFiles(b, folder, map[string]string{"zarf.yaml": definition})
		tools.Zarf(b, append([]string{"package", "create", folder, "--output=" + folder, "--cache=" + cache, "--plain-http", "--confirm"}, flags...)...).OK(b)
		built, err := filepath.Glob(filepath.Join(folder, "*.zst"))
		assert.NilError(b, err)
		return built[0]
	}
	first, holdings := build("1.0.0", 0), filepath.Join(b.TempDir(), "holdings.txt")
	ansible.Direct(b, "zarf_store", ansible.Args{"path": b.TempDir(), "add": first, "holdings_dest": holdings}).Is(b, ansible.Changed)
	for _, renewed := range []int{1, images} {
		b.Run(fmt.Sprintf("%d-of-%d", renewed, images), func(b *testing.B) {
			update, differential := build("1.1.0", renewed), build("1.1.0", renewed, "--differential="+first)
			var shipped float64
			for b.Loop() {
				dest := b.TempDir()
				ansible.Direct(b, "zarf_shipment", ansible.Args{"packages": update, "holdings": holdings, "dest": dest}).Is(b, ansible.Changed)
				shipped = sizeOnDisk(b, dest)
			}
			limit := 1.05*float64(renewed)*layerSize + 200e3
			b.ReportMetric(0, "ns/op")
			for name, size := range map[string]float64{
				"shipment": shipped, "limit": limit, "package": sizeOnDisk(b, update), "differential": sizeOnDisk(b, differential),
			} {
				b.ReportMetric(size/1e6, name+"-MB")
			}
			assert.Check(b, shipped <= limit, "%.0f bytes", shipped)
		})
	}
}

// fileLayers holds each by its seed.
var fileLayers = map[byte]v1.Layer{}

// fileLayer has one file of noise. Unlike a layer that is only noise, it can be read for an SBOM.
func fileLayer(b *testing.B, size int64, seed byte) v1.Layer {
	b.Helper()
	if fileLayers[seed] == nil {
		var layer bytes.Buffer
		compressor, err := gzip.NewWriterLevel(&layer, gzip.NoCompression)
		assert.NilError(b, err)
		archive := tar.NewWriter(compressor)
		addNoise(b, archive, fmt.Sprint("data-", seed), size, uint64(seed))
		assert.NilError(b, errors.Join(archive.Close(), compressor.Close()))
		fileLayers[seed], err = tarball.LayerFromOpener(func() (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(layer.Bytes())), nil
		})
		assert.NilError(b, err)
	}
	return fileLayers[seed]
}

func noiseOf(size int64, seed uint64) io.Reader {
	return io.LimitReader(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, seed))), size)
}

func addNoise(b *testing.B, archive *tar.Writer, name string, size int64, seed uint64) {
	b.Helper()
	assert.NilError(b, archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o644}))
	_, err := io.Copy(archive, noiseOf(size, seed))
	assert.NilError(b, err)
}

// noisePackage writes a package of layers directly, as zarf would take minutes for a large one or for a thousand.
func noisePackage(b *testing.B, folder, name string, layerSize int64, seeds ...uint64) string {
	b.Helper()
	file, err := os.Create(filepath.Join(folder, "zarf-package-"+name+".tar.zst"))
	assert.NilError(b, err)
	compressor, err := zstd.NewWriter(file, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithLowerEncoderMem(true))
	assert.NilError(b, err)
	archive, checksums := tar.NewWriter(compressor), ""
	for _, seed := range seeds {
		sum, _, err := v1.SHA256(noiseOf(layerSize, seed))
		assert.NilError(b, err)
		addNoise(b, archive, "images/blobs/sha256/"+sum.Hex, layerSize, seed)
		checksums += sum.Hex + " images/blobs/sha256/" + sum.Hex + "\n"
	}
	definition := fmt.Sprintf("kind: ZarfPackageConfig\nmetadata: {name: %s, version: 1.0.0, aggregateChecksum: '%x'}\n"+
		"build: {architecture: amd64}\ncomponents: [{name: web}]\n", name, sha256.Sum256([]byte(checksums)))
	for name, text := range map[string]string{"checksums.txt": checksums, "zarf.yaml": definition} {
		assert.NilError(b, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(text)), Mode: 0o644}))
		_, err = io.WriteString(archive, text)
		assert.NilError(b, err)
	}
	assert.NilError(b, errors.Join(archive.Close(), compressor.Close(), file.Close()))
	return file.Name()
}

func BenchmarkShipmentSpeed(b *testing.B) { benchShipment(b, 1e9) }

// BenchmarkHugeShipment needs 30 GB of disk.
func BenchmarkHugeShipment(b *testing.B) { benchShipment(b, 10e9) }

func benchShipment(b *testing.B, size int64) {
	b.Helper()
	pkg := noisePackage(b, b.TempDir(), "large", size/5, 1, 2, 3, 4, 5)
	shipment, scratch := filepath.Join(b.TempDir(), "shipment"), filepath.Join(b.TempDir(), "scratch")
	// emptied also waits for the disk, so that no run pays for the writes of the one before.
	emptied := func() string {
		assert.NilError(b, os.RemoveAll(scratch))
		syscall.Sync()
		return scratch
	}
	copyAndSum := func() (*exec.Cmd, func(tools.Output)) {
		cmd := tools.Command("sh", "-c", `cp "$0" "$1" && sha256sum "$1"`, pkg, emptied())
		return cmd, func(output tools.Output) { output.OK(b) }
	}
	names := [2]string{"ours", "cp-and-sum"}
	b.Run("export", func(b *testing.B) {
		export := onHost(b, "zarf_shipment", func() ansible.Args { return ansible.Args{"packages": pkg, "dest": emptied()} }, ansible.Changed)
		raceAs(b, names, withNoCache(b, export), copyAndSum)
	})
	emptied()
	export := ansible.Args{"packages": pkg, "dest": shipment, "cache": b.TempDir()}
	ansible.Direct(b, "zarf_shipment", export).Is(b, ansible.Changed)
	b.Run("import", func(b *testing.B) {
		raceAs(b, names, onHost(b, "zarf_store", func() ansible.Args { return ansible.Args{"add": shipment, "path": emptied()} }, ansible.Changed), copyAndSum)
	})
	b.Run("converged", func(b *testing.B) {
		store := ansible.Args{"add": shipment, "path": emptied()}
		ansible.Direct(b, "zarf_store", store).Is(b, ansible.Changed)
		raceAs(b, [2]string{"export", "import"},
			onHost(b, "zarf_shipment", func() ansible.Args { return export }, ansible.OK),
			onHost(b, "zarf_store", func() ansible.Args { return store }, ansible.OK))
	})
}

// BenchmarkShipmentStore has packages of ten small layers, of which all share five.
func BenchmarkShipmentStore(b *testing.B) {
	folder := b.TempDir()
	var packages []string
	for i := range uint64(1001) {
		own := 10 * (i + 1)
		packages = append(packages, noisePackage(b, folder, fmt.Sprint("app-", i), 1000, 0, 1, 2, 3, 4, own, own+1, own+2, own+3, own+4))
	}
	shipments, stores := map[int]string{}, map[int]string{}
	for _, count := range []int{100, 1000} {
		shipments[count], stores[count] = b.TempDir(), b.TempDir()
		ansible.Direct(b, "zarf_shipment", ansible.Args{"packages": packages[:count], "dest": shipments[count]}).Is(b, ansible.Changed)
		ansible.Direct(b, "zarf_store", ansible.Args{"add": shipments[count], "path": stores[count]}).Is(b, ansible.Changed)
	}
	compare := func(name string, want ansible.Status, args func(count int) ansible.Args) {
		b.Run(name, func(b *testing.B) {
			raceAs(b, [2]string{"of-1000", "of-100"},
				onHost(b, "zarf_store", func() ansible.Args { return args(1000) }, want),
				onHost(b, "zarf_store", func() ansible.Args { return args(100) }, want))
		})
	}
	compare("import", ansible.Changed, func(count int) ansible.Args { return ansible.Args{"add": shipments[count], "path": b.TempDir()} })
	compare("converged", ansible.OK, func(count int) ansible.Args { return ansible.Args{"add": shipments[count], "path": stores[count]} })
	cache := b.TempDir()
	fromFiles := func(count int) ansible.Args {
		return ansible.Args{"add": packages[:count], "path": stores[count], "cache": filepath.Join(cache, fmt.Sprint(count))}
	}
	for count := range stores {
		ansible.Direct(b, "zarf_store", fromFiles(count)).Is(b, ansible.OK)
	}
	compare("converged-files", ansible.OK, fromFiles)
	compare("one-more", ansible.Changed, func(count int) ansible.Args {
		ansible.Direct(b, "zarf_store", ansible.Args{"remove": "app-1000", "path": stores[count]})
		return ansible.Args{"add": packages[1000], "path": stores[count], "holdings_dest": filepath.Join(b.TempDir(), "holdings.txt")}
	})
}
