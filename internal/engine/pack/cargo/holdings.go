package cargo

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	holdingsFormat = 1
	holdingsTitle  = "airgap.zarf holdings, format "
	holdingsNote   = "# Each line is the digest of a file that a store holds. If you delete one, it is sent again."
	sumPrefix      = "sha256:"
)

// ErrNoHoldings is for a text that does not start as holdings do.
var ErrNoHoldings = errors.New("it does not start with the line \"" + holdingsTitle + "1\"")

// Holdings are the blobs that a site has.
type Holdings map[Sum]bool

// Text has only the digests, sorted, so that it says nothing of when or where they arrived.
func (h Holdings) Text() []byte {
	text := fmt.Appendf(nil, "%s%d\n%s\n", holdingsTitle, holdingsFormat, holdingsNote)
	for _, sum := range slices.Sorted(maps.Keys(h)) {
		text = fmt.Appendf(text, "%s%s\n", sumPrefix, sum)
	}
	return text
}

// ParseHoldings reads UTF-8 text. It allows what a review may add: comments, blank lines and indentation.
func ParseHoldings(text []byte) (Holdings, error) {
	var held Holdings
	number := 0
	for raw := range bytes.Lines(text) {
		number++
		line := strings.ToLower(strings.TrimSpace(string(raw)))
		format, isTitle := strings.CutPrefix(line, holdingsTitle)
		sum := Sum(strings.TrimPrefix(line, sumPrefix))
		switch {
		case line == "" || strings.HasPrefix(line, "#"):
		case held == nil && !isTitle:
			return nil, ErrNoHoldings
		case held == nil:
			found, _ := strconv.Atoi(format)
			if err := CheckFormat(found, holdingsFormat); err != nil {
				return nil, err
			}
			held = Holdings{}
		case isTitle:
			return nil, fmt.Errorf("line %d starts a second site's holdings; give each site's as a file", number)
		case !sum.IsValid():
			return nil, fmt.Errorf("line %d is not a digest; delete that line, or copy the file again", number)
		default:
			held[sum] = true
		}
	}
	if held == nil {
		return nil, ErrNoHoldings
	}
	return held, nil
}

// Common is what all the sites hold. With no site, that is nothing.
func Common(sites ...Holdings) Holdings {
	if len(sites) == 0 {
		return Holdings{}
	}
	common := maps.Clone(sites[0])
	for _, site := range sites[1:] {
		maps.DeleteFunc(common, func(sum Sum, _ bool) bool { return !site[sum] })
	}
	return common
}
