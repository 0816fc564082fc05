package artifact

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// serverIsAhead downloads only the commits that the server's branch has beyond the package's,
// and looks among them for a child of the package's commit.
func (c *comparison) serverIsAhead(ctx context.Context, ours, theirs plumbing.Hash) (ahead bool, err error) {
	request := packp.NewUploadPackRequest()
	request.Wants, request.Haves = []plumbing.Hash{theirs}, []plumbing.Hash{ours}
	if c.offered.Capabilities.Supports(capability.Filter) {
		request.Filter = packp.FilterTreeDepth(0)
		if err := request.Capabilities.Set(capability.Filter); err != nil {
			return false, err
		}
	}
	response, err := c.session.UploadPack(ctx, request)
	if err != nil {
		return false, c.server.explain(err)
	}
	defer func() { err = errors.Join(err, response.Close()) }()
	if !slices.Contains(response.ACKs, ours) {
		// The server has never seen our commit, and is about to send its whole history.
		return false, nil
	}
	folder, err := c.task.TempDir("commits")
	if err != nil {
		return false, err
	}
	commits := openObjects(folder)
	defer func() { err = errors.Join(err, commits.Close()) }()
	if err := packfile.UpdateObjectStorage(commits, response); err != nil &&
		!errors.Is(err, packfile.ErrEmptyPackfile) {
		return false, c.server.explain(err)
	}
	return descends(commits, theirs, ours)
}

func (c *comparison) serverIsBehind(ours, theirs plumbing.Hash) (bool, error) {
	folder, err := c.unpacked()
	if err != nil {
		return false, err
	}
	commits := openObjects(filepath.Join(folder, c.repo.Folder, ".git"))
	behind, err := descends(commits, ours, theirs)
	return behind, errors.Join(err, commits.Close())
}

func openObjects(gitFolder string) *filesystem.Storage {
	return filesystem.NewStorage(osfs.New(gitFolder), cache.NewObjectLRU(16*cache.MiByte))
}

// descends reports whether the commits at hand lead from tip to ancestor, which need not be among them.
func descends(commits *filesystem.Storage, tip, ancestor plumbing.Hash) (bool, error) {
	seen := map[plumbing.Hash]bool{}
	for queue := []plumbing.Hash{tip}; len(queue) > 0; queue = queue[1:] {
		hash := queue[0]
		if hash == ancestor {
			return true, nil
		}
		if seen[hash] {
			continue
		}
		seen[hash] = true
		commit, err := object.GetCommit(commits, hash)
		if errors.Is(err, plumbing.ErrObjectNotFound) {
			continue
		} else if err != nil {
			return false, fmt.Errorf("reading commit %s: %w", hash, err)
		}
		queue = append(queue, commit.ParentHashes...)
	}
	return false, nil
}
