package deploy

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/cmd"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
)

// The body of our command stands in for these functions of zarf's. When this fails, see whether ours needs the new step,
// and then run the test with -update.
func TestZarfsCommandsHaveNoNewStep(t *testing.T) {
	folder, err := exec.CommandContext(t.Context(), "go", "list", "-f={{.Dir}}", "github.com/zarf-dev/zarf/src/cmd").Output()
	assert.NilError(t, err)
	var steps strings.Builder
	for _, wanted := range []struct{ file, function string }{
		{"root.go", "Execute"}, {"package.go", "packageDeployOptions.run"}, {"package.go", "deploy"}, {"package.go", "confirmDeploy"},
		{"dev.go", "parseValues"}, {"initialize.go", "initOptions.run"},
	} {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(strings.TrimSpace(string(folder)), wanted.file), nil, 0)
		assert.NilError(t, err)
		at := slices.IndexFunc(file.Decls, func(declaration ast.Decl) bool { return nameOf(declaration) == wanted.function })
		assert.Assert(t, at >= 0, "zarf no longer has %s", wanted.function)
		fmt.Fprintf(&steps, "%s: %s\n", wanted.function, strings.Join(stepsOf(file.Decls[at]), " "))
	}
	golden.Assert(t, steps.String(), "zarf-steps.txt")
}

func text(node ast.Node) string {
	var printed strings.Builder
	_ = printer.Fprint(&printed, token.NewFileSet(), node)
	return printed.String()
}

func nameOf(declaration ast.Decl) string {
	function, isFunction := declaration.(*ast.FuncDecl)
	switch {
	case !isFunction:
		return ""
	case function.Recv == nil:
		return function.Name.Name
	}
	return strings.TrimPrefix(text(function.Recv.List[0].Type), "*") + "." + function.Name.Name
}

// stepsOf names, in order, what a function calls and the fields that it sets.
func stepsOf(function ast.Node) (steps []string) {
	for node := range ast.Preorder(function) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if _, isLiteral := node.Fun.(*ast.FuncLit); !isLiteral {
				steps = append(steps, text(node.Fun))
			}
		case *ast.KeyValueExpr:
			steps = append(steps, text(node.Key)+"=")
		case *ast.AssignStmt:
			if field, isField := node.Lhs[0].(*ast.SelectorExpr); isField {
				steps = append(steps, field.Sel.Name+"=")
			}
		}
	}
	return steps
}

func TestTheChecksOfZarfInitStillHold(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"apiVersion": "v1", "kind": "Secret", "data": map[string][]byte{
			"state": []byte(`{"registryInfo": {"address": "old.test", "pushUsername": "u", "pushPassword": "p"}, "gitServer": {"address": "http://old.test", "pushUsername": "author"}}`),
		}})
	}))
	defer api.Close()
	folder := t.TempDir()
	kubeconfig, junk := filepath.Join(folder, "kubeconfig"), filepath.Join(folder, "junk")
	assert.NilError(t, os.WriteFile(junk, []byte("junk"), 0o600))
	assert.NilError(t, os.WriteFile(kubeconfig, []byte(`{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
		"clusters": [{"name": "c", "cluster": {"server": "`+api.URL+`"}}]}`), 0o600))
	t.Setenv("KUBECONFIG", kubeconfig)

	for flags, refusal := range map[string]string{
		"--registry-url=new.test":                                                       "invalid command flags",
		"--agent-mutation-policy=some":                                                  "invalid agent mutation policy",
		"--registry-url=new.test --registry-port=30000":                                 "none of the others can be",
		"--agent-tls-ca=J --agent-tls-cert=J --agent-tls-key=J":                         "invalid agent TLS certificates",
		"--registry-url=new.test --registry-push-password=p --registry-push-username=u": "cannot change registry information",
		"--git-url=http://new.test --git-push-password=p --git-push-username=u":         "cannot change git server information",
		// With nothing to refuse, our body goes on to the package.
		"--timeout=1m": "absent.tar",
	} {
		root := cmd.NewZarfCommand()
		root.PersistentPreRunE = nil // It sets up the process, which can be done only once.
		assert.NilError(t, useLibrary(root, &deployoptions.Request{}))
		root.SetArgs(append(strings.Fields(strings.ReplaceAll(flags, "=J", "="+junk)), "init", "--confirm", "--tmpdir="+folder, filepath.Join(folder, "absent.tar")))
		assert.ErrorContains(t, root.ExecuteContext(t.Context()), refusal, flags)
	}
}
