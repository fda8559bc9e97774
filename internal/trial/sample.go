package trial

import (
	"context"
	"embed"
	"os"
	"path/filepath"
)

//go:embed sample
var sample embed.FS

// Sample fills the trial with a small project of its own.
func (t *Trial) Sample(ctx context.Context) error {
	t.Commit.Subject = "Ship free for members, and charge more for heavy orders"
	if err := t.create(ctx, "sha1"); err != nil {
		return err
	}
	if err := t.commitSample(ctx, "before", "Work out the cost of shipping"); err != nil {
		return err
	}
	if err := script(ctx, t.Work, []string{"push", "-q", "origin", "main"}); err != nil {
		return err
	}
	return t.commitSample(ctx, "after", t.Commit.Subject)
}

func (t *Trial) commitSample(ctx context.Context, version, message string) error {
	const name = "shipping.py"
	content, err := sample.ReadFile("sample/" + version + "/" + name)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(t.Work, name), content, 0o600); err != nil {
		return err
	}
	return script(ctx, t.Work, []string{"add", "-f", name}, []string{"commit", "-q", "-m", message})
}
