// Command unruly holds modules that misbehave in each way that the runtime must contain.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/entry"
	_ "github.com/zarf-ansible/zarf-ansible/shared/entry/testdata/unruly/noisy"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type parameters struct {
	Do       string `param:"do" doc:"How to misbehave."`
	Password string `param:"password,secret" doc:"A secret."`
}

type result struct {
	module.Report
	Echo string `json:"echo" doc:"The secret."`
}

func init() {
	if os.Getenv("PANIC_AT_IMPORT") != "" {
		panic("at import")
	}
}

func main() {
	entry.Main(
		module.Define(module.Spec{Name: "unruly", Version: "1.2.3\n", Short: "Misbehave"}, run),
		module.Define(module.Spec{Name: "other", Version: "4.5.6", Programs: map[string]func() int{"zarf": asZarf}}, run),
	)
}

func asZarf() int {
	fmt.Println("I am zarf")
	return 3
}

func run(ctx context.Context, task *module.Task, p *parameters, r *result) error {
	if _, err := task.TempDir("scratch"); err != nil {
		return err
	}
	fmt.Println(`{"from": "print"}`)
	r.Echo, task.Msg = p.Password, "msg "+p.Password
	task.Warn("warning %s", p.Password)
	task.AddDiff(module.Diff{After: p.Password})
	switch p.Do {
	case "child":
		child := exec.CommandContext(ctx, "sh", "-c", `echo '{"from": "child"}'; for fd in 2 3 4 5 6; do (echo x >&$fd) 2>/dev/null; done; true`)
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		return child.Run()
	case "panic":
		panic("oops " + p.Password)
	case "goroutine":
		go func() { panic("oops " + p.Password) }()
		time.Sleep(time.Minute)
	case "exit":
		fmt.Fprintln(os.Stderr, "giving up on", p.Password)
		os.Exit(7)
	case "react":
		child := exec.CommandContext(ctx, "sleep", "600")
		if err := child.Start(); err != nil {
			return err
		}
		task.Progress.Step("%d", child.Process.Pid)
		_ = child.Wait()
		return os.Remove(task.Common.StatusFile)
	case "obey", "ignore":
		return linger(ctx, task, p.Do == "obey")
	}
	return nil
}

// linger leaves an orphan running, reports its process id as a step, and waits.
func linger(ctx context.Context, task *module.Task, obeys bool) error {
	pid, err := exec.CommandContext(ctx, "sh", "-c", "sleep 600 >/dev/null 2>&1 & printf $!").Output()
	if _, parseErr := strconv.Atoi(string(pid)); err != nil || parseErr != nil {
		return fmt.Errorf("no orphan: %q", pid)
	}
	task.Progress.Step("%s", pid)
	<-ctx.Done()
	if !obeys {
		time.Sleep(10 * time.Minute)
	}
	return ctx.Err()
}
