package zarfcli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

// zarfsWording is what zarf's source can say.
type zarfsWording struct {
	// records holds the keys of each call of the logger, by its method and message, as in "Info copying files".
	records map[string][][]string
	texts   []string
}

func readWording(t *testing.T) zarfsWording {
	t.Helper()
	folder, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f={{.Dir}}", "github.com/zarf-dev/zarf").Output()
	assert.NilError(t, err)
	wording := zarfsWording{records: map[string][][]string{}}
	assert.NilError(t, filepath.WalkDir(filepath.Join(strings.TrimSpace(string(folder)), "src"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			wording.add(node)
		}
		return err
	}))
	return wording
}

func (w *zarfsWording) add(node ast.Node) {
	if text := literal(node); text != "" {
		w.texts = append(w.texts, text)
	}
	call, isCall := node.(*ast.CallExpr)
	if !isCall || len(call.Args) == 0 {
		return
	}
	if method, isMethod := call.Fun.(*ast.SelectorExpr); isMethod {
		var keys []string
		for i := 1; i < len(call.Args); i += 2 {
			keys = append(keys, literal(call.Args[i]))
		}
		name := method.Sel.Name + " " + literal(call.Args[0])
		w.records[name] = append(w.records[name], keys)
	}
}

func literal(node ast.Node) string {
	if basic, isLiteral := node.(*ast.BasicLit); isLiteral {
		text, _ := strconv.Unquote(basic.Value)
		return text
	}
	return ""
}

// When this fails, zarf has reworded something that messages.go or log.go reads.
func TestZarfStillSaysWhatWeRead(t *testing.T) {
	zarf := readWording(t)
	for message := range steps {
		assert.Check(t, len(zarf.records["Info "+message]) > 0, message)
	}
	// Each of these is counted, or marks one moment, so a second place that logs it would mislead.
	for record, keys := range map[string]string{
		"Info " + ComponentStep: "name", "Info " + skippedStep: "component", "Info " + injectorStep: "",
		"Info " + ActionStep: "cmd", "Info " + actionDone: "cmd", "Info " + limitedTry: "cmd timeout",
		"Debug " + podSearch: "count target", "Debug " + waitActionDone: "duration", "Debug " + injectorStopping: "", "Debug " + injectorStopped: "duration",
		"Info " + helmStep + "install": "chart", "Info " + helmStep + "upgrade": "chart", "Info " + helmStep + "rollback": "chart",
	} {
		if assert.Check(t, cmp.Len(zarf.records[record], 1), record) {
			assert.Check(t, cmp.Equal(strings.Join(zarf.records[record][0], " "), keys), record)
		}
	}
	operations := slices.DeleteFunc(slices.Clone(zarf.texts), func(text string) bool { return !strings.HasPrefix(text, helmStep) })
	assert.Check(t, cmp.Len(operations, 3))

	for _, start := range []string{"%d seconds", configNotice, RemovalAdvice, ImagesFailure, ReposFailure} {
		assert.Check(t, slices.ContainsFunc(zarf.texts, func(text string) bool { return strings.HasPrefix(text, start) }), start)
	}
	fill := strings.NewReplacer("%q", `"web"`, "%d", "3", "%w", "")
	for _, format := range []string{
		"failed to deploy package: %w", "unable to deploy component %q: %w", "context cancelled while deploying component %q: %w",
		"unable to run component before action: %w", "command %q failed after %d retries", "command %q timed out after %d seconds",
		"unable to process the component files: %w", "health checks failed: %w",
	} {
		assert.Check(t, slices.Contains(zarf.texts, format), format)
		assert.Check(t, cmp.Equal(zarfsOwnWords.FindString(fill.Replace(format)), fill.Replace(format)))
	}
}
