package api

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// siteStandIn answers for zarf_rollout_site: every site has something to deploy, and site500 fails to.
const siteStandIn = `#!/bin/sh
case $(cat "$@") in
*'"step": "preview"'*) echo '{"zarf": {"planDigest": "sha256:a", "plan": [{"action": "deploy", "name": "shop"}]}}' ;;
*site500-*) echo '{"failed": true, "msg": "broken", "zarf": {"rolledBack": true}}' ;;
*) echo '{"changed": true, "zarf": {"passed": true}}' ;;
esac
`

func BenchmarkRolloutOfFiveHundredSites(b *testing.B) {
	folder := b.TempDir()
	standIn := filepath.Join(folder, "stand-in")
	assert.NilError(b, os.WriteFile(standIn, []byte(siteStandIn), 0o755))
	for b.Loop() {
		run := ansible.Playbook(b, "airgap.zarf.rollout", ansible.Inventory("[clusters]\nsite[001:500] ansible_connection=local\n"),
			ansible.Vars(ansible.Args{"zarf_packages_to_deploy": []string{"shop"}, "zarf_stack_wrapper": standIn, "zarf_report_dir": folder}))
		run.Task(b, "Report the halt").Is(b, ansible.Failed, "after wave 3", "site500 (wave 3) failed its deploy")
		report := tools.ReadFile(b, folder, "rollout.json")
		count := func(text string) int { return strings.Count(report, text) }
		assert.Equal(b, fmt.Sprint(count(`"wave": 1,`), count(`"wave": 2,`), count(`"outcome": "passed"`)), "1 50 499")
	}
}
