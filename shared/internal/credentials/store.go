package credentials

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// place is a file that holds a login's latest tokens, and its format.
type place interface {
	path() string
	decode(text []byte) (tokens, error)
	encode(old []byte, latest tokens) ([]byte, error)
}

// place is the kubeconfig itself if it can be written, since kubectl looks there too.
func (l *login) place() place {
	const readAndWrite = 0o6
	if info, err := os.Stat(l.File); err == nil && info.Mode().IsRegular() &&
		syscall.Access(l.File, readAndWrite) == nil {
		return inKubeconfig{file: l.File, user: l.User}
	}
	return sealed{folder: l.StateFolder, given: tokensIn(l.Provider)}
}

// store is a place that this process has locked.
type store struct {
	place place
	file  *os.File
	text  []byte
}

func (l *login) openStore() (*store, error) {
	s := &store{place: l.place()}
	err := os.MkdirAll(filepath.Dir(s.place.path()), 0o700)
	if err != nil {
		return nil, err
	}
	if s.file, err = os.OpenFile(s.place.path(), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(s.file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, s.file.Close())
	}
	return s, nil
}

func (s *store) close() { _ = s.file.Close() }

func (s *store) load() (_ tokens, err error) {
	if s.text, err = io.ReadAll(s.file); err != nil {
		return tokens{}, err
	}
	return s.place.decode(s.text)
}

// save writes in place, which keeps the file's owner, links and lock. The file is valid after each step:
// blank lines first take the room that a full disk would refuse, and then cover what is left of the old text.
func (s *store) save(latest tokens) error {
	text, err := s.place.encode(s.text, latest)
	if err != nil {
		return err
	}
	blank := func(count int) []byte { return bytes.Repeat([]byte("\n"), max(0, count)) }
	if _, err := s.file.WriteAt(blank(len(text)-len(s.text)), int64(len(s.text))); err != nil {
		return err
	}
	if _, err := s.file.WriteAt(append(text, blank(len(s.text)-len(text))...), 0); err != nil {
		return err
	}
	return errors.Join(s.file.Truncate(int64(len(text))), s.file.Sync())
}

type inKubeconfig struct{ file, user string }

func (k inKubeconfig) path() string { return k.file }

// parse leaves relative paths as they are, to be written back.
func (k inKubeconfig) parse(text []byte) (*api.Config, map[string]string, error) {
	if decoded, err := textfile.Decode(text); err == nil {
		// The library's error can quote the text, credentials included.
		if config, err := clientcmd.Load(decoded); err == nil && config.AuthInfos[k.user] != nil {
			if provider := config.AuthInfos[k.user].AuthProvider; provider != nil && provider.Config != nil {
				return config, provider.Config, nil
			}
		}
	}
	return nil, nil, fmt.Errorf("%s no longer holds that login; run the task again", k.file)
}

func (k inKubeconfig) decode(text []byte) (tokens, error) {
	_, provider, err := k.parse(text)
	return tokensIn(provider), err
}

func (k inKubeconfig) encode(old []byte, latest tokens) ([]byte, error) {
	config, provider, err := k.parse(old)
	if err != nil {
		return nil, err
	}
	provider["id-token"], provider["refresh-token"] = latest.ID, latest.Refresh
	return clientcmd.Write(*config)
}
