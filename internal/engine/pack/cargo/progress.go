package cargo

import "io"

const (
	// progressSteps is how many lines long work reports, and progressFloor the least that is worth a line.
	progressSteps = 20
	progressFloor = 16 << 20
)

// Report takes a line of progress. It may be nil.
type Report func(format string, args ...any)

// Progress reports how much of some work is done.
type Progress struct {
	report                Report
	doing                 string
	done, reported, total int64
}

// Start reports the work, which is to read so many bytes.
func (r Report) Start(doing string, total int64) *Progress {
	if r != nil && total > 0 {
		r("%s: %s", doing, Bytes(total))
	}
	return &Progress{report: r, doing: doing, total: total}
}

// Watch counts what is read.
func (p *Progress) Watch(content io.Reader) io.Reader { return io.TeeReader(content, p) }

// Write implements io.Writer.
func (p *Progress) Write(data []byte) (int, error) {
	p.done += int64(len(data))
	if p.report != nil && p.done-p.reported >= max(p.total/progressSteps, progressFloor) {
		p.reported = p.done
		p.report("%s: %s of %s", p.doing, Bytes(p.done), Bytes(p.total))
	}
	return len(data), nil
}
