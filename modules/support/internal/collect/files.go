package collect

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/archive"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// page is a file, and its line in the index.
type page struct {
	archive.File
	about string
}

// pages keeps their names apart, as masking can make two alike.
type pages struct {
	*collector
	all []page
}

var (
	unfitForName = regexp.MustCompile(`^\.|[^\w.-]`)
	// quotation is how a finding gives the message of a pod or an event.
	quotation = regexp.MustCompile(`(?s)\(.*\)`)
)

// fileName makes one part of a path of a name from the cluster.
func (p *pages) fileName(name string) string {
	return unfitForName.ReplaceAllString(p.Learner.Masker.Name(name), "_")
}

func (p *pages) folderOf(namespace string) string { return "namespaces/" + p.fileName(namespace) }

func (p *pages) add(name, about string, lines ...string) {
	extension, free := path.Ext(name), name
	for number := 2; slices.ContainsFunc(p.all, func(other page) bool { return other.Name == free }); number++ {
		free = fmt.Sprintf("%s.%d%s", strings.TrimSuffix(name, extension), number, extension)
	}
	text := strings.TrimSuffix(strings.Join(lines, "\n"), "\n") + "\n"
	p.all = append(p.all, page{archive.File{Name: free, Text: text}, about})
}

// addYAML takes a function that returns each document, masked.
func (p *pages) addYAML(name, about string, count int, document func(i int) (any, error)) {
	var documents []string
	for i := range count {
		tree, err := document(i)
		var text []byte
		if err == nil {
			text, err = textfile.Marshal(tree)
		}
		if err != nil {
			p.noteUnread("A part of %s is left out, as it cannot be written as YAML.", name)
		}
		documents = append(documents, string(text))
	}
	p.add(name, about, strings.Join(documents, "---\n"))
}

func (p *pages) addDocument(name, about string, content any) {
	p.addYAML(name, about, 1, func(int) (any, error) { return redactor{masker: p.Learner.Masker}.tree(content) })
}

func (c *collector) bundle(reached bool) Bundle {
	masker := c.Learner.Masker
	for i, finding := range c.findings {
		if !c.secrets.known[zarfNamespace] && finding.Severity != checkup.Unknown {
			finding.Problem = quotation.ReplaceAllString(finding.Problem, withheld)
		}
		c.findings[i].Problem = masker.Sentence(finding.Problem)
		c.findings[i].Cure = masker.Sentence(finding.Cure)
	}
	p := &pages{collector: c}
	p.add("findings.txt", "What the check-up found, worst first", c.findingLines(reached)...)
	p.addDocument("versions.yaml", "The versions of the module, zarf, Kubernetes and the packages", c.versions())
	if lines := c.releaseLines(); len(lines) > 0 {
		p.add("helm-releases.txt", "The newest revision of each Helm release", lines...)
	}
	first := len(p.all)
	for _, stored := range c.stored.documents {
		p.addDocument(path.Join(stored.folder, p.fileName(stored.name)+".yaml"), stored.about, stored.content)
	}
	p.addObjects()
	events := c.eventLines()
	for _, namespace := range slices.Sorted(maps.Keys(events)) {
		p.add(path.Join(p.folderOf(namespace), "events.txt"), "Events, oldest first", events[namespace]...)
	}
	p.addLogs()
	slices.SortFunc(p.all[first:], func(a, b page) int { return strings.Compare(a.Name, b.Name) })

	for _, sentences := range []*[]string{&c.unread, &c.leftOut} {
		for i, sentence := range *sentences {
			(*sentences)[i] = strings.Join(strings.Fields(masker.Sentence(sentence)), " ")
		}
		*sentences = sortedSet(*sentences)
	}
	made := Bundle{Findings: c.findings, Unread: c.unread, Reached: len(c.objects)+len(c.stored.documents) > 0}
	made.Files = []archive.File{{Name: "index.txt", Text: c.index(p.all)}}
	for _, page := range p.all {
		made.Files = append(made.Files, page.File)
	}
	return made
}

func (p *pages) addObjects() {
	places := slices.SortedFunc(maps.Keys(p.objects), func(a, b place) int {
		return strings.Compare(a.namespace+"/"+a.resource, b.namespace+"/"+b.resource)
	})
	for _, at := range places {
		folder, about := p.folderOf(at.namespace), "The unhealthy "
		switch at.namespace {
		case "":
			folder, about = "cluster", "The cluster's "
		case zarfNamespace:
			about = "zarf's own "
		}
		objects := p.objects[at]
		p.addYAML(path.Join(folder, at.resource+".yaml"), about+at.resource, len(objects),
			func(i int) (any, error) { return p.object(at, objects[i]) })
	}
}

func (p *pages) addLogs() {
	logs := make([]*containerLog, len(p.logs))
	for i := range p.logs {
		logs[i] = &p.logs[i]
	}
	inParallel(logs, func(log *containerLog) { log.lines = log.masked(p.Learner.Masker) })
	for _, log := range p.logs {
		ending, about := ".log", "The end of a container's log"
		if log.previous {
			ending, about = ".previous.log", "The end of its log before it last restarted"
		}
		name := path.Join(p.folderOf(log.namespace), "logs", p.fileName(log.name), p.fileName(log.container))
		p.add(name+ending, about, log.lines...)
	}
}

func (c *collector) findingLines(reached bool) (lines []string) {
	if !reached {
		return []string{"The check-up could not run, since the cluster could not be read. index.txt says why."}
	}
	if len(c.findings) == 0 {
		return []string{"The check-up found nothing wrong with zarf. It does not judge other workloads."}
	}
	for _, finding := range c.findings {
		lines = append(lines, fmt.Sprintf("%s: %s\n  Problem: %s\n  Cure: %s\n",
			finding.Severity, finding.ID, finding.Problem, finding.Cure))
	}
	return lines
}

func gitVersion(answer []byte) string {
	var version struct{ GitVersion string }
	_ = json.Unmarshal(answer, &version)
	return version.GitVersion
}

func (c *collector) versions() map[string]any {
	nodes, packages := map[string]int{}, map[string]any{}
	for _, node := range c.objects[place{resource: "nodes"}] {
		var facts []string
		for _, fact := range []string{"kubeletVersion", "containerRuntimeVersion", "osImage", "architecture"} {
			facts = append(facts, status.GetStringField(node, ".status.nodeInfo."+fact, ""))
		}
		nodes[strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), ", ")]++
	}
	for subject, deployed := range c.stored.packages {
		if record := deployed.Record; record != nil {
			packages[path.Join(subject.Namespace, subject.Package)] = map[string]any{
				"version": record.Data.Metadata.Version, "builtWithZarf": record.Data.Build.Version,
				"deployedWithZarf": record.CLIVersion,
			}
		}
	}
	return map[string]any{
		"module": c.ModuleVersion, "zarfInModule": module.ZarfVersion, "kubernetes": c.serverVersion,
		"nodes": nodes, "packages": packages,
	}
}
