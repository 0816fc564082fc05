package api

import (
	"crypto/sha256"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/guide"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const firstShop = "shop-1.0.0.tar.zst"

// openGuide gives a guide a server of its own, since they all deploy a package named shop.
func openGuide(t *testing.T, name string) (*guide.Page, *cluster.Cluster) {
	t.Helper()
	t.Parallel()
	c := initialisedBare(t)
	return guide.Open(t, "docs/guides/"+name, ansible.On(c)), c
}

func deployShop(t *testing.T, c *cluster.Cluster, args ansible.Args) {
	t.Helper()
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed)
}

func shopsMessage(t *testing.T, c *cluster.Cluster) string {
	t.Helper()
	return c.ConfigMap(t, "shop", "shop")["message"]
}

func TestGuideAcrossTheGap(t *testing.T) {
	t.Parallel()
	c, registry := initialisedBare(t), server.NewRegistry(t, server.TLS())
	publisher, shipper := fixture.Key(t, "publisher"), fixture.Key(t, "shipper")
	for version, message := range map[string]string{"1.0.0": "hello", "1.1.0": "welcome"} {
		registry.Publish(t, weightyShop(t, message, fixture.Version(version), fixture.Signed(publisher)), "packages", "--key="+publisher.Public)
	}
	page := guide.Open(t, "docs/guides/across-the-gap.md", ansible.On(c),
		ansible.Env("SSL_CERT_FILE="+registry.CAFile, "COSIGN_PASSWORD="+shipper.Password))
	page.Show(registry.Address, "registry.example.com")
	page.Place("publisher.pub", publisher.Public)
	page.Place("shipper.pub", shipper.Public)
	page.Place("shipper.key", shipper.Private)
	page.Next().OK(t)
	page.Next().OK(t)
	assert.Equal(t, shopsMessage(t, c), "hello")
	page.Next().OK(t)
	page.Again().Unchanged(t)
	page.Next().OK(t)
	assert.Equal(t, shopsMessage(t, c), "welcome")
	page.Again().Unchanged(t)
}

