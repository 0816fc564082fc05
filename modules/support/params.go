package support

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const mostLogLines = 10_000

type parameters struct {
	Dest       string        `param:"dest,required,path" doc:"The .tar.gz to write on the host, or a folder in which to write zarf-support-bundle.tar.gz. Missing folders are made. An earlier bundle is replaced, and any other file in the way fails the task."`
	Namespaces []string      `param:"namespaces" doc:"The namespaces whose workloads, events and logs are read, beside zarf's own. Unset, all."`
	LogLines   int           `param:"log_lines" default:"500" doc:"How many of each log's last lines to keep, up to 10000. A log is also limited to 256 KiB. With 0 the bundle has no logs."`
	Timeout    time.Duration `param:"timeout" default:"2m" doc:"How long the cluster is read for: seconds, or a duration such as 5m. One request may take a sixth of it. What has not been read by then is listed in the bundle."`

	PlainHTTP             *bool  `param:"plain_http" doc:"Allow the check-up to reach an external registry that has no TLS."`
	InsecureSkipTLSVerify *bool  `param:"insecure_skip_tls_verify" doc:"Have the check-up accept any TLS certificate from an external registry or git server. Prefer ca_file."`
	CAFile                string `param:"ca_file,path" doc:"Certificate authorities to trust for an external registry or git server beside the system's, as a path on the host (PEM or DER) or PEM text."`
}

// Validate implements params.Validator.
func (p *parameters) Validate() (problems []error) {
	if p.LogLines < 0 || p.LogLines > mostLogLines {
		problems = append(problems, fmt.Errorf("log_lines must be from 0 to %d", mostLogLines))
	}
	if p.Timeout <= 0 {
		problems = append(problems, errors.New("timeout must be more than zero"))
	}
	for _, namespace := range p.Namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			problems = append(problems, fmt.Errorf("namespaces: %.100q is not the name of a namespace, "+
				"which has lower-case letters, digits and dashes", namespace))
		}
	}
	return problems
}

type result struct {
	module.Report
	Path     string           `json:"path" result:"verbatim" doc:"The absolute path of the bundle. In check mode, the path that it would have."`
	Files    []string         `json:"files" doc:"The files in the bundle, below its folder support-bundle."`
	Unread   []string         `json:"unread" doc:"A sentence for each thing that could not be read, or was left out because it could not be masked. The bundle's index has the same."`
	Findings checkup.Findings `json:"findings" doc:"What the check-up found, as zarf_health_info returns it."`
}
