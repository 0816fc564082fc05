package publish

import (
	"io"
	"sync"
)

// watchedReader tells a failure of the source from one of the registry, which an upload reports alike.
// An HTTP client may still be reading after it has returned, so failure also ends the reading.
type watchedReader struct {
	io.Reader

	mutex   sync.Mutex
	err     error
	isEnded bool
}

func (w *watchedReader) Read(buffer []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.isEnded {
		return 0, io.ErrClosedPipe
	}
	count, err := w.Reader.Read(buffer)
	if err != io.EOF { // As for io.Copy, an error that wraps it is a failure.
		w.err = err
	}
	return count, err
}

func (w *watchedReader) failure() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.isEnded = true
	return w.err
}
