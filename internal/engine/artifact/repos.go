package artifact

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/archive"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Repos compares the branches and tags of a component's repositories with the git server.
// A branch that is ahead of the package's, and any ref that the package lacks, is no finding.
func (c *Checker) Repos(ctx context.Context, p *source.Package, component v1alpha1.ZarfComponent) ([]Finding, error) {
	repos, err := p.Repos(ctx, component)
	if err != nil || len(repos) == 0 {
		return nil, err
	}
	server, err := c.connectGit(ctx)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	unpacked := sync.OnceValues(func() (string, error) { return unpackRepos(ctx, c.task, p, component.Name) })
	findings := make([][]Finding, len(repos))
	for i, repo := range repos {
		group.Go(func() (err error) {
			findings[i], err = (&comparison{task: c.task, server: server, repo: repo, unpacked: unpacked}).run(ctx)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(findings...), nil
}

func unpackRepos(ctx context.Context, task *module.Task, p *source.Package, component string) (string, error) {
	unpacked, err := p.Layout(ctx, []v1alpha1.ZarfComponent{{Name: component}})
	if err != nil {
		return "", err
	}
	folder, err := task.TempDir("repos")
	if err != nil {
		return "", err
	}
	err = archive.Decompress(ctx, filepath.Join(unpacked.DirPath(), layout.ComponentsDir, component+".tar"),
		folder, archive.DecompressOpts{})
	return filepath.Join(folder, component, string(layout.RepoComponentDir)), err
}

// comparison holds one repository of a package against the server's copy.
type comparison struct {
	task   *module.Task
	server *gitServer
	repo   source.Repo
	// unpacked gives the folder of the component's repositories, which costs a read of the package.
	unpacked func() (string, error)

	session transport.UploadPackSession
	offered *packp.AdvRefs
}

func (c *comparison) run(ctx context.Context) (findings []Finding, err error) {
	if c.session, err = c.server.session(c.repo.URL, c.server.login); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.session.Close()) }()
	c.offered, err = c.session.AdvertisedReferencesContext(ctx)
	switch {
	case errors.Is(err, transport.ErrRepositoryNotFound):
		c.offered = packp.NewAdvRefs()
	case errors.Is(err, transport.ErrEmptyRemoteRepository):
		c.offered = packp.NewAdvRefs()
		findings = append(findings, Finding{
			Kind: KindRepo, Name: c.repo.URL, StopsPush: true,
			Detail: fmt.Sprintf("the git server has an empty repository for %s, and zarf cannot push to one. "+
				"Delete it there, or push one of the package's branches to it.", c.repo.URL),
		})
	case err != nil:
		return nil, c.server.explain(err)
	}
	for _, ref := range slices.Sorted(maps.Keys(c.repo.Refs)) {
		finding := Finding{Kind: KindRepo, Name: c.repo.URL, Ref: ref, Want: c.repo.Refs[ref]}
		if have, present := c.offered.References[ref]; present {
			finding.Have = have.String()
		}
		if finding.Detail, finding.Repairable, err = c.judge(ctx, finding); err != nil {
			return nil, err
		}
		// zarf fetches before it pushes, and that gives a moved tag the server's value.
		isMovedTag := finding.Have != "" && plumbing.ReferenceName(ref).IsTag()
		finding.StopsPush = !finding.Repairable && !isMovedTag
		if finding.Detail != "" {
			findings = append(findings, finding)
		}
	}
	if c.server.reader == nil || slices.ContainsFunc(findings, func(f Finding) bool { return f.Repairable }) {
		return findings, nil
	}
	closed, err := c.askAsReader(ctx)
	return append(findings, closed...), err
}

// askAsReader finds a push that was cut short before zarf could let the pull user in.
func (c *comparison) askAsReader(ctx context.Context) (_ []Finding, err error) {
	session, err := c.server.session(c.repo.URL, c.server.reader)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	finding, user := Finding{
		Kind: KindRepo, Name: c.repo.URL, Ref: "readable by", Want: c.server.reader.Username,
	}, c.server.reader.Username
	switch _, err := session.AdvertisedReferencesContext(ctx); {
	case errors.Is(err, transport.ErrRepositoryNotFound):
		finding.Detail = fmt.Sprintf("%s is on the git server, but %s may not read it", c.repo.URL, user)
		finding.Repairable = true
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed):
		finding.Detail = fmt.Sprintf("the git server refuses the stored password of %s; "+
			"run zarf_update_creds with service: git", user)
	case err == nil, errors.Is(err, transport.ErrEmptyRemoteRepository):
		return nil, nil
	default:
		return nil, c.server.explain(err)
	}
	return []Finding{finding}, nil
}

// judge returns no detail for a ref that is in order. zarf never forces a push, and never moves a tag.
func (c *comparison) judge(ctx context.Context, ref Finding) (detail string, repairable bool, err error) {
	subject := fmt.Sprintf("%s of %s", ref.Ref, ref.Name)
	switch {
	case ref.Have == ref.Want:
		return "", false, nil
	case ref.Have == "":
		if other := c.inTheWayOf(ref.Ref); other != "" {
			return fmt.Sprintf("%s cannot be on the git server beside its %s, as one name is a folder of the other. "+
				"Rename or delete that one there.", subject, other), false, nil
		}
		return subject + " is missing from the git server", true, nil
	case plumbing.ReferenceName(ref.Ref).IsTag():
		return fmt.Sprintf("%s is %.12s on the git server and %.12s in the package%s. %s",
			subject, ref.Have, ref.Want, movedTag.Says, movedTag.Cure), false, nil
	}
	want, have := plumbing.NewHash(ref.Want), plumbing.NewHash(ref.Have)
	if ahead, err := c.serverIsAhead(ctx, want, have); err != nil || ahead {
		return "", false, err
	}
	if behind, err := c.serverIsBehind(want, have); err != nil || behind {
		return fmt.Sprintf("%s is behind on the git server: %.12s, and the package has %.12s",
			subject, ref.Have, ref.Want), true, err
	}
	return fmt.Sprintf("%s has diverged: %.12s on the git server does not contain the package's %.12s%s. %s",
		subject, ref.Have, ref.Want, diverged.Says, diverged.Cure), false, nil
}

// inTheWayOf names a ref of the server's that keeps git from creating another, as a/b does a.
func (c *comparison) inTheWayOf(ref string) string {
	for _, other := range slices.Sorted(maps.Keys(c.offered.References)) {
		if strings.HasPrefix(other, ref+"/") || strings.HasPrefix(ref, other+"/") {
			return other
		}
	}
	return ""
}

// PushRefusal says why zarf's push of a component's repositories would fail, or is nil. It pushes every ref or none.
func PushRefusal(findings []Finding) error {
	var obstacles []string
	for _, finding := range findings {
		if finding.StopsPush && !slices.Contains(obstacles, finding.Detail) {
			obstacles = append(obstacles, finding.Detail)
		}
	}
	if len(obstacles) == 0 {
		return nil
	}
	return fmt.Errorf("zarf pushes all of a component's git refs together, and would fail: %s",
		strings.Join(GroupWarnings(obstacles), " "))
}
