package convert

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

// The two libraries differ only in their layer, so syft's own order of them is not fixed.
const described = `{
 "schema": {"version": "16.1.10", "url": "https://raw.githubusercontent.com/anchore/syft/main/schema/json/schema-16.1.10.json"},
 "descriptor": {"name": "zarf", "version": "v0.84.0"},
 "distro": DISTRO, "source": SOURCE,
 "artifacts": [
  {"id": "a1", "name": "log4j-core", "version": "2.14.1", "type": "java-archive", "language": "java",
   "purl": "pkg:maven/org.apache.logging.log4j/log4j-core@2.14.1", "locations": [{"path": "/app.jar", "layerID": "sha256:1"}],
   "licenses": [{"value": "Apache-2.0", "spdxExpression": "Apache-2.0", "type": "declared"}]},
  {"id": "a2", "name": "log4j-core", "version": "2.14.1", "type": "java-archive", "language": "java",
   "purl": "pkg:maven/org.apache.logging.log4j/log4j-core@2.14.1", "locations": [{"path": "/app.jar", "layerID": "sha256:2"}]},
  {"id": "b1", "name": "musl", "version": "1.2.5-r0", "type": "apk", "purl": "pkg:apk/alpine/musl@1.2.5-r0",
   "licenses": [{"value": "our own terms", "type": "declared"}]}],
 "files": [{"id": "f1", "location": {"path": "/app.jar", "layerID": "sha256:1"}, "metadata": {"mode": 644, "type": "RegularFile"}}],
 "artifactRelationships": [{"parent": "b1", "child": "a1", "type": "dependency-of"}, {"parent": "a1", "child": "f1", "type": "evident-by"}]}`

var (
	ofImage = strings.NewReplacer("DISTRO", `{"id": "alpine", "versionID": "3.20"}`, "SOURCE",
		`{"id": "s", "name": "ghcr.io/acme/shop", "version": "1.4", "type": "image", "metadata": {"userInput": "ghcr.io/acme/shop:1.4", "imageID": "sha256:3"}}`).Replace(described)
	ofFiles = strings.NewReplacer("DISTRO", `{}`, "SOURCE",
		`{"id": "s", "name": "/tmp/zarf-123", "type": "directory", "metadata": {"path": "/tmp/zarf-123"}}`).Replace(described)
	built = time.Date(2026, 3, 4, 5, 6, 7, 0, time.FixedZone("", 3600))
)

func both(t *testing.T, text string, made time.Time) [][]byte {
	t.Helper()
	converted, err := To([]Format{CycloneDX, SPDX}, []byte(text), "zarf-component-app", made)
	assert.NilError(t, err)
	return converted
}

// officialSchemas are those of CycloneDX and SPDX, from the copies in the libraries' sources.
func officialSchemas(t *testing.T) []*jsonschema.Schema {
	t.Helper()
	listed, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go", "github.com/anchore/syft").Output()
	assert.NilError(t, err)
	cyclonedx, syft, _ := strings.Cut(strings.TrimSpace(string(listed)), "\n")
	const site = "http://cyclonedx.org/schema/"
	compiler := jsonschema.NewCompiler()
	for name, path := range map[string]string{
		"bom-1.6.schema.json":  filepath.Join(cyclonedx, "schema/bom-1.6.schema.json"),
		"spdx.schema.json":     filepath.Join(cyclonedx, "schema/spdx.schema.json"),
		"jsf-0.82.schema.json": filepath.Join(cyclonedx, "schema/jsf-0.82.schemax.json"),
	} {
		text, err := os.ReadFile(path)
		assert.NilError(t, err)
		schema, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		assert.NilError(t, err)
		assert.NilError(t, compiler.AddResource(site+name, schema))
	}
	return []*jsonschema.Schema{
		compiler.MustCompile(site + "bom-1.6.schema.json"),
		compiler.MustCompile(filepath.Join(syft, "schema/spdx-json/spdx-schema-2.3.json")),
	}
}

func TestConversionsAreValidAndAlwaysTheSame(t *testing.T) {
	schemas := officialSchemas(t)
	for subject, text := range map[string]string{"ghcr.io/acme/shop": ofImage, "zarf-component-app": ofFiles} {
		first := both(t, text, built)
		for i, converted := range first {
			document, err := jsonschema.UnmarshalJSON(bytes.NewReader(converted))
			assert.NilError(t, err)
			assert.NilError(t, schemas[i].Validate(document))
			for _, part := range []string{`"name":"` + subject + `"`, "log4j-core@2.14.1", "musl@1.2.5-r0", `"2026-03-04T04:06:07Z"`} {
				assert.Check(t, cmp.Contains(string(converted), part))
			}
			assert.Check(t, !strings.Contains(string(converted), `"name":""`))
		}
		for range 20 {
			assert.DeepEqual(t, both(t, text, built), first)
		}
	}
}

func TestDifferentDocumentsHaveDifferentIdentifiers(t *testing.T) {
	identifiers := map[string]bool{}
	for _, converted := range [][][]byte{
		both(t, ofImage, built), both(t, ofImage, built.Add(time.Second)), both(t, strings.ReplaceAll(ofImage, "2.14.1", "2.17.1"), built),
	} {
		for _, text := range converted {
			var document struct{ SerialNumber, DocumentNamespace string }
			assert.NilError(t, json.Unmarshal(text, &document))
			identifiers[document.SerialNumber+document.DocumentNamespace] = true
		}
	}
	assert.Equal(t, len(identifiers), 6)
}

func TestWhatIsNoSBOMIsAnError(t *testing.T) {
	for _, text := range []string{"", "{}", ofImage[:len(ofImage)/2], `{"schema": {"version": "1.0.0", "url": "anchore/syft"}, "artifacts": 3}`} {
		_, err := To([]Format{CycloneDX}, []byte(text), "", built)
		assert.Check(t, err != nil, text)
	}
}
