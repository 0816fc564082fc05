package supervise

import "bytes"

const lastWordsSize = 4096

// lastWords keeps whole lines from the start of a crash report, or else from the end of what was written.
// It never cuts a line, since half a secret would escape masking.
type lastWords struct {
	text    []byte
	partial []byte
	crashed bool
}

func (w *lastWords) Write(data []byte) (int, error) {
	w.partial = append(w.partial, data...)
	for {
		line, rest, complete := bytes.Cut(w.partial, []byte("\n"))
		if !complete {
			return len(data), nil
		}
		w.add(line)
		w.partial = rest
	}
}

func (w *lastWords) add(line []byte) {
	if !w.crashed && (bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))) {
		w.crashed, w.text = true, nil
	}
	if len(line) >= lastWordsSize || (w.crashed && len(w.text) >= lastWordsSize) {
		return
	}
	w.text = append(append(w.text, line...), '\n')
	for !w.crashed && len(w.text) > lastWordsSize {
		_, w.text, _ = bytes.Cut(w.text, []byte("\n"))
	}
}
