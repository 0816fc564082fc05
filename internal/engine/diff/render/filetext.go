package render

import (
	"context"
	"os"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// FileText is a file that a deploy puts on the host, with its content.
type FileText struct {
	drift.File
	Size int64
	// Text is empty for a file that is larger than was asked for.
	Text string
	// Blind is Text with stand-ins for the secrets, so what differs between the two depends on one.
	// It is empty if the file cannot be rendered so.
	Blind string
	// Incomplete is as in a Release.
	Incomplete []string
}

// FileTexts is Files with the content of those that are no larger than the limit.
func (r *Renderer) FileTexts(ctx context.Context, component string, limit int64) ([]FileText, error) {
	s, err := r.scopeOf(component)
	if err != nil {
		return nil, err
	}
	second := *r
	second.in.Secrets = &redact.Set{}
	blind, err := second.scopeOf(component)
	if err != nil {
		return nil, err
	}
	blind.replaceSecrets(standIns[0])
	files, err := r.files(ctx, s)
	if err != nil {
		return nil, err
	}
	texts := make([]FileText, len(files))
	for i, file := range files {
		texts[i].File = file.File
		if !file.Mode.IsRegular() {
			continue
		}
		texts[i].Size = file.size
		if file.size > limit {
			continue
		}
		text, isRendered, err := s.fileText(ctx, file.source, file.isTemplate)
		if err == nil && !isRendered {
			var content []byte
			content, err = os.ReadFile(file.source)
			text = string(content)
		}
		if err != nil && len(s.incomplete) == 0 {
			return nil, err
		}
		texts[i].Text, texts[i].Blind, texts[i].Incomplete = text, text, s.incomplete
		if isRendered {
			texts[i].Blind, _, _ = blind.fileText(ctx, file.source, file.isTemplate)
		}
	}
	return texts, nil
}
