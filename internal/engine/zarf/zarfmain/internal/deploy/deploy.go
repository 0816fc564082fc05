// Package deploy runs zarf's deploy, init and remove commands with a body of ours, which calls the library.
// The flags, their checks and the root command's set-up stay zarf's. A test holds the body to zarf's own.
package deploy

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"github.com/zarf-dev/zarf/src/cmd"
	"github.com/zarf-dev/zarf/src/pkg/logger"
	"github.com/zarf-dev/zarf/src/pkg/packager"
	"github.com/zarf-dev/zarf/src/pkg/packager/filters"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
)

// Execute is zarf's own Execute, for a child that has a request.
func Execute(ctx context.Context, request *deployoptions.Request) error {
	root := cmd.NewZarfCommand()
	err := useLibrary(root, request)
	if err == nil {
		err = root.ExecuteContext(ctx)
	}
	if err != nil {
		logger.Default().Error(err.Error())
	}
	return err
}

func useLibrary(root *cobra.Command, request *deployoptions.Request) error {
	deploy, _, deployErr := root.Find([]string{"package", "deploy"})
	initialise, _, initErr := root.Find([]string{"init"})
	removal, _, removeErr := root.Find([]string{"package", "remove"})
	if err := errors.Join(deployErr, initErr, removeErr); err != nil {
		return err
	}
	removal.RunE = func(command *cobra.Command, _ []string) error { return remove(command.Context(), request.Removal) }
	deploy.RunE = func(command *cobra.Command, args []string) error { return run(command, args, request, nil) }
	initialise.RunE = initBody(initialise.RunE, request)
	return nil
}

func run(command *cobra.Command, args []string, request *deployoptions.Request, more func(
	*flags, *packager.DeployOptions,
)) (err error) {
	ctx, given := command.Context(), &flags{set: command.Flags()}
	options, err := deployOptions(ctx, given, request)
	if more != nil {
		more(given, &options)
	}
	if err := errors.Join(err, given.err); err != nil {
		return err
	}
	pkg, err := load(ctx, args[0], request)
	if err != nil {
		return fmt.Errorf("unable to load package: %w", err)
	}
	defer func() { err = errors.Join(err, pkg.Cleanup()) }()
	if command.Name() == "init" && !pkg.AsV1alpha1().IsInitConfig() {
		return errors.New("the package is not an init package; deploy it with zarf_package_deploy")
	}
	if options.NamespaceOverride != "" {
		if err := pkg.PackageDefinition.OverrideNamespace(options.NamespaceOverride); err != nil {
			return err
		}
	}
	if altered := useStandIn(pkg, request, options); altered != nil {
		defer altered.restore(ctx)
		ctx = altered.watch(ctx)
	}
	result, err := packager.Deploy(ctx, pkg, options)
	if err != nil {
		return fmt.Errorf("failed to deploy package: %w", err)
	}
	return request.Answer(deployoptions.Reply{
		Variables: result.VariableConfig.GetSetVariableMap(), Values: result.Values,
	})
}

// exactly selects components by their names alone.
type exactly []string

// Apply implements filters.ComponentFilterStrategy.
func (names exactly) Apply(pkg filters.PackageView) (places []int, _ error) {
	for place, component := range pkg.Components {
		if slices.Contains(names, component.Name) {
			places = append(places, place)
		}
	}
	return places, nil
}

// load holds each file to the package's checksums, and the package to the one whose signature the module has verified.
func load(ctx context.Context, folder string, request *deployoptions.Request) (*layout.PackageLayout, error) {
	pkg, err := layout.LoadFromDir(ctx, folder, layout.PackageLayoutOptions{
		VerificationStrategy: layout.VerifyNever, IsPartial: true,
		Filter: filters.Combine(filters.ByLocalOS(runtime.GOOS), exactly(request.Components)),
	})
	if err != nil {
		return nil, err
	}
	definition, err := os.ReadFile(filepath.Join(pkg.DirPath(), layout.ZarfYAML))
	if err == nil && fmt.Sprintf("%x", sha256.Sum256(definition)) != request.Identity {
		err = errors.New("it changed while the task was running; run the task again once nothing is writing to it")
	}
	if request.Alterations != nil {
		request.Alterations.Apply(&pkg.PackageDefinition)
	}
	pkg.SetRegistryDigest(request.Digest)
	return pkg, err
}
