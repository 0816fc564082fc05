package report

import (
	"cmp"
	_ "embed" // For the page.
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/reportpage"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout"
)

//go:embed page.html
var body string

// format is that of rollout.json. Within one number, fields are only added.
const format = 1

// document is rollout.json.
type document struct {
	Format int       `json:"format"`
	Time   time.Time `json:"time"`
	Check  bool      `json:"check"`
	// Status is halted, running, planned or finished.
	Status      string                  `json:"status"`
	Passed      bool                    `json:"passed"`
	Msg         string                  `json:"msg"`
	MaxFailures int                     `json:"maxFailures"`
	Warnings    []string                `json:"warnings"`
	Summary     map[rollout.Outcome]int `json:"summary"`
	Clusters    []rollout.Site          `json:"clusters"`

	tally string
}

func newDocument(state *rollout.State, isCheck bool, now time.Time) document {
	d := document{
		Format: format, Time: now.UTC().Truncate(time.Second), Check: isCheck, Status: "finished", Msg: state.Halt,
		MaxFailures: state.MaxFailures, Warnings: append([]string{}, state.Warnings...),
		Summary: map[rollout.Outcome]int{}, Clusters: state.Sites, tally: state.Tally(),
	}
	for _, outcome := range rollout.WorstFirst {
		d.Summary[outcome] = len(state.With(outcome))
	}
	switch {
	case state.Halt != "":
		d.Status = "halted"
	case isCheck:
		d.Status = "planned"
	case state.WavesLeft() > 0:
		d.Status = "running"
	}
	d.Passed = state.Halt == "" && state.WavesLeft() == 0 && len(state.Failures()) == 0
	return d
}

var tones = map[rollout.Outcome]string{
	rollout.OK: "ok", rollout.Passed: "ok", rollout.Pending: "differs", rollout.Running: "differs",
	rollout.LeftOut: "skipped", rollout.RolledBack: "unhealthy", rollout.Failed: "failed",
	rollout.Unreachable: "unchecked",
}

// page has the sites that failed first, and the others by wave.
func (d document) page() reportpage.Page {
	rank := func(site rollout.Site) int {
		switch {
		case site.Outcome.IsFailure():
			return 0
		case site.Outcome == rollout.LeftOut:
			return 2
		}
		return 1
	}
	rows := slices.SortedStableFunc(slices.Values(d.Clusters), func(a, b rollout.Site) int {
		return cmp.Or(rank(a)-rank(b), a.Wave-b.Wave)
	})
	return reportpage.Page{
		Title: "Zarf rollout: " + d.tally, Body: body,
		Style: "td.text { max-width: 50rem; overflow-wrap: anywhere; } td .version { display: block; }",
		Data:  map[string]any{"Report": d, "Tally": d.tally, "Rows": rows, "Tones": tones},
	}
}
