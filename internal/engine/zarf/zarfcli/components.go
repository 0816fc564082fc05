package zarfcli

import (
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Components is the components parameter: a list, or text with commas, of names, globs and -exclusions.
type Components []string

// ParamType implements params.Unmarshaler.
func (*Components) ParamType() string { return "list" }

// UnmarshalParam implements params.Unmarshaler.
func (c *Components) UnmarshalParam(value any) error {
	items, err := params.List(value)
	for _, item := range items {
		for name := range strings.SplitSeq(params.String(item), ",") {
			if name = strings.TrimSpace(name); name != "" {
				*c = append(*c, name)
			}
		}
	}
	return err
}

// String is the list as zarf's flag and filters take it.
func (c Components) String() string {
	return strings.Join(c, ",")
}
