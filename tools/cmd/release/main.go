// Command release sets versions, releases one module, and keeps the modules' dependencies in step.
// Run it from the root of the repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/changelog"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/dependencies"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/release"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

var errUsage = errors.New(`usage:
  release prepare VERSION DATE [MODULE...]           set the versions, and fold the fragments into the changelog
  release changelog                                  write the readable changelog from changelog.yaml
  release build MODULE [PLATFORM...]                 test a module, and write its release to dist/release/MODULE
  release reproduce [--cached] MODULE [PLATFORM...]  build it in two folders, and compare; --cached only links again
  release changed                                    say which modules have changed since their tags
  release check                                      check versions, changelog, go.mod files and Dependabot's settings
  release check-alone                                compile each module and its tests with GOWORK=off
  release tidy                                       tidy every go.mod, keeping the workspace's versions
  release pin-zarf VERSION                           move every module to a release of zarf
MODULE is a folder's name under modules/, or its tag; the default platforms are linux-amd64 and linux-arm64`)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	report, err := run(ctx, ".", os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(report)
}

func run(ctx context.Context, root string, args []string) (string, error) {
	if len(args) == 0 {
		return "", errUsage
	}
	repo, err := repository.Open(root)
	if err != nil {
		return "", err
	}
	switch verb, rest := args[0], args[1:]; {
	case verb == "prepare" && len(rest) > 1:
		err := release.Prepare(ctx, repo, rest[0], rest[1], rest[2:])
		return "Now run make renew-released generate test-full, and commit.\n", err
	case verb == "build" && len(rest) > 0:
		return build(ctx, repo, rest[0], rest[1:])
	case verb == "reproduce" && len(rest) > 1 && rest[0] == "--cached":
		return reproduce(ctx, repo, rest[1], rest[2:], true)
	case verb == "reproduce" && len(rest) > 0:
		return reproduce(ctx, repo, rest[0], rest[1:], false)
	case verb == "pin-zarf" && len(rest) == 1:
		return pin(ctx, repo, rest[0])
	case len(rest) > 0:
		return "", errUsage
	case verb == "changed":
		return changed(ctx, repo)
	case verb == "changelog":
		return "", writeChangelog(repo)
	case verb == "check":
		return "", errors.Join(release.Check(repo), dependencies.Check(repo))
	case verb == "check-alone":
		return "", dependencies.CheckAlone(ctx, repo)
	case verb == "tidy":
		return "", dependencies.Tidy(ctx, repo)
	default:
		return "", errUsage
	}
}

func writeChangelog(repo *repository.Repository) error {
	log, err := changelog.Read(repo.Root)
	if err != nil {
		return err
	}
	return log.WriteReadable()
}

func build(ctx context.Context, repo *repository.Repository, name string, platforms []string) (string, error) {
	module, err := release.Find(repo, name)
	if err != nil {
		return "", err
	}
	folder, err := module.Build(ctx, platforms)
	return fmt.Sprintf("%s holds the release. Its tag is %s.\n", folder, module.Tag()), err
}

func reproduce(
	ctx context.Context, repo *repository.Repository, name string, platforms []string, cached bool,
) (string, error) {
	module, err := release.Find(repo, name)
	if err != nil {
		return "", err
	}
	sums, err := module.Reproduce(ctx, platforms, cached)
	return "Both builds gave:\n" + sums, err
}

func changed(ctx context.Context, repo *repository.Repository) (string, error) {
	modules, err := release.All(repo)
	if err != nil {
		return "", err
	}
	var report strings.Builder
	for _, module := range modules {
		status, err := module.Status(ctx)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&report, "%-12s %s\n", module.Name, status)
	}
	return report.String(), nil
}

func pin(ctx context.Context, repo *repository.Repository, version string) (string, error) {
	kept, err := dependencies.Pin(ctx, repo, version)
	report := "Every module is on zarf " + version + ". Now run make generate lint test.\n"
	for _, line := range kept {
		report += "Kept a replace line that is not zarf's; see whether it is still needed: " + line + "\n"
	}
	return report, err
}
