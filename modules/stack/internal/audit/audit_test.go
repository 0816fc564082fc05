package audit

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func parse(t *testing.T, text string) (result any) {
	t.Helper()
	assert.NilError(t, textfile.Objects([]byte("result: "+text), func(content map[string]any) error { result = content["result"]; return nil }))
	return result
}

func TestJudge(t *testing.T) {
	const (
		ok      = "{position: 1, name: db, status: ok, health: healthy}"
		down    = "status: failed, msg: no answer}"
		nothing = "unchecked: No package was checked"
	)
	stack := func(packages string) string { return "zarf: {packages: [" + packages + "]}" }
	for _, row := range []struct {
		result  string
		want    status
		finding string
	}{
		{"{" + stack(ok) + "}", statusOK, ""},
		{"{" + stack(ok+", {position: 2, name: shop, status: skipped}") + "}", statusOK, ""},
		{"{" + stack(ok+", {position: 2, name: shop, namespace: b, status: changed, health: unhealthy}") + "}", statusDiffers, "differs: shop in b; unhealthy: shop in b"},
		{"{" + stack("{name: db, status: ok, health: unhealthy}") + "}", statusUnhealthy, "unhealthy: db"},
		{"{" + stack("{name: db, status: ok, zarf: {unrepaired: [a branch has diverged]}}") + "}", statusDiffers, "differs: db; needs a repair by hand: db"},
		{"{results: [{packages: [{name: db, status: ok, zarf: {unrepaired: [a]}}]}]}", statusDiffers, "differs: db"},
		{"{" + stack("{name: db, status: ok, warnings: [a], zarf: {unrepaired: []}}") + "}", statusOK, ""},
		{"{failed: true, " + stack(ok+", {position: 2, "+down) + "}", statusFailed, "failed: item 2"},
		{"{failed: true, " + stack("{name: db, status: failed, deployedVersion: '1'}") + "}", statusFailed, "failed: db"},
		{"{" + stack(ok+", {position: 2, name: shop, status: blocked}") + "}", statusFailed, "unchecked: shop"},
		{"{" + stack(ok+", {position: 2, name: shop, status: novel}") + "}", statusFailed, "unchecked: shop"},
		{"{failed: true, msg: cannot finish, " + stack(ok) + "}", statusFailed, "failed: cannot finish"},
		{"{failed: true, " + stack("{position: 1, "+down+", {position: 2, "+down) + "}", statusUnchecked, "unchecked: no answer"},
		{`{unreachable: true, msg: "ssh:\r\n\e[2J refused"}`, statusUnchecked, "unchecked: ssh: [2J refused"},
		{"{clusters: [{findings: [{severity: critical, problem: It has expired.}]}], packages: [" + ok + "]}", statusUnhealthy, "check-up: It has expired."},
		{"{clusters: [{findings: [{severity: warning}, {severity: unknown}], unlisted: [{name: x}]}], packages: [" + ok + "]}", statusOK, ""},
		{"{failed: true}", statusUnchecked, "unchecked: The task failed"},
		{"{" + stack("{name: db, status: skipped}") + "}", statusUnchecked, nothing},
		{"{skipped: true}", statusUnchecked, nothing},
		{"null", statusUnchecked, nothing},
		{"text", statusUnchecked, "unchecked: The host's result is not one of zarf_stack"},
		{"{results: [{packages: [" + ok + "]}]}", statusOK, ""},
		{"{results: [{packages: [" + ok + "]}, {unreachable: true, msg: no route}]}", statusFailed, "failed: no route"},
		{"{results: [{failure: no program, packages: [{position: 1, status: blocked}]}]}", statusUnchecked, "unchecked: no program"},
		{"{results: [{" + stack("{position: 1, status: skipped}") + "}, {" + stack(ok) + "}, {" + stack("{position: 1, status: skipped}") + "}]}", statusOK, ""},
	} {
		c := judge("site", parse(t, row.result))
		assert.Check(t, c.Status == row.want && strings.HasPrefix(c.finding(), row.finding), "%s\n%s, %s", row.result, c.Status, c.finding())
	}
}

func TestOnlyUnhealthyCanBeLetPass(t *testing.T) {
	for _, s := range worstFirst {
		for _, requireHealth := range []bool{true, false} {
			r := newReport(sample(t).Time, []cluster{{Status: s}, {Status: statusOK}}, requireHealth)
			assert.Check(t, r.Passed == (s == statusOK || (s == statusUnhealthy && !requireHealth)), s)
		}
	}
}

func read(t *testing.T, elem ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	assert.NilError(t, err)
	return string(text)
}

func sample(t *testing.T) (r report) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(read(t, "testdata/format-1.json")))
	decoder.DisallowUnknownFields()
	assert.NilError(t, decoder.Decode(&r))
	return r
}

