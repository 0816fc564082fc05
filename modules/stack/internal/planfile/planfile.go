// Package planfile is the head of a plan file, which a reviewer reads and a later run compares with its own plan.
// docs/contributing/stored-formats.md defines the format.
package planfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

const format = "1"

// The actions.
const (
	Deploy  = "deploy"
	Remove  = "remove"
	Prune   = "prune"
	OK      = "ok"
	Skipped = "skipped"
	Fails   = "fails"
)

// Package is one line of a plan.
type Package struct {
	Action  string `json:"action" doc:"ok, deploy, remove, prune, skipped or fails."`
	Name    string `json:"name" doc:"Its name, with its position if two items share one."`
	Version string `json:"version" doc:"The version that the stack asks for."`
	Build   string `json:"build" doc:"The start of the package's identity."`
	Digest  string `json:"digest" doc:"Names this package's part of the plan."`
}

// Changes reports whether the plan would write anything of the package.
func (p Package) Changes() bool { return p.Action == Deploy || p.Action == Remove || p.Action == Prune }

// String is the package's line.
func (p Package) String() string {
	return fmt.Sprintf("  %-9s%s %s  (build %s, plan %s)",
		p.Action, p.Name, orDash(p.Version), orDash(p.Build), orDash(p.Digest))
}

var packageLine = regexp.MustCompile(`^\s+(\S+) +(.+) (\S+)  \(build (\S+), plan (\S+)\)\s*$`)

// ParsePackage undoes String.
func ParsePackage(line string) (Package, bool) {
	parts := packageLine.FindStringSubmatch(line)
	if parts == nil {
		return Package{}, false
	}
	for i, part := range parts {
		if part == "-" {
			parts[i] = ""
		}
	}
	return Package{Action: parts[1], Name: parts[2], Version: parts[3], Build: parts[4], Digest: parts[5]}, true
}

func orDash(text string) string { return cmp.Or(text, "-") }

// OneLine keeps a user's text from starting a line of its own.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Head is what a stack's plan says before its reasons and diffs.
type Head struct {
	Stack, Cluster, Digest string
	Time                   time.Time
	Packages               []Package
}

// String is the start of the file.
func (h Head) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Plan of the %s\nDigest: %s\nCluster: %s\nTime: %s\nFormat: %s\n\n",
		OneLine("stack "+h.Stack), cmp.Or(h.Digest, "none, as a package would fail"), OneLine(h.Cluster),
		h.Time.UTC().Format(time.RFC3339), format)
	for _, p := range h.Packages {
		fmt.Fprintln(&text, p)
	}
	return text.String()
}

// Parse reads the head of a plan. Of any other format it gives only the digest.
func Parse(text string) Head {
	top, rest, _ := strings.Cut(text, "\n\n")
	fields := map[string]string{}
	for line := range strings.Lines(top) {
		key, value, _ := strings.Cut(line, ":")
		fields[key] = strings.TrimSpace(value)
	}
	head := Head{Digest: fields["Digest"]}
	if fields["Format"] != format {
		return head
	}
	head.Cluster = fields["Cluster"]
	head.Time, _ = time.Parse(time.RFC3339, fields["Time"])
	for line := range strings.Lines(rest) {
		p, isPackage := ParsePackage(line)
		if !isPackage {
			break
		}
		head.Packages = append(head.Packages, p)
	}
	return head
}

// ReadStart returns the start of a plan's text, which holds its head however long its diffs are.
func ReadStart(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, textfile.MaxSize))
	if err != nil {
		return "", err
	}
	if len(raw) == textfile.MaxSize {
		raw = raw[:bytes.LastIndexByte(raw, '\n')+1]
	}
	// A diff may hold any byte.
	if !bytes.HasPrefix(raw, []byte("\xff\xfe")) && !bytes.HasPrefix(raw, []byte("\xfe\xff")) {
		raw = bytes.ToValidUTF8(bytes.ReplaceAll(raw, []byte{0}, nil), nil)
	}
	text, err := textfile.Decode(raw)
	return string(text), err
}
