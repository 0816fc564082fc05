package info

import (
	"context"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var healthInfoSpec = module.Spec{
	Name:  "zarf_health_info",
	Short: "Find what is wrong with zarf itself, and the cure",
	Description: `Checks zarf's agent, registry and git server, the pull Secrets, and stuck Helm releases and locks.
A sound cluster has no findings. What this user may not read is a finding too, with the severity unknown.
It changes nothing and runs in check mode. It fails only if the cluster cannot be reached.`,
	Examples: `
- name: Check zarf
  airgap.zarf.zarf_health_info:
  register: health

- name: Stop if pods cannot start
  ansible.builtin.assert:
    that: health.worst != "critical"
    fail_msg: "{{ health.findings }}"
`,
}

type healthInfoParams struct {
	PlainHTTP             *bool  `param:"plain_http" doc:"Allow an external registry that has no TLS."`
	InsecureSkipTLSVerify *bool  `param:"insecure_skip_tls_verify" doc:"Accept any TLS certificate from an external registry or git server. Prefer ca_file."`
	CAFile                string `param:"ca_file,path" doc:"Certificate authorities to trust for an external registry or git server, beside the system's, as a path on the host (PEM or DER) or PEM text."`
}

type healthInfoResult struct {
	Findings  []checkup.Finding `json:"findings" doc:"What is wrong or could not be checked, the worst first. It is empty for a sound cluster."`
	Worst     checkup.Severity  `json:"worst" result:"verbatim" doc:"The severity of the first finding, or empty."`
	Unchecked []string          `json:"unchecked" doc:"A sentence for each check that was not made: those of the findings whose severity is unknown, and those that no user could make on this cluster, such as that of an external registry's disk."`
}

func healthInfo(ctx context.Context, task *module.Task, p *healthInfoParams, result *healthInfoResult) error {
	if _, err := remote.Transport(p.CAFile, false); err != nil {
		return err
	}
	cluster, err := observe.Connect(task)
	if err != nil {
		return err
	}
	facts := checkup.Observe(ctx, task, cluster.Client, checkup.Options{
		Remote: source.Options{
			PlainHTTP: p.PlainHTTP, InsecureSkipTLSVerify: p.InsecureSkipTLSVerify, CAFile: p.CAFile,
		},
	})
	if facts.Err != nil {
		return facts.Err
	}
	findings := checkup.Judge(facts)
	result.Findings, result.Worst = findings, findings.Worst()
	for _, finding := range findings.Of(checkup.Unknown) {
		result.Unchecked = append(result.Unchecked, finding.Problem)
	}
	result.Unchecked = append(result.Unchecked, facts.Limits...)
	task.Msg = summarise(findings)
	return nil
}

func summarise(findings checkup.Findings) string {
	if len(findings) == 0 {
		return "the check-up found nothing wrong"
	}
	var counts []string
	for _, severity := range []checkup.Severity{checkup.Critical, checkup.Warning, checkup.Unknown} {
		if count := len(findings.Of(severity)); count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, severity))
		}
	}
	return fmt.Sprintf("%s (%s). The first: %s",
		wording.Count(len(findings), "finding"), strings.Join(counts, ", "), findings[0])
}
