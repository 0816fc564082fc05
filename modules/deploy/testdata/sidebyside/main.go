// Command sidebyside holds a module that runs several deploys at once, in its one process.
package main

import (
	"context"
	"encoding/json"
	"os"
	"sync"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/ahead"
	"github.com/zarf-ansible/zarf-ansible/modules/deploy"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type request struct {
	Args       map[string]any    `param:"args"`
	Variables  map[string]string `param:"environment"`
	CancelFile string            `param:"cancel_file" doc:"The deploy is cancelled once this file exists."`
	AnswerFile string            `param:"answer_file"`
}

type parameters struct {
	Deploys []request `param:"deploys"`
}

func main() {
	ahead.Main(module.Define(module.Spec{Name: "sidebyside", ReadOnly: true}, run))
	entry.Run(zarfmain.Run)
}

func run(ctx context.Context, task *module.Task, p *parameters, _ *struct{}) error {
	var group sync.WaitGroup
	for _, r := range p.Deploys {
		group.Go(func() {
			if err := r.deploy(ctx, task); err != nil {
				task.Warn("%v", err)
			}
		})
	}
	group.Wait()
	return nil
}

func (r request) deploy(ctx context.Context, parent *module.Task) (err error) {
	call := module.Call{Env: parent.Env}
	for name, value := range r.Variables {
		call.Env = call.Env.With(name, value)
	}
	if call.Input, err = json.Marshal(r.Args); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			if _, err := os.Stat(r.CancelFile); err == nil {
				cancel()
			}
		}
	}()
	answer, err := json.Marshal(module.Execute(ctx, deploy.Modules(), call))
	if err != nil {
		return err
	}
	return os.WriteFile(r.AnswerFile, answer, 0o600)
}
