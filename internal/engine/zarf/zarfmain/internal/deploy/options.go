package deploy

import (
	"context"
	"errors"

	"github.com/spf13/pflag"
	"github.com/zarf-dev/zarf/src/pkg/packager"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"github.com/zarf-dev/zarf/src/types"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
)

// flags reads parsed flags, and gathers the errors.
type flags struct {
	set *pflag.FlagSet
	err error
}

func read[T any](f *flags, get func(string) (T, error), name string) T {
	found, err := get(name)
	f.err = errors.Join(f.err, err)
	return found
}

func (f *flags) text(name string) string { return read(f, f.set.GetString, name) }
func (f *flags) number(name string) int  { return read(f, f.set.GetInt, name) }
func (f *flags) isSet(name string) bool  { return read(f, f.set.GetBool, name) }

// deployOptions reads the flags that deploy and init share, and those that only deploy has.
func deployOptions(ctx context.Context, given *flags, request *deployoptions.Request) (packager.DeployOptions, error) {
	options := packager.DeployOptions{
		SetVariables:               request.Variables,
		TakeOwnership:              given.isSet("take-ownership"),
		ForceConflicts:             given.isSet("force-conflicts"),
		SkipValuesSchemaValidation: given.isSet("skip-values-schema-validation"),
		Timeout:                    read(given, given.set.GetDuration, "timeout"),
		Retries:                    given.number("retries"),
		OCIConcurrency:             given.number("oci-concurrency"),
		RemoteOptions: types.RemoteOptions{
			PlainHTTP: given.isSet("plain-http"), InsecureSkipTLSVerify: given.isSet("insecure-skip-tls-verify"),
		},
	}
	if given.set.Lookup("namespace") != nil {
		options.NamespaceOverride = given.text("namespace")
		options.Connected = given.isSet("connected")
	}
	var valuesErr, overridesErr error
	options.Values, valuesErr = value.ParseFiles(ctx,
		read(given, given.set.GetStringSlice, "values"), value.ParseFilesOptions{})
	options.ValuesOverridesMap, overridesErr = readOverrides(ctx, request.ChartOverrides)
	return options, errors.Join(valuesErr, overridesErr)
}

func readOverrides(ctx context.Context, path string) (packager.ValuesOverrides, error) {
	if path == "" {
		return nil, nil
	}
	return deployoptions.ReadOverrides(ctx, path)
}
