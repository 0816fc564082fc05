package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const webLogin = "the user and password in the URL"

// webFile is a tarball on a web server. Its shasum identifies it, so a known one needs no request at all.
type webFile struct {
	cacheFile

	task   *module.Task
	url    string
	opts   *Options
	staged string
}

func newWebFile(task *module.Task, url string, opts *Options) (*webFile, error) {
	if opts.sum() == "" {
		return nil, errors.New("an http:// or https:// source needs shasum; " +
			"set it to the SHA-256 that the package's publisher gives")
	}
	return &webFile{task: task, url: url, opts: opts, cacheFile: cacheFile{
		cache: newCache(task.Env, opts.Cache), key: "archive:" + opts.sum(),
	}}, nil
}

func (w *webFile) survey(ctx context.Context) (*inventory, error) {
	if found := w.recall(); found != nil {
		return found, nil
	}
	var found *inventory
	err := w.download(ctx, w.opts.Spool, func(archive io.Reader) (err error) {
		found, err = scan(ctx, archive, true)
		return err
	})
	if err != nil {
		return nil, err
	}
	found.ArchiveSum = w.opts.sum()
	w.remember(found)
	return found, nil
}

// download passes the archive to use, which may be nil, and proves it by its shasum. With keep, it is staged too.
func (w *webFile) download(ctx context.Context, keep bool, use func(io.Reader) error) error {
	w.task.Progress.Step("downloading the package")
	prove := func(archive io.Reader) error {
		sum, err := hashWhile(archive, use)
		if err != nil {
			return explainDamage(ctx, err)
		}
		return matchShasum(w.opts.sum(), sum)
	}
	if !keep {
		return w.request(ctx, http.MethodGet, func(response *http.Response) error { return prove(response.Body) })
	}
	folder, err := w.task.TempDir("download")
	if err != nil {
		return err
	}
	path := filepath.Join(folder, "package")
	err = w.request(ctx, http.MethodGet, func(response *http.Response) error {
		return create(path, func(file io.Writer) error { return prove(io.TeeReader(response.Body, file)) })
	})
	if err == nil {
		w.staged = path
	}
	return err
}

func (w *webFile) request(ctx context.Context, method string, use func(*http.Response) error) error {
	transport, err := remote.Transport(w.opts.CAFile, isTrue(w.opts.InsecureSkipTLSVerify))
	if err != nil {
		return err
	}
	defer transport.CloseIdleConnections()
	// With any body, even an empty one, it is not retried.
	request, err := http.NewRequestWithContext(ctx, method, w.url, nil)
	if err != nil {
		return err
	}
	response, err := remote.Client(transport, w.opts.RequestRetries).Do(request)
	if err != nil {
		return remote.Explain(err, webLogin)
	}
	switch {
	case response.StatusCode == http.StatusOK:
		err = remote.Explain(use(response), webLogin)
	case remote.Refused(response.StatusCode):
		err = fmt.Errorf("the server answered %s; check %s", response.Status, webLogin)
	case remote.Busy(response.StatusCode):
		err = fmt.Errorf("the server answered %s; %s", response.Status, remote.BusyCure)
	default:
		err = fmt.Errorf("the server answered %s; check the URL", response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

func (w *webFile) read(ctx context.Context, names []string, visit visitor) error {
	use := func(archive io.Reader) error { return readFiles(ctx, archive, names, visit) }
	if w.staged == "" {
		// The caller proves each file by its checksum, so the rest need not be downloaded.
		return w.request(ctx, http.MethodGet, func(response *http.Response) error { return use(response.Body) })
	}
	return withParts(w.staged, func(archive *parts) error { return use(archive.reader()) })
}

func (w *webFile) check(ctx context.Context, p *Package, _ Use) error {
	if w.task.CheckMode {
		return w.probe(ctx)
	}
	_, err := w.tarball(ctx, p)
	return err
}

// probe is for content that is known to be sound. A signed URL may allow GET alone, so that proves it reachable.
func (w *webFile) probe(ctx context.Context) error {
	return w.request(ctx, http.MethodGet, func(*http.Response) error { return nil })
}

func (w *webFile) tarball(ctx context.Context, p *Package) (string, error) {
	if w.staged == "" {
		if err := w.download(ctx, true, nil); err != nil {
			return "", err
		}
	}
	if filepath.Ext(w.staged) == "" {
		named := w.staged + p.found.extension()
		if err := os.Rename(w.staged, named); err != nil {
			return "", err
		}
		w.staged = named
	}
	return w.staged, nil
}
