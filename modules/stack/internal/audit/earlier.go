package audit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/base/distinct"
	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// within puts the audit of some hosts in the fleet's report. The others keep their entries from the file at path,
// and a host that has left the fleet loses its own.
func (r report) within(fleet []string, path string) (report, error) {
	entries, hosts := map[string]cluster{}, distinct.Append(nil, fleet...)
	for _, c := range r.Clusters {
		entries[c.Host], hosts = c, distinct.Append(hosts, c.Host)
	}
	if len(hosts) == len(entries) {
		return r, nil
	}
	earlier, err := load(path)
	if err != nil {
		return r, fmt.Errorf("this audit is of only some hosts, and cannot keep the others' entries in %s, as %w; "+
			"audit the whole fleet, or choose another folder as dest or zarf_report_dir", path, err)
	}
	r.Clusters = nil
	for _, host := range hosts {
		at := slices.IndexFunc(earlier.Clusters, func(c cluster) bool { return c.Host == host })
		own, isOwn := entries[host]
		switch {
		case isOwn:
			r.Clusters = append(r.Clusters, own)
		case at >= 0:
			r.Clusters = append(r.Clusters, earlier.Clusters[at])
		default:
			r.NotAudited = append(r.NotAudited, host)
		}
	}
	r.sumUp()
	return r, nil
}

// load returns an empty report if there is none.
func load(path string) (r report, _ error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return r, fmt.Errorf("it cannot be read (%w)", err)
	}
	// A large fleet's report is past the limit of textfile.Read.
	if text, err = textfile.Decode(text); err == nil {
		err = json.Unmarshal(text, &r)
	}
	if r.Format > format {
		return r, fmt.Errorf("a newer release wrote it, in format %d", r.Format)
	}
	if err != nil || r.Format != format {
		return r, fmt.Errorf("it is damaged (%w)", cmp.Or(err, errors.New("it has no format")))
	}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		if c.Time.IsZero() {
			c.Time, c.ImagesUnknown = r.Time, "Its images were not listed, as an earlier release audited it."
		}
		if r.Find != nil {
			c.asked = r.Find.Asked
		}
	}
	return r, nil
}
