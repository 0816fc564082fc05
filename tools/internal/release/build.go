package release

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

const (
	sumsFile  = "SHA256SUMS"
	notesFile = "NOTES.md"
)

var (
	defaultPlatforms = []string{"linux-amd64", "linux-arm64"}
	// knownPlatforms are those that the playbook install_binaries looks for.
	knownPlatforms = slices.Concat(defaultPlatforms, []string{"darwin-amd64", "darwin-arm64"})
)

// Build tests the module as it is committed, and writes its release to dist/release/<name>, which it returns.
// An earlier release there stays until this one is whole.
func (m *Module) Build(ctx context.Context, platforms []string) (string, error) {
	platforms, err := m.preflight(ctx, platforms)
	if err != nil {
		return "", err
	}
	target := filepath.Join("dist", "release", m.Name)
	if err := os.MkdirAll(m.repo.Path(filepath.Dir(target)), 0o755); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(m.repo.Path("dist"), ".release-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	source, err := m.export(ctx, work)
	if err != nil {
		return "", err
	}
	if _, err := repository.Go(ctx, filepath.Join(source, m.dir),
		[]string{repository.Alone}, "test", "-vet=off", "./..."); err != nil {
		return "", fmt.Errorf("%s must pass its tests with %s: %w", m.dir, repository.Alone, err)
	}
	out := filepath.Join(work, "out")
	if _, err := m.assemble(ctx, source, out, platforms, nil); err != nil {
		return "", err
	}
	if err := os.RemoveAll(m.repo.Path(target)); err != nil {
		return "", err
	}
	return target, os.Rename(out, m.repo.Path(target))
}

// Reproduce builds the release in two folders, and returns its checksums if both agree.
// Unless cached is set, the second build compiles everything again, the standard library too.
func (m *Module) Reproduce(ctx context.Context, platforms []string, cached bool) (string, error) {
	platforms, err := m.preflight(ctx, platforms)
	if err != nil {
		return "", err
	}
	work, err := os.MkdirTemp("", "reproduce-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	var sums [2]string
	for i, folder := range []string{filepath.Join(work, "first"), filepath.Join(work, "the", "second one")} {
		var env []string
		if i > 0 && !cached {
			env = []string{"GOCACHE=" + filepath.Join(work, "cache")}
		}
		source, err := m.export(ctx, folder)
		if err != nil {
			return "", err
		}
		if sums[i], err = m.assemble(ctx, source, filepath.Join(folder, "out"), platforms, env); err != nil {
			return "", err
		}
	}
	if sums[0] != sums[1] {
		return "", fmt.Errorf("%s is not reproducible. The first build gave\n%sand the second\n%s",
			m.dir, sums[0], sums[1])
	}
	return sums[0], nil
}

// preflight refuses a release whose version would not name its source, and returns the platforms to build for.
func (m *Module) preflight(ctx context.Context, platforms []string) ([]string, error) {
	if len(platforms) == 0 {
		platforms = defaultPlatforms
	}
	for _, platform := range platforms {
		if !slices.Contains(knownPlatforms, platform) {
			return nil, fmt.Errorf("there is no platform %q; choose from: %s",
				platform, strings.Join(knownPlatforms, " "))
		}
	}
	if _, err := m.notes(); err != nil {
		return nil, err
	}
	if files, err := m.changedSince(ctx, "HEAD"); err != nil {
		return nil, err
	} else if len(files) > 0 {
		return nil, fmt.Errorf("a release is built from the last commit; commit or stash %s", strings.Join(files, ", "))
	}
	tagged, err := m.repo.Git(ctx, "tag", "--list", m.Tag())
	if err != nil || tagged == "" {
		return platforms, err
	}
	files, err := m.changedSince(ctx, "refs/tags/"+m.Tag())
	if len(files) > 0 {
		return nil, fmt.Errorf("%s is already released, without the changes to %s; raise it with make version",
			m.Tag(), strings.Join(files, ", "))
	}
	return platforms, err
}

// export unpacks the last commit below a folder, so that no stray file of the checkout can reach a program.
func (m *Module) export(ctx context.Context, folder string) (string, error) {
	source, archive := filepath.Join(folder, "source"), filepath.Join(folder, "source.tar")
	if err := os.MkdirAll(source, 0o755); err != nil {
		return "", err
	}
	if _, err := m.repo.Git(ctx, "-c", "core.autocrlf=false", "archive", "--output", archive, "HEAD"); err != nil {
		return "", err
	}
	_, err := repository.Run(ctx, source, nil, "tar", "-xf", archive)
	return source, err
}

// assemble writes every file of the release into out, and returns their checksums.
func (m *Module) assemble(ctx context.Context, source, out string, platforms, env []string) (string, error) {
	programs, noPrograms := m.programs()
	notes, noNotes := m.notes()
	if err := errors.Join(noPrograms, noNotes, os.Mkdir(out, 0o755)); err != nil {
		return "", err
	}
	var sums strings.Builder
	for _, program := range programs {
		for _, platform := range slices.Compact(slices.Sorted(slices.Values(platforms))) {
			binary := filepath.Join(out, filepath.Base(program)+"-"+platform)
			if err := compile(ctx, filepath.Join(source, program), binary, platform, env); err != nil {
				return "", err
			}
			lines, err := describe(binary, filepath.Base(program), m.Version)
			if err != nil {
				return "", err
			}
			sums.WriteString(lines)
		}
	}
	return sums.String(), errors.Join(
		os.WriteFile(filepath.Join(out, sumsFile), []byte(sums.String()), 0o644),
		os.WriteFile(filepath.Join(out, notesFile), []byte(notes), 0o644))
}

func compile(ctx context.Context, mainPackage, binary, platform string, env []string) error {
	system, architecture, _ := strings.Cut(platform, "-")
	// The oldest processors, whatever the builder's own settings say.
	settings := []string{repository.Alone, "GOOS=" + system, "GOARCH=" + architecture, "GOAMD64=v1", "GOARM64=v8.0"}
	const linking = "-ldflags=-s -w -funcalign=16" // As in the Makefile.
	_, err := repository.Go(ctx, mainPackage, append(settings, env...), "build", linking, "-o", binary, ".")
	return err
}

// describe writes a binary's checksum and SBOM beside it, and returns the lines of sha256sum for it and the SBOM.
func describe(binary, program, version string) (string, error) {
	file, err := os.Open(binary)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	sum := fmt.Sprintf("%x", hash.Sum(nil))
	document, err := sbom(binary, program, version, sum)
	if err != nil {
		return "", err
	}
	name := filepath.Base(binary)
	own := fmt.Sprintf("%s  %s\n", sum, name)
	return fmt.Sprintf("%s%x  %s.cdx.json\n", own, sha256.Sum256(document), name), errors.Join(
		os.WriteFile(binary+".sha256", []byte(own), 0o644),
		os.WriteFile(binary+".cdx.json", document, 0o644))
}
