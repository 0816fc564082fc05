package progress

// Labelled returns a Reporter whose steps become this one's, each after the label. Several may report at once.
func (r *Reporter) Labelled(label string) *Reporter {
	if r == nil {
		return nil
	}
	return &Reporter{
		mask: r.mask, started: r.started, stop: make(chan struct{}),
		forward: func(line string) { r.Step("%s: %s", label, line) },
	}
}
