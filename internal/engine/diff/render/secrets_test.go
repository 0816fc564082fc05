package render_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

const header = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n"

func renderManifest(t *testing.T, manifest string, in render.Inputs) (*kube.Release, error) {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, string(layout.ManifestsComponentDir), layout.ManifestFileName("m", 0))
	assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	assert.NilError(t, os.WriteFile(path, []byte(manifest), 0o600))
	in.Package.Variables = []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "HUSH", Sensitive: true}}}
	in.Package.Components = []v1alpha1.ZarfComponent{{Name: "c", Manifests: []v1alpha1.ZarfManifest{
		{Name: "m", Files: []string{"m.yaml"}, Template: new(strings.Contains(manifest, "{{ "))},
	}}}
	releases, err := render.NewUnpacked(in, folder).Releases(t.Context(), "c")
	if err != nil {
		return nil, err
	}
	return &releases[0].Release, nil
}

// shown is the diff of a release's objects as they come or go.
func shown(t *testing.T, masker preview.Masker, release *kube.Release) string {
	t.Helper()
	var text strings.Builder
	for _, object := range append(release.Objects, release.Hooks...) {
		diffs, err := masker.Diffs([]drift.Change{{Ref: kube.RefOf(object), After: object}, {Ref: kube.RefOf(object), Before: object}})
		assert.NilError(t, err)
		text.WriteString(masker.Secrets.Mask(diffs[0].AfterHeader + "\n" + diffs[0].After + diffs[1].Before))
	}
	return text.String()
}

func TestNoPartOfAnAwkwardPasswordShows(t *testing.T) {
	const use = "###ZARF_VAR_HUSH###"
	styles := []string{
		"data:\n  a: " + use, "data:\n  a: '" + use + "'", "data:\n  a: \"" + use + "\"", "data:\n  a: |\n    " + use,
		"data:\n  a: >-\n    x " + use + " y", "data:\n  a: db://me:" + use + "@db", "data: {a: " + use + "}", "args: [" + use + "]",
		"env:\n- name: A\n  value: " + use, "data:\n  " + use + ": a", "  labels:\n    a: " + use,
		"  annotations:\n    helm.sh/hook: pre-install\ndata:\n  a: " + use,
		"data:\n  a: {{ .Values.app.apiKey }}", "data:\n  a: {{ .Values.app.apiKey | upper | quote }}",
		"data:\n  a: {{ .Values.app.apiKey | trunc 7 | toJson }}", "data:\n  a: {{ .Variables.HUSH | replace \"q\" \"-\" | squote }}",
		"data:\n  a: {{ fail (upper .Variables.HUSH) }}", "data:\n  a: {{ semver .Values.app.apiKey }}",
	}
	marks := []string{
		"", "", " ", " #", "#", ": ", ", ", "\n", "\n  ", "\n\n", "\t", "'", "''", `"`, `\`, `\n`, `\t`, `\x41`, "*", "&", "!", "!!int ", "!!binary ",
		"{", "}", "[", "]", "- ", "? ", "| ", ">", "%", "@", "`", "$", "é", "  ",
	}
	random := rand.New(rand.NewPCG(3, 4))
	rendered := 0
	for range 400 {
		var password string
		var parts []string
		for range 1 + random.IntN(3) {
			parts = append(parts, fmt.Sprintf("Zq%dwX%d", 10+random.IntN(90), 100+random.IntN(900)))
			password += marks[random.IntN(len(marks))] + parts[len(parts)-1]
		}
		password += marks[random.IntN(len(marks))]
		brackets := []string{"{}", "[]", `""`}
		if random.IntN(6) == 0 {
			pair := brackets[random.IntN(len(brackets))]
			password = pair[:1] + password + pair[1:]
		}
		style := styles[random.IntN(len(styles))]
		hides := func(where, text string) {
			t.Helper()
			leak := regexp.MustCompile(`(?i)\d\dwx\d`).FindString(text)
			assert.Check(t, leak == "", "%s shows a part of %q, given as %q:\n%s", where, password, style, text)
		}

		secrets := &redact.Set{}
		release, err := renderManifest(t, header+style+"\n", render.Inputs{
			Variables: map[string]string{"HUSH": password}, Values: value.Values{"app": map[string]any{"apiKey": password}}, Secrets: secrets,
		})
		if err != nil {
			hides("the error", secrets.Mask(err.Error()))
			if cause, wraps := err.(interface{ Unwrap() error }).Unwrap().(interface{ Unwrap() error }); wraps {
				hides("zarf's error", secrets.MaskMessage(cause.Unwrap().Error()))
			}
			continue
		}
		rendered++
		recorded := preview.SensitiveFields(secrets, release)
		hides("the receipt", strings.Join(recorded, "\n"))
		hides("the diff", shown(t, preview.Masker{Secrets: secrets, Fields: recorded}, release))
		hides("a later task's diff", shown(t, preview.Masker{Secrets: &redact.Set{}, Fields: recorded}, release))
		for _, object := range append(release.Objects, release.Hooks...) {
			hides("the API server's error", secrets.MaskMessage(fmt.Sprintf("Invalid value: %#v", object.Object)))
		}
	}
	assert.Assert(t, rendered > 150, "only %d passwords gave valid YAML", rendered)
}

