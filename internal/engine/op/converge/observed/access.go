package observed

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Access is the way to one deployment's package, cluster and servers. Unlike an Observer, it can take no snapshot.
type Access struct {
	Task    *module.Task
	Package *source.Package
	Desired *desired.Desired
	// Client is the connection of the latest snapshot, which is nil if that had no cluster.
	Client *kube.Client
}

// Store is where the latest snapshot's receipts are kept.
func (o *Access) Store() store.Store {
	return store.Store{Env: o.Task.Env, Client: o.Client, Subject: o.Desired.Subject}
}

// Connect sets Client, unless it is set. It sends no request.
func (o *Access) Connect() error {
	if o.Client != nil {
		return nil
	}
	config, err := o.Task.RESTConfig()
	if err == nil {
		o.Client, err = kube.New(config)
	}
	return err
}
