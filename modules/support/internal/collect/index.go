package collect

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/archive"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

const forTheReviewer = `Every file is plain text, and its date is when the cluster was read.

` + redact.Placeholder + ` stands for a secret, or for what looks like one. ` + withheld + ` stands for a value that is
never shown, such as that of an environment variable. No Secret, ConfigMap or Helm manifest is here.

Read the logs and the events before this leaves the site. A program may print things that no Secret
holds, such as its users' data. Names, addresses and image references are not masked.
`

func (c *collector) index(pages []page) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Support bundle of airgap.zarf, format %d\n\n%s", archive.Format, forTheReviewer)
	section := func(title string, lines []string) {
		fmt.Fprintf(&text, "\n%s\n", title)
		for _, line := range lines {
			fmt.Fprintf(&text, "- %s\n", line)
		}
	}
	if len(c.unread) == 0 {
		section("Everything could be read.", nil)
	} else {
		section("What could not be read", c.unread)
	}
	leftOut := c.leftOut
	if len(c.Namespaces) > 0 {
		leftOut = append(leftOut, "The workloads and events outside zarf's namespace and those that the task named.")
	}
	if c.LogLines > 0 {
		leftOut = append(leftOut,
			fmt.Sprintf("All but the last %d lines, or the last %d KiB, of each log.", c.LogLines, largestLog>>10))
	}
	section("What a limit has left out", leftOut)

	section("The files", nil)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, page := range pages {
		fmt.Fprintf(table, "%s\t%d bytes\t%s\n", page.Name, len(page.Text), page.about)
	}
	_ = table.Flush()
	return text.String()
}
