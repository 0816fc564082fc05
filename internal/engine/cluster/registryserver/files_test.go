package registryserver

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
)

const manifestText, layerText = `{"schemaVersion": 2}`, "a layer"

var (
	manifest, layer = digest.FromString(manifestText), digest.FromString(layerText)

	tagLink      = "repositories/team/app/_manifests/tags/v1/current/link"
	manifestLink = "repositories/team/app/_manifests/revisions/sha256/" + manifest.Encoded() + "/link"
	layerLink    = "repositories/team/app/_layers/sha256/" + layer.Encoded() + "/link"
)

// lost and folder stand for a file that is not there, and for one that is a folder.
const lost, folder = "(lost)", "(folder)"

// volumeWith lays out the image team/app:v1 as the registry does, but for some files.
func volumeWith(t *testing.T, damage map[string]string) (root string) {
	t.Helper()
	root = filepath.Join(t.TempDir(), "a $root")
	for name, text := range map[string]string{
		tagLink: manifest.String(), manifestLink: manifest.String(), layerLink: layer.String(),
		dataOf(manifest): manifestText, dataOf(layer): layerText,
	} {
		if damaged, isDamaged := damage[name]; isDamaged {
			text = damaged
		}
		file := filepath.Join(root, "docker/registry/v2", name)
		assert.NilError(t, os.MkdirAll(filepath.Dir(file), 0o755))
		if text == folder {
			assert.NilError(t, os.Mkdir(file, 0o755))
		} else if text != lost {
			assert.NilError(t, os.WriteFile(file, []byte(text), 0o644))
		}
	}
	writtenAt(t, root, dataOf(manifest), time.Minute)
	return root
}

// writtenAt dates a file, if it is there.
func writtenAt(t *testing.T, root, name string, fromNow time.Duration) {
	t.Helper()
	err := os.Chtimes(filepath.Join(root, "docker/registry/v2", name), time.Time{}, time.Now().Add(fromNow))
	assert.Assert(t, err == nil || errors.Is(err, os.ErrNotExist), err)
}

func blobOf(name digest.Digest, size int) ocispec.Descriptor {
	return ocispec.Descriptor{Digest: name, Size: int64(size)}
}

func filesAt(t *testing.T, root string) *Files {
	t.Helper()
	return &Files{startSession(t.Context(), func(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
		script := exec.CommandContext(ctx, "sh", "-c", answerScript, "test", root)
		script.Stdout = stdout
		input, err := script.StdinPipe()
		if err != nil {
			return err
		}
		go func() { _, _ = io.Copy(input, stdin) }()
		return script.Run()
	})}
}

func findings(t *testing.T, f *Files) [3]Finding {
	t.Helper()
	named, tag := f.Tag(t.Context(), "team/app", "v1")
	assert.Check(t, (named == manifest) == (tag == Whole), named)
	return [3]Finding{
		tag, f.Manifest(t.Context(), "team/app", manifest), f.Blob(t.Context(), "team/app", blobOf(layer, len(layerText)), manifest),
	}
}

func TestOnlyWhatIsWholeOrPlainlyAbsentIsKnown(t *testing.T) {
	type files = map[string]string
	for name, test := range map[string]struct {
		damage files
		// want is of the tag, the manifest and the layer.
		want [3]Finding
	}{
		"no damage":                     {nil, [3]Finding{Whole, Whole, Whole}},
		"no tag":                        {files{tagLink: lost}, [3]Finding{Absent, Whole, Whole}},
		"an empty tag":                  {files{tagLink: ""}, [3]Finding{Unknown, Whole, Whole}},
		"a tag that cannot be read":     {files{tagLink: folder}, [3]Finding{Unknown, Whole, Whole}},
		"a tag of several lines":        {files{tagLink: "*\n2 1\n3 \\n4 1\n"}, [3]Finding{Unknown, Whole, Whole}},
		"a tag that echo wrote":         {files{tagLink: manifest.String() + "\n"}, [3]Finding{Unknown, Whole, Whole}},
		"a tag that names a layer":      {files{tagLink: layer.String()}, [3]Finding{Unknown, Whole, Whole}},
		"a deleted manifest":            {files{manifestLink: lost}, [3]Finding{Unknown, Absent, Whole}},
		"a manifest's file is a folder": {files{dataOf(manifest): folder}, [3]Finding{Unknown, Unknown, Whole}},
		"a manifest's file is spoilt":   {files{dataOf(manifest): strings.ToUpper(manifestText)}, [3]Finding{Unknown, Unknown, Whole}},
		"a deleted layer":               {files{layerLink: lost}, [3]Finding{Whole, Whole, Absent}},
		"a link to another layer":       {files{layerLink: manifest.String()}, [3]Finding{Whole, Whole, Unknown}},
		"a layer's file is gone":        {files{dataOf(layer): lost}, [3]Finding{Whole, Whole, Unknown}},
		"a layer that is cut short":     {files{dataOf(layer): layerText[1:]}, [3]Finding{Whole, Whole, Unknown}},
		"a layer that is too long":      {files{dataOf(layer): layerText + "!"}, [3]Finding{Whole, Whole, Unknown}},
		"a layer that cannot be read":   {files{dataOf(layer): folder}, [3]Finding{Whole, Whole, Unknown}},
	} {
		assert.Check(t, cmp.Equal(findings(t, filesAt(t, volumeWith(t, test.damage))), test.want), name)
	}
}

