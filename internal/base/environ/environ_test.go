package environ

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
)

func TestACopyLeavesItsOriginAndTheProcessAlone(t *testing.T) {
	t.Setenv("SITE", "process")
	north := Env{}.With("SITE", "north")
	south, nowhere := north.With("SITE", "south"), north.Without("SITE")
	assert.DeepEqual(t, []string{Env{}.Get("SITE"), north.Get("SITE"), south.Get("SITE"), nowhere.Get("SITE"), New().Get("SITE")},
		[]string{"process", "north", "south", "", ""})
}

// Receipts hold the name that os.Getwd gave after os.Chdir.
func TestEnterNamesAFolderAsGetwdDoes(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	assert.NilError(t, err)
	folder, link := filepath.Join(root, "deep", "folder"), filepath.Join(root, "link")
	assert.NilError(t, os.MkdirAll(folder, 0o700))
	assert.NilError(t, os.Symlink(folder, link))

	for _, pwd := range []string{root, link, folder, ""} {
		for _, directory := range []string{link, folder, folder + "/"} {
			t.Chdir(directory)
			t.Setenv("PWD", pwd)
			want, err := os.Getwd()
			assert.NilError(t, err)

			entered, err := New("PWD=" + pwd).Enter(directory)
			assert.NilError(t, err)
			assert.Equal(t, entered.Dir(), want)
			assert.Equal(t, entered.Abs("a/b"), want+"/a/b")
			assert.Equal(t, entered.Abs("../beside"), root+"/deep/beside")
		}
	}
	_, err = New().Enter(os.DevNull)
	assert.Error(t, err, "cannot enter /dev/null: not a directory")
}

func TestHomeComesFromThePasswordFileWhenUnset(t *testing.T) {
	account, err := user.Current()
	assert.NilError(t, err)
	assert.Equal(t, New().Expand("~/x"), account.HomeDir+"/x")
	assert.Equal(t, New("HOME=/home/ops", "SITE=north").Expand("~/${SITE}/$UNSET"), "/home/ops/north/$UNSET")

	_, err = New("HOME=" + os.DevNull).UsableHome()
	assert.ErrorContains(t, err, "cannot enter the home folder /dev/null; set HOME")
}

func TestStateFolder(t *testing.T) {
	home, usualTemp := t.TempDir(), lastingTemp
	lastingTemp = t.TempDir()
	t.Cleanup(func() { lastingTemp = usualTemp })
	private := filepath.Join(lastingTemp, fmt.Sprintf("zarf-ansible-state-%d", os.Geteuid()))

	for variable, want := range map[string]string{
		"XDG_STATE_HOME=/state":     "/state/zarf-ansible",
		"HOME=" + home:              home + "/.local/state/zarf-ansible",
		"HOME=" + home + "/missing": private,
		"HOME=" + os.DevNull:        private,
	} {
		assert.Equal(t, New(variable).StateFolder(), want, variable)
	}

	assert.NilError(t, os.Chmod(private, 0o777))
	assert.Assert(t, New("HOME="+os.DevNull).StateFolder() != private, "others could put receipts there")
}