func TestOnlyWhatDependsOnASecretIsMasked(t *testing.T) {
	secrets := &redact.Set{}
	release, err := renderManifest(t, header+`data:
  count: "1"
  enabled: "true"
  existingSecret: {{ .Values.app.existingSecret }}
  one: "{{ .Values.app.site.floor }}"
  switch: "{{ .Values.app.site.armed }}"
  number: "{{ .Values.app.password | float64 }}"
  hash: {{ .Variables.MOTTO | sha256sum }}
  octal: ###ZARF_VAR_HUSH###
  state: ###ZARF_REGISTRY_AUTH_PULL###
`, render.Inputs{
		Variables: map[string]string{"HUSH": "0755123", "MOTTO": "Zq9wXy7v"}, Secrets: secrets,
		Values: value.Values{"app": map[string]any{
			"existingSecret": "login", "password": uint64(88273645091), "site": map[string]any{"floor": uint64(1), "armed": true},
		}},
		Sensitive: inputs.Sensitive{Variables: []string{"motto"}, Values: []string{".app.site"}},
		State:     &state.State{RegistryInfo: state.RegistryInfo{PullPassword: "pull #me"}},
	})
	assert.NilError(t, err)
	recorded := preview.SensitiveFields(secrets, release)
	assert.Equal(t, strings.ReplaceAll(strings.Join(recorded, " "), "ConfigMap/web /data/", ""), "hash number octal one state switch")
	diff := shown(t, preview.Masker{Secrets: secrets, Fields: recorded}, release)
	assert.Check(t, cmp.Contains(diff, "  count: \"1\"\n  enabled: \"true\"\n  existingSecret: login\n"))
	assert.Equal(t, secrets.MaskMessage("expected string, got 252499"), "expected string, got ********")
}

func TestAChartThatChecksItsSecret(t *testing.T) {
	for name, check := range map[string]struct{ condition, want string }{
		"by its length":  {`ne (len .Values.auth.password) 12`, "url"},
		"by its content": {`not (hasPrefix "Zq9" .Values.auth.password)`, "plain url"},
	} {
		folder, secrets := t.TempDir(), &redact.Set{}
		_, err := chartutil.Save(&chartv2.Chart{
			Metadata: &chartv2.Metadata{APIVersion: chartv2.APIVersionV2, Name: "web", Version: "1.0.0"},
			Templates: []*common.File{{Name: "templates/a.yaml", Data: []byte(
				"{{ if " + check.condition + " }}{{ fail `no` }}{{ end }}\n" + header + "data:\n  plain: text\n  url: {{ .Values.auth.password | lower }}\n")}},
		}, filepath.Join(folder, string(layout.ChartsComponentDir)))
		assert.NilError(t, err)
		// Only the chart's name for the variable says that it is a secret.
		chart := v1alpha1.ZarfChart{Name: "web", Version: "1.0.0", Variables: []v1alpha1.ZarfChartVariable{{Name: "LOGIN", Path: "auth.password"}}}
		releases, err := render.NewUnpacked(render.Inputs{
			Package:   v1alpha1.ZarfPackage{Components: []v1alpha1.ZarfComponent{{Name: "c", Charts: []v1alpha1.ZarfChart{chart}}}},
			Variables: map[string]string{"LOGIN": "Zq9wXy7v #1a"}, Secrets: secrets,
		}, folder).Releases(t.Context(), "c")
		assert.NilError(t, err)
		var masked []string
		for _, entry := range releases[0].Sensitive {
			if key, isData := strings.CutPrefix(entry, "ConfigMap/web /data/"); isData {
				masked = append(masked, key)
			}
		}
		assert.Check(t, cmp.Equal(strings.Join(masked, " "), check.want), name)
	}
}