func TestALayerThatWasReplacedIsLeftToTheRegistry(t *testing.T) {
	// A copy that keeps the file's time still changes its folder's.
	for _, replaced := range []string{dataOf(layer), filepath.Dir(dataOf(layer))} {
		root := volumeWith(t, nil)
		writtenAt(t, root, replaced, time.Hour)
		f := filesAt(t, root)
		assert.Check(t, cmp.Equal(findings(t, f), [3]Finding{Whole, Whole, Unknown}), replaced)
		assert.Check(t, cmp.Equal(f.Blob(t.Context(), "team/app", blobOf(layer, len(layerText)), ""), Whole), replaced)
	}
}

func TestAFolderThatHoldsNoRegistryProvesNothingAbsent(t *testing.T) {
	assert.Equal(t, findings(t, filesAt(t, t.TempDir())), [3]Finding{})
}

func TestNamesStayNames(t *testing.T) {
	f := filesAt(t, volumeWith(t, nil))
	for _, repository := range []string{"", "team/x/../app", "/team/app", "team/app x", "team/app\n9 text x", "team/*", "-team"} {
		_, found := f.Tag(t.Context(), repository, "v1")
		assert.Check(t, found == Unknown && f.Manifest(t.Context(), repository, manifest) == Unknown, repository)
	}
	_, found := f.Tag(t.Context(), "team/app", "../tags/v1")
	assert.Equal(t, found, Unknown)
	for _, name := range []digest.Digest{"", "sha256:..", digest.Digest("sha512:" + strings.Repeat("a", 128))} {
		assert.Check(t, f.Blob(t.Context(), "team/app", blobOf(name, 1), "") == Unknown && f.Manifest(t.Context(), "team/app", name) == Unknown, name)
	}
	assert.Equal(t, findings(t, f), [3]Finding{Whole, Whole, Whole})
}

func TestEachOfManyAskersGetsItsOwnAnswer(t *testing.T) {
	f := filesAt(t, volumeWith(t, nil))
	var group sync.WaitGroup
	for i := range 30 {
		blob := blobOf(layer, len(layerText)+i%2)
		group.Go(func() { assert.Check(t, (f.Blob(t.Context(), "team/app", blob, "") == Whole) == (i%2 == 0), i) })
	}
	group.Wait()
}

func TestAShellThatFailsOrHangsKnowsNothing(t *testing.T) {
	for name, run := range map[string]shell{
		"refused": func(context.Context, io.Reader, io.Writer) error { return errors.New("forbidden") },
		"silent": func(_ context.Context, stdin io.Reader, _ io.Writer) error {
			_, err := io.Copy(io.Discard, stdin)
			return err
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := &Files{startSession(t.Context(), run)}
			assert.Equal(t, findings(t, f), [3]Finding{}, name)
			assert.Assert(t, f.session.life.Err() != nil, "%s: later questions would wait again", name)
		})
	}
}

func TestTheVolumeIsReadOnlyWhereTheRegistryServesFromIt(t *testing.T) {
	const onDisk = rootSetting + "=/images "
	for settings, want := range map[string]string{
		onDisk: "/images",
		onDisk + "REGISTRY_STORAGE_DELETE_ENABLED=true": "/images",
		onDisk + rootSetting + "=/other":                "/other",
		onDisk + rootSetting + "=":                      "",
		onDisk + "REGISTRY_STORAGE=inmemory":            "",
		onDisk + "REGISTRY_STORAGE_S3_BUCKET=images":    "",
		rootSetting + "=$(ELSEWHERE)":                   "",
		"":                                              "",
	} {
		var container corev1.Container
		for setting := range strings.FieldsSeq(settings) {
			name, value, _ := strings.Cut(setting, "=")
			container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: value})
		}
		assert.Check(t, cmp.Equal(provenRoot(corev1.PodSpec{Containers: []corev1.Container{container}}), want), settings)
	}
}
