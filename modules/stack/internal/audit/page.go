package audit

import (
	"cmp"
	_ "embed" // For the page.
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/reportpage"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// linesShown bounds one package's diffs on the page.
// A fleet that lacks a package of CRDs would otherwise take gigabytes.
const linesShown = 300

// page is a report laid out as clusters by packages.
type page struct {
	report
	Columns []column
	Rows    []row
	Search  searchView
}

// column is a package of any cluster's stack. Phase counts the times that a stack lists it, as it may an init package.
type column struct {
	Label string
	Phase int
}

type row struct {
	cluster
	ID string
	// IsEarlier says that it is kept from an earlier audit.
	IsEarlier bool
	// Cells has an entry for each column, which is nil where the cluster's stack lacks the package.
	Cells []*cell
	// Detailed are the cells that have more to say, in the stack's order.
	Detailed []*cell
}

type cell struct {
	checkedPackage
	// ID is empty if there are no details to link to.
	ID         string
	Shown      []shownDiff
	LinesAside int
}

type shownDiff struct {
	Object string
	Lines  []diffLine
}

type diffLine struct{ Class, Text string }

func pageOf(r report) reportpage.Page {
	return reportpage.Page{Title: "Zarf audit: " + r.Tally(), Body: pageTemplate, Style: pageStyle, Data: layOut(r)}
}

func layOut(r report) page {
	p := page{report: r}
	// Stacks that were read in full come first, so that they decide the columns' order.
	for _, readInFull := range []bool{true, false} {
		for _, c := range r.Clusters {
			if (c.Status != statusUnchecked) == readInFull {
				p.addColumns(c)
			}
		}
	}
	for i, c := range r.Clusters {
		p.Rows = append(p.Rows, p.rowOf(c, fmt.Sprint("c", i+1)))
	}
	slices.SortStableFunc(p.Rows, func(a, b row) int {
		return slices.Index(worstFirst, a.Status) - slices.Index(worstFirst, b.Status)
	})
	p.Search = viewSearch(p.Rows)
	return p
}

func columnsOf(c cluster) []column {
	var columns []column
	listed := map[string]int{}
	for _, p := range c.Packages {
		listed[p.Label()]++
		columns = append(columns, column{p.Label(), listed[p.Label()]})
	}
	return columns
}

func (p *page) addColumns(c cluster) {
	for i, col := range columnsOf(c) {
		if (c.Status != statusUnchecked || c.Packages[i].Name != "") && !slices.Contains(p.Columns, col) {
			p.Columns = append(p.Columns, col)
		}
	}
}

func (p *page) rowOf(c cluster, id string) row {
	r := row{cluster: c, ID: id, IsEarlier: !c.Time.Equal(p.Time), Cells: make([]*cell, len(p.Columns))}
	for i, col := range columnsOf(c) {
		one := &cell{checkedPackage: c.Packages[i]}
		if at := slices.Index(p.Columns, col); at >= 0 {
			r.Cells[at] = one
		}
		isQuiet := one.Status == statusOK || one.Status == statusSkipped ||
			(c.Status == statusUnchecked && (one.Msg == c.Msg || one.Msg == ""))
		if !isQuiet || len(one.Unhealthy)+len(one.Warnings) > 0 {
			one.ID = fmt.Sprintf("%s-p%d", id, i+1)
			one.Warnings = slices.DeleteFunc(slices.Clone(one.Warnings), func(warning string) bool {
				return slices.Contains(one.Unrepaired, warning)
			})
			one.showDiffs()
			r.Detailed = append(r.Detailed, one)
		}
	}
	return r
}

// Tags are the choices of the filter's menu under which the cluster is shown.
func (r row) Tags() string {
	tags := []string{string(r.Status)}
	if r.Find != nil {
		tags = append(tags, "search: "+string(r.Find.Status))
	}
	if len(r.Findings) > 0 {
		tags = append(tags, "check-up has findings")
	}
	if len(r.Unlisted) > 0 {
		tags = append(tags, "has unlisted packages")
	}
	if r.IsEarlier {
		tags = append(tags, "from an earlier audit")
	}
	return strings.Join(tags, ",")
}

// ImageTable is plain text, since a browser takes seconds to load a cell for each image of 500 clusters.
func (r row) ImageTable() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, image := range r.Images {
		fmt.Fprintf(table, "%s\v%s\v%s\v%s\v%s\n", image.Status, image.Reference,
			cmp.Or(strings.Join(image.Packages, ", "), "no package"), cmp.Or(image.Digest, "digest not known"),
			usedBy(image))
	}
	_ = table.Flush() // A Builder takes every write.
	return text.String()
}

func usedBy(image inventory.Image) string {
	names := make([]string, len(image.Workloads))
	for i, workload := range image.Workloads {
		names[i] = workload.String()
		if workload.Pods == 0 {
			names[i] += " (no pod)"
		}
	}
	return strings.Join(names, ", ")
}

func (c *cell) showDiffs() {
	room := linesShown
	for _, diff := range c.Diffs {
		shown := shownDiff{Object: diff.Object}
		for line := range strings.Lines(diff.Text) {
			if room == 0 {
				c.LinesAside++
				continue
			}
			room--
			class := ""
			if diff.Object != "" {
				class = lineClasses[line[0]]
			}
			shown.Lines = append(shown.Lines, diffLine{class, line})
		}
		if len(shown.Lines) > 0 {
			c.Shown = append(c.Shown, shown)
		}
	}
}

var lineClasses = map[byte]string{'+': "added", '-': "removed", '@': "hunk"}
