package api

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func TestWhatAChartLooksUpIsAnInput(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "lookups")
	const looking = `
apiVersion: v1
kind: Secret
metadata: {name: login}
data:
  password: {{ dig "data" "password" (randAlphaNum 16 | b64enc) (lookup "v1" "Secret" .Release.Namespace "login") }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web, annotations: {deployed: "{{ .Release.Revision }} {{ now }} {{ randAlpha 8 }}"}}
data:
  text: {{ dig "data" "region" "none" (lookup "v1" "ConfigMap" .Release.Namespace "site") }}
  peer: "{{ dig "data" "text" "none" (lookup "v1" "ConfigMap" .Release.Namespace "earlier") }}"
`
	app = app.Assembled(t, "1.0.0", single("earlier", "1"), chartOf("web", looking))
	app.Converges(t)
	password := app.Field(t, "secret/login", ".data.password")
	assert.Equal(t, app.Field(t, "configmap/web", ".data.peer"), "1")

	app.InNamespace(t, "create", "configmap", "site", "--from-literal=region=north")
	app.InAnsible = true
	app.Converges(t, "another answer for ConfigMap "+app.Name+"/site")
	app.InAnsible = false
	assert.Equal(t, app.Texts(t), "earlier=1 web=north")

	t.Log("another answer that changes no object")
	app.InNamespace(t, "patch", "configmap/site", `--patch={"data":{"unread":"x"}}`)
	app.IsOK(t)

	app.InNamespace(t, "delete", "configmap/site")
	app.Converges(t)
	assert.Equal(t, app.Texts(t)+" "+app.Field(t, "secret/login", ".data.password"), "earlier=1 web=none "+password)
}
