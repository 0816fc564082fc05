package progress

// Labelled returns a Reporter whose steps become this one's, each after the label. Several may report at once.
func (r *Reporter) Labelled(label string) *Reporter {
	if r == nil {
		return nil
	}
	return &Reporter{
		mask: r.mask, started: r.started, stop: make(chan struct{}),
		forward: func(line string) { r.step(label+": "+line, false) },
	}
}

// Tee returns a Reporter that also hands each line to a function. It is r itself, unless that is nil.
func (r *Reporter) Tee(also func(line string)) *Reporter {
	if r == nil {
		r = &Reporter{
			mask: func(text string) string { return text }, stop: make(chan struct{}), forward: func(string) {},
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.also = also
	return r
}