// weightyShop has 5 MB that every build shares, and 1 MB that varies with the message.
func weightyShop(t *testing.T, message string, options ...fixture.Option) string {
	t.Helper()
	noise := func(seed string, size int) string {
		data := make([]byte, size)
		_, err := rand.NewChaCha8(sha256.Sum256([]byte(seed))).Read(data)
		assert.NilError(t, err)
		return string(data)
	}
	return fixture.FromFiles(t, fixture.Files{
		"catalogue": noise("catalogue", 5e6), "pages": noise(message, 1e6),
		"manifest.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {message: " + message + "}}",
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: shop}
components:
  - {name: shop, required: true, manifests: [{name: shop, namespace: shop, files: [manifest.yaml]}]}
  - {name: catalogue, files: [{source: catalogue, target: catalogue}]}
  - {name: pages, files: [{source: pages, target: pages}]}
`}, options...)
}

func TestGuideChange(t *testing.T) {
	page, c := openGuide(t, "change.md")
	shop := page.Place(firstShop, fixture.Settings(t, "shop",
		fixture.Replace("default: hello}\n", "default: hello}\n  - {name: DB_PASSWORD}\n"),
		fixture.Replace("MESSAGE###\"\n", "MESSAGE###\"\n  password: '###ZARF_VAR_DB_PASSWORD###'\n")))
	deployShop(t, c, ansible.Args{"package": shop, "set_variables": ansible.Args{"DB_PASSWORD": "the-old-password"}})
	tools.WriteFiles(t, page.Folder, fixture.Files{"secrets.yml": "db_password: the-new-password"})
	page.Next().OK(t)
	assert.Equal(t, shopsMessage(t, c), "hello")
	page.Next().Unchanged(t)
}

func TestGuideStack(t *testing.T) {
	page, c := openGuide(t, "stack.md")
	page.Place("db-1.0.0.tar.zst", member{name: "db", actions: "{onDeploy: {after: [{cmd: echo db.svc, setVariables: [{name: DB_HOST}]}]}}"}.build(t))
	page.Place(firstShop, fixture.Settings(t, "shop"))
	page.Next().OK(t)
	assert.Equal(t, shopsMessage(t, c), "db.svc")

	page.Place("uds-bundle-shop.tar.zst", fixture.NewBundle(t,
		"{metadata: {name: shop, version: 1.0.0}, packages: [{name: site, path: "+fixture.Settings(t, "site")+"}]}").Tarball(t))
	tools.WriteFiles(t, page.Folder, fixture.Files{"uds-config.yaml": "variables: {site: {message: welcome}}"})
	page.Next().OK(t)
	assert.Equal(t, c.ConfigMap(t, "site", "site")["message"], "welcome")
}

func TestGuidePlan(t *testing.T) {
	page, c := openGuide(t, "plan.md")
	deployShop(t, c, ansible.Args{"package": fixture.Settings(t, "shop")})
	page.Place("platform/shop-1.1.0.tar.zst", fixture.Settings(t, "shop", fixture.Version("1.1.0"), fixture.Replace("hello", "welcome")))
	digest := page.Next().OK(t).Task(t, "Deploy the folder").Text("zarf.planDigest")
	assert.Assert(t, cmp.Contains(tools.ReadFile(t, page.Folder, "platform.plan"), digest))
	page.Show(digest, "DIGEST")
	page.Next().OK(t)
	assert.Equal(t, shopsMessage(t, c), "welcome")
	page.Again().Unchanged(t)
}

func TestGuideAudit(t *testing.T) {
	page, north := openGuide(t, "audit.md")
	south, shop := initialisedBare(t), page.Place(firstShop, fixture.Settings(t, "shop"))
	for name, c := range map[string]*cluster.Cluster{"north": north, "south": south} {
		page.Place(name+".kubeconfig", c.Kubeconfig())
		deployShop(t, c, ansible.Args{"package": shop})
	}
	south.Kubectl(t, "delete", "configmap/shop", "--namespace=shop").OK(t)
	assert.Equal(t, page.Next(ansible.Flags("--forks=1")).ExitCode, 2) // One at a time, the hosts answer in order.
	assert.Assert(t, cmp.Contains(tools.ReadFile(t, filepath.Join(page.Folder, "audit/audit.html")), "south"))

	// The guide's cure for a cluster that differs.
	inventory := strings.ReplaceAll(tools.ReadFile(t, tools.Root("examples/inventory/fleet.yml")), "/srv/zarf", page.Folder)
	ansible.Playbook(t, "airgap.zarf.converge_fleet", ansible.Inventory(inventory)).OK(t)
	page.Again().OK(t)
}

func TestGuideWhenItFails(t *testing.T) {
	page, c := openGuide(t, "when-it-fails.md")
	deployShop(t, c, ansible.Args{"package": page.Place(firstShop, fixture.Settings(t, "shop"))})
	initArgs := breakAgent(t, c)
	page.Next().Unchanged(t)
	ansible.Direct(t, "zarf_init", initArgs, ansible.On(c)).Is(t, ansible.Changed)
	scenario.Finds(t, page.Again().Task(t, "Check zarf"), "")

	c.Kubectl(t, "patch", "configmap/shop", "--namespace=shop", `--patch={"data": {"message": "closed"}}`).OK(t)
	page.Next().Task(t, "Deploy the shop").Is(t, ansible.Failed)
	assert.Equal(t, shopsMessage(t, c), "closed")
	page.Again(ansible.Flags("-e", "take_back=true")).OK(t)
	assert.Equal(t, shopsMessage(t, c), "hello")
}

func TestGuideMigrating(t *testing.T) {
	page, c := openGuide(t, "migrating.md")
	c.Zarf(t, "package", "deploy", page.Place(firstShop, fixture.Settings(t, "shop")), "--confirm", "--set", "MESSAGE=welcome").OK(t)
	page.Next().Unchanged(t)
}
