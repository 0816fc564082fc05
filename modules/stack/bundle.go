package stack

import (
	"context"
	"errors"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

func bundleItems(context.Context, *module.Task, *parameters) ([]*item, error) {
	return nil, errors.New("bundle: this build cannot read UDS bundles")
}
