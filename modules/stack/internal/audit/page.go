package audit

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // For the page.
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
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

// marks tell the statuses apart without colour.
var marks = map[status]string{
	statusOK: "✓", statusDiffers: "≠", statusFailed: "✕",
	statusUnhealthy: "▲", statusUnchecked: "?", statusSkipped: "–",
}

// page is a report laid out as clusters by packages.
type page struct {
	report
	Style     template.CSS
	StyleHash string
	Columns   []column
	Rows      []row
}

// column is a package of any cluster's stack. Phase counts the times that a stack lists it, as it may an init package.
type column struct {
	Label string
	Phase int
}

type row struct {
	cluster
	ID string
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

func render(r report) ([]byte, error) {
	parsed, err := template.New("page").Funcs(template.FuncMap{"mark": func(s status) string { return marks[s] }}).
		Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, layOut(r))
	return text.Bytes(), err
}

func layOut(r report) page {
	hash := sha256.Sum256([]byte(pageStyle))
	p := page{report: r, Style: template.CSS(pageStyle), StyleHash: base64.StdEncoding.EncodeToString(hash[:])}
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
	r := row{cluster: c, ID: id, Cells: make([]*cell, len(p.Columns))}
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

// HasDetails says that the cluster has a section below the table.
func (r row) HasDetails() bool { return r.Msg != "" || len(r.Warnings)+len(r.Detailed) > 0 }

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
