package drift

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
)

func TestWhatIsInTheWayIsCopiedOnce(t *testing.T) {
	folder := t.TempDir()
	at := func(name string) string { return filepath.Join(folder, name) }
	write := func(name, text string) { assert.NilError(t, os.WriteFile(at(name), []byte(text), 0o600)) }
	assert.NilError(t, os.Mkdir(at("empty"), 0o700))
	assert.NilError(t, os.Mkdir(at("full"), 0o700))
	assert.NilError(t, os.Symlink(at("full/real"), at("linked")))
	for _, name := range []string{"same", "other", "tool", "full/real"} {
		write(name, "mine: "+name)
	}
	write(".other.kept", "an earlier one")
	same, err := ReadFile(at("same"))
	assert.NilError(t, err)
	files := []File{
		same, {Path: at("absent")}, {Path: at("other"), SHA256: "new"}, {Path: at("linked")},
		{Path: at("full"), Mode: fs.ModeDir}, {Path: at("tool"), Mode: fs.ModeSymlink},
		{Path: at("linked"), Mode: fs.ModeSymlink}, {Path: at("empty"), Mode: fs.ModeSymlink},
	}

	kept := map[string]string{}
	for _, occupant := range Occupants(files) {
		assert.NilError(t, occupant.Apply(t.Context(), nil))
		text, err := os.ReadFile(occupant.KeepAs)
		assert.NilError(t, err)
		kept[filepath.Base(occupant.KeepAs)] = string(text)
	}
	assert.DeepEqual(t, kept, map[string]string{
		".other.kept.2": "mine: other", ".linked.kept": "mine: full/real", ".tool.kept": "mine: tool",
	})
	assert.Equal(t, len(Occupants(files)), 0)
	assert.Equal(t, Occupants([]File{{Path: at("full"), Mode: fs.ModeSymlink}})[0].Inside[0].Path, at("full/real"))
}
