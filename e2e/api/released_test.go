package api

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Each folder in testdata/released/by holds a package, and what one release left in a cluster when it deployed that.
const (
	releasedFolder = "testdata/released"
	savedPackage   = "package.tar.zst"
	savedObjects   = "objects.yaml"
	// savedHost stands in the saved receipts for the machine that deployed.
	savedHost = "@HOST"
)

// releasedTask is the task that every release ran, so it cannot change.
func releasedTask(t *testing.T, c *cluster.Cluster, folder string) *scenario.App {
	t.Helper()
	return &scenario.App{Cluster: c, Name: "shop", Args: ansible.Args{
		"package": tools.Root("e2e/api", folder, savedPackage), "directory": t.TempDir(),
		"set_variables": ansible.Args{"MESSAGE": "welcome", "PASSWORD": "released-Pa55word"},
		"set_values":    ansible.Args{"site": ansible.Args{"colour": "red", "seats": 2}},
	}}
}

// With E2E_SAVE_RELEASE set to a released multicall program, this first saves what that leaves.
func TestWhatAReleaseConvergedIsOK(t *testing.T) {
	t.Parallel()
	if program := os.Getenv("E2E_SAVE_RELEASE"); program != "" {
		saveRelease(t, program)
	}
	folders, err := filepath.Glob(releasedFolder + "/by/*")
	assert.Assert(t, err == nil && len(folders) > 0, err)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			c := cluster.FreshBare(t)
			assert.Assert(t, restore(t, c, folder), "the saved receipts name no host, though a component ran on one")
			app := releasedTask(t, c, folder)
			app.Auditor = c.NewUser(t)

			app.Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.OK)
			app.IsOK(t)
			_, err := os.Stat(app.Path("actions.log"))
			assert.ErrorIs(t, err, os.ErrNotExist)

			t.Log("the receipts still tell which input changed, and where the old secret went")
			app.Args["set_variables"] = ansible.Args{"MESSAGE": "welcome", "PASSWORD": "rotated-Pa55word"}
			scenario.Hides(t, app.Converges(t, "variable PASSWORD changed"), "released-Pa55word", "rotated-Pa55word")
			assert.Equal(t, string(app.Secret(t, app.Name, "login")["password"]), "rotated-Pa55word")
		})
	}
}

// restore reports whether any receipt is of a component that ran on the host.
func restore(t *testing.T, c *cluster.Cluster, folder string) (namesHost bool) {
	t.Helper()
	for _, object := range parseList(t, tools.ReadFile(t, folder, savedObjects)).Items {
		namesHost = renameHost(t, &object, savedHost, thisHost()) || namesHost
		// Creating an object makes its creator the manager of every field. An update that changes no field does not.
		managers := object.GetManagedFields()
		assert.NilError(t, c.Resources.Create(t.Context(), &object))
		object.SetManagedFields(managers)
		assert.NilError(t, c.Resources.Update(t.Context(), &object))
		assert.DeepEqual(t, object.GetManagedFields(), managers)
	}
	return namesHost
}

func saveRelease(t *testing.T, program string) {
	t.Helper()
	c := initialisedBare(t)
	pkg := fixture.Package(t, releasedFolder+"/source")
	convergeWith(t, program, c, deployModule, releasedTask(t, c, "").With(ansible.Args{"package": pkg}).Args)
	saveCluster(t, program, "by", map[string]string{savedObjects: objectsOf(t, c, "shop"), savedPackage: tools.ReadFile(t, pkg)})
}

func convergeWith(t *testing.T, program string, c *cluster.Cluster, module string, args ansible.Args) {
	t.Helper()
	for _, want := range []ansible.Status{ansible.Changed, ansible.OK} {
		cmd := ansible.DirectCommand(t, module, args, ansible.On(c))
		cmd.Path, cmd.Args[0] = program, program
		ansible.Answer(t, tools.Run(t, cmd)).Is(t, want)
	}
}

// objectsOf returns zarf's namespace and the given ones, with their Secrets and ConfigMaps, as restore takes them.
func objectsOf(t *testing.T, c *cluster.Cluster, namespaces ...string) string {
	t.Helper()
	var all unstructured.UnstructuredList
	for _, namespace := range append([]string{"zarf"}, namespaces...) {
		get := func(what ...string) string {
			return c.Kubectl(t, append([]string{"get", "--output=yaml", "--show-managed-fields"}, what...)...).OK(t)
		}
		all.Items = append(all.Items, parseList(t, get("namespaces", "--field-selector=metadata.name="+namespace)).Items...)
		held := parseList(t, get("secrets,configmaps", "--namespace="+namespace))
		all.Object = held.Object
		all.Items = append(all.Items, held.Items...)
	}
	for _, object := range all.Items {
		object.SetUID("")
		object.SetResourceVersion("")
		renameHost(t, &object, thisHost(), savedHost)
	}
	text, err := yaml.Marshal(&all)
	assert.NilError(t, err)
	return string(text)
}

// saveCluster writes the files to a new folder that is named for the program's version.
func saveCluster(t *testing.T, program, kind string, files map[string]string) {
	t.Helper()
	var catalog struct{ Modules []struct{ Version string } }
	assert.NilError(t, yaml.Unmarshal([]byte(tools.Run(t, tools.Command(program, "--describe")).OK(t)), &catalog))
	folder := filepath.Join(releasedFolder, kind, catalog.Modules[0].Version)
	assert.NilError(t, os.MkdirAll(filepath.Dir(folder), 0o755))
	assert.NilError(t, os.Mkdir(folder, 0o755), "what a release left is never replaced")
	tools.WriteFiles(t, folder, files)
}

func parseList(t *testing.T, text string) (list unstructured.UnstructuredList) {
	t.Helper()
	assert.NilError(t, yaml.Unmarshal([]byte(text), &list))
	return list
}

// thisHost is how a receipt's key names this machine. It is part of the stored format, so it is written out here.
func thisHost() string {
	name, _ := os.Hostname()
	machine, _ := os.ReadFile("/etc/machine-id")
	return fmt.Sprintf("@%s-%.4x", name, sha256.Sum256(append([]byte("zarf-ansible"), machine...)))
}

// renameHost edits the keys of the receipts in a Secret, and leaves any other object alone.
func renameHost(t *testing.T, object *unstructured.Unstructured, from, to string) (isRenamed bool) {
	t.Helper()
	field := []string{"data", "receipts.json.gz"}
	encoded, found, err := unstructured.NestedString(object.Object, field...)
	assert.NilError(t, err)
	if !found {
		return false
	}
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	assert.NilError(t, err)
	text, err := io.ReadAll(reader)
	assert.NilError(t, err)

	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err = writer.Write(bytes.ReplaceAll(text, []byte(from), []byte(to)))
	assert.NilError(t, err)
	assert.NilError(t, writer.Close())
	assert.NilError(t, unstructured.SetNestedField(object.Object, base64.StdEncoding.EncodeToString(packed.Bytes()), field...))
	return bytes.Contains(text, []byte(from))
}
