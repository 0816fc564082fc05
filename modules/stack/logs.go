package stack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
)

var (
	archiveSuffix = regexp.MustCompile(`\.tar(\.zst)?(\.part000)?$`)
	unfitForName  = regexp.MustCompile(`[^\pL\pN_.-]`)
)

// saveLogs writes the result of each item that ran. A log is not part of the stack, so saving it is no change.
func (s *stack) saveLogs(ctx context.Context) error {
	var problems []error
	for _, it := range s.items {
		if s.task.CheckMode || it.status == statusSkipped ||
			it.status == statusBlocked || it.keys.LogDest+s.params.ResultDir == "" {
			continue
		}
		if err := s.saveLog(context.WithoutCancel(ctx), it); err != nil {
			problems = append(problems,
				fmt.Errorf("the result of %s cannot be saved: %w; correct log_dest or result_dir", s.label(it), err))
		}
	}
	return errors.Join(problems...)
}

func (s *stack) saveLog(ctx context.Context, it *item) error {
	stem := unfitForName.ReplaceAllString(archiveSuffix.ReplaceAllString(it.fileName(), ""), "_")
	name := fmt.Sprintf("%s%d-%s.json", s.params.ResultPrefix, it.position, stem)
	path := filepath.Join(s.params.ResultDir, name)
	if it.keys.LogDest != "" {
		path = s.task.Env.Abs(s.task.Env.Expand(it.keys.LogDest))
	}
	if s.params.ResultDir != "" {
		if err := os.MkdirAll(s.params.ResultDir, 0o755); err != nil {
			return err
		}
	}
	answer := it.latest.answer
	log := map[string]any{
		"changed": answer.Changed, "failed": answer.Failed, "msg": s.task.Secrets.MaskMessage(answer.Msg),
		"warnings": s.task.Encode(answer.Warnings), "zarf": s.ownKeys(it),
	}
	if s.task.WantDiff && len(answer.Diffs) > 0 {
		log["diff"] = s.task.Encode(answer.Diffs)
	}
	content, err := json.MarshalIndent(log, "", "    ")
	if err != nil {
		return err
	}
	return atomicfile.Write(ctx, path, append(content, '\n'))
}
