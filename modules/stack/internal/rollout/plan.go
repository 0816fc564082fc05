package rollout

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
)

const (
	planFormat = 1
	planTitle  = "# The plan of a rollout. Give this file to the real run as " + PlanVariable + ".\n"
	// endOfHead is how YAML ends a document. The reasons and diffs follow it, for people only.
	endOfHead = "\n...\n"
)

// Plan is the head of a fleet's plan file. docs/contributing/stored-formats.md defines the format.
type Plan struct {
	Format      int           `yaml:"format"`
	Time        string        `yaml:"time"`
	Waves       string        `yaml:"waves"`
	MaxFailures int           `yaml:"maxFailures"`
	Sites       []PlannedSite `yaml:"sites"`
}

// PlannedSite is one site's part. Its Digest is empty if it could not be previewed.
type PlannedSite struct {
	Host     string   `yaml:"host"`
	Cluster  string   `yaml:"cluster"`
	Wave     int      `yaml:"wave"`
	Outcome  Outcome  `yaml:"outcome"`
	Digest   string   `yaml:"digest"`
	Steps    string   `yaml:"steps"`
	Packages []string `yaml:"packages"`
}

func (was PlannedSite) packages() (packages []planfile.Package) {
	for _, line := range was.Packages {
		if p, isPackage := planfile.ParsePackage(" " + line); isPackage {
			packages = append(packages, p)
		}
	}
	return packages
}

func describeWaves(s Settings) string { return strings.ReplaceAll(fmt.Sprint(s.Waves), " ", ", ") }

// describeSteps names the gate without its folder, which differs between controllers.
func describeSteps(s Settings) string {
	gate := "no gate"
	if s.Gate != "" {
		gate = "gate " + s.Gate[strings.LastIndex(s.Gate, "/")+1:]
	}
	return fmt.Sprintf("soak %s, %s, rollback %t", s.Soak, gate, s.Rollback)
}

// PlanText is the file for a rollout that has just begun. Sites with the same reasons and diffs share them.
func (s *State) PlanText(previews []Preview, fleet Settings, now time.Time) (string, error) {
	plan := Plan{
		Format: planFormat, Time: now.UTC().Format(time.RFC3339), Waves: describeWaves(fleet),
		MaxFailures: fleet.MaxFailures,
	}
	var details []string
	sharing := map[string][]string{}
	for i, site := range s.Sites {
		p := previews[i]
		if site.Outcome == LeftOut {
			continue
		}
		planned := PlannedSite{
			Host: site.Host, Cluster: site.Cluster, Wave: site.Wave, Outcome: site.Outcome, Digest: site.PlanDigest,
			Steps: describeSteps(p.Settings),
		}
		for _, line := range p.Findings.Plan {
			planned.Packages = append(planned.Packages, strings.TrimSpace(line.String()))
		}
		if site.Outcome.IsFailure() {
			planned.Digest = ""
		}
		plan.Sites = append(plan.Sites, planned)
		if text := strings.TrimSpace(site.Msg + "\n" + p.Findings.PlanDetails); text != "" {
			if sharing[text] == nil {
				details = append(details, text)
			}
			sharing[text] = append(sharing[text], site.Host)
		}
	}
	var text strings.Builder
	text.WriteString(planTitle)
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(plan), encoder.Close()); err != nil {
		return "", err
	}
	text.WriteString(endOfHead[1:])
	for _, shared := range details {
		fmt.Fprintf(&text, "\n==== At %s\n\n%s\n",
			strings.Join(sharing[shared], ", "), strings.Map(forTerminal, shared))
	}
	return text.String(), nil
}

// forTerminal keeps a cluster's text from hiding a line from the reviewer.
func forTerminal(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return ' '
	}
	return r
}

// ParsePlan reads a plan file's text, or as much of it as holds the head.
func ParsePlan(text string) (*Plan, error) {
	head, _, isWhole := strings.Cut(text+"\n", endOfHead)
	var top struct{ Format int }
	var plan Plan
	node, err := textfile.Document([]byte(head))
	if err == nil && node != nil && node.Decode(&top) == nil && top.Format > planFormat {
		return nil, fmt.Errorf("it has format %d, and this collection reads format %d; upgrade the collection",
			top.Format, planFormat)
	}
	if top.Format != planFormat || !isWhole || node.Decode(&plan) != nil || len(plan.Sites) == 0 {
		return nil, errors.New("it is not the whole plan of a rollout; " +
			"give the rollout.plan that a run with --check left in zarf_report_dir")
	}
	return &plan, nil
}