func TestTheReportIsWrittenInFormat1(t *testing.T) {
	dest := filepath.Join(t.TempDir(), "new")
	args := map[string]any{"dest": dest, "hosts": []string{"north", "south", "west"}, "results": parse(t, read(t, "testdata/results.json")), "_ansible_check_mode": true}
	assert.Equal(t, moduletest.Run(t, Module("1"), args)["msg"], "3 clusters: 1 unchecked, 1 differs, 1 ok")
	_, err := os.Stat(dest)
	assert.ErrorIs(t, err, os.ErrNotExist)

	delete(args, "_ansible_check_mode")
	answer := moduletest.Run(t, Module("1"), args)
	assert.Assert(t, answer["failed"] == false && answer["passed"] == false, answer)
	var written report
	assert.NilError(t, json.Unmarshal([]byte(read(t, dest, "audit.json")), &written))
	want := sample(t)
	want.Time = written.Time
	// The sample is from before these keys were added.
	want.NotAudited = []string{}
	want.sumUp()
	for at, c := range want.Clusters {
		want.Clusters[at].Time, want.Clusters[at].ImagesUnknown = written.Time, written.Clusters[at].ImagesUnknown
		for i := range c.Packages {
			c.Packages[i].Unrepaired = []string{}
		}
	}
	wantText, err := json.MarshalIndent(want, "", "  ")
	assert.NilError(t, err)
	assert.Equal(t, read(t, dest, "audit.json"), string(wantText)+"\n")

	files, err := os.ReadDir(dest)
	assert.Assert(t, err == nil && len(files) == 2, files)
	for _, file := range files {
		info, err := file.Info()
		assert.NilError(t, err)
		assert.Equal(t, info.Mode().Perm(), os.FileMode(0o600))
		assert.Check(t, !strings.Contains(read(t, dest, file.Name()), "unmasked-output"))
	}
}

func TestBadInputLeavesTheLastReport(t *testing.T) {
	dest := t.TempDir()
	assert.NilError(t, os.WriteFile(filepath.Join(dest, "audit.json"), []byte("last"), 0o600))
	assert.NilError(t, os.Mkdir(filepath.Join(dest, "audit.html"), 0o700))
	for phrase, hosts := range map[string][2][]string{"one result for each": {{"a"}, {}}, "hosts is empty": {{}, {}}, "cannot write the report": {{"a"}, {"x"}}} {
		answer := moduletest.Run(t, Module("1"), map[string]any{"dest": dest, "hosts": hosts[0], "results": hosts[1]})
		assert.Check(t, cmp.Contains(answer["msg"], phrase))
		assert.Check(t, answer["failed"] == true && answer["passed"] == false && read(t, dest, "audit.json") == "last")
	}
}

func TestThePageKeepsTextAsText(t *testing.T) {
	const text = `"'></pre></style><script src=//example.test></script><img src=x>{{.}}`
	r := sample(t)
	p := &r.Clusters[1].Packages[0]
	p.Unrepaired = []string{""}
	c := &r.Clusters[1]
	c.Findings, c.Unlisted, c.asked = checkup.Findings{{}}, []inventory.Package{{}}, []string{""}
	c.Images = []inventory.Image{
		{Status: inventory.Found, Packages: []string{""}, Workloads: []inventory.Workload{{}}, Matches: []inventory.Match{{}}}, {Status: inventory.Unknown},
	}
	places := []*string{
		&p.Unrepaired[0], &c.Label, &c.Findings[0].Problem, &c.Findings[0].Cure, &c.Unlisted[0].Name, &c.Unlisted[0].Version, &c.asked[0],
		&c.Images[0].Reference, &c.Images[0].Digest, &c.Images[0].Packages[0], &c.Images[0].Workloads[0].Name,
		&c.Images[0].Matches[0].Name, &c.Images[0].Matches[0].Version, &c.Images[1].Reason,
		&r.Clusters[1].Host, &r.Clusters[2].Msg, &p.Name, &p.Namespace, &p.Version, &p.DeployedVersion, &p.Health, &p.Reasons[0].Component,
		&p.Reasons[0].Detail, &p.Unhealthy[0], &p.Warnings[0], &p.Diffs[0].Object, &p.Diffs[0].Text, &r.Clusters[1].Warnings[0],
	}
	for i, place := range places {
		*place = fmt.Sprint(text, i, ".")
	}
	r.answer(nil)
	page, err := pageOf(r).Render()
	assert.NilError(t, err)
	document, err := html.Parse(strings.NewReader(string(page)))
	assert.NilError(t, err)

	var visible string
	var scripts int
	var ids, links []string
	for node := range document.Descendants() {
		assert.Check(t, node.Type != html.ElementNode || !slices.Contains([]string{"img", "link"}, node.Data), node.Data)
		if node.Type == html.ElementNode && node.Data == "script" {
			scripts++
		}
		if node.Type == html.TextNode {
			visible += node.Data
		}
		for _, attribute := range node.Attr {
			switch attribute.Key {
			case "id":
				ids = append(ids, "#"+attribute.Val)
			case "href":
				links = append(links, attribute.Val)
			}
		}
	}
	for _, place := range places {
		assert.Check(t, strings.Contains(visible, *place), *place)
	}
	for _, link := range links {
		assert.Check(t, cmp.Contains(ids, link))
	}
	assert.Equal(t, scripts, 1, "the filter")
}

func TestColumnsJoinDifferentStacks(t *testing.T) {
	stack := func(s status, names ...string) (c cluster) {
		for _, name := range names {
			c.Status, c.Packages = s, append(c.Packages, checkedPackage{Status: s, packageFacts: packageFacts{Name: name}})
		}
		return c
	}
	p := layOut(report{Clusters: []cluster{stack(statusOK, "init", "disks", "init"), stack(statusDiffers, "init", "shop"), stack(statusUnchecked, "")}})
	assert.DeepEqual(t, p.Columns, []column{{"init", 1}, {"disks", 1}, {"init", 2}, {"shop", 1}})
	assert.Assert(t, p.Rows[0].Status == statusUnchecked && p.Rows[1].Cells[1] == nil && p.Rows[1].Cells[3].Name == "shop")
}

func TestALongDiffIsCutOnlyOnThePage(t *testing.T) {
	one := cell{checkedPackage: checkedPackage{Diffs: []objectDiff{{"a", strings.Repeat("+x\n", linesShown+1)}, {"b", "-y\n"}}}}
	one.showDiffs()
	assert.Assert(t, len(one.Shown) == 1 && len(one.Shown[0].Lines) == linesShown && one.LinesAside == 2)
}
