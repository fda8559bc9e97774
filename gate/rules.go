package gate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/receipts"
)

const (
	maxRuleFile = 1 << 20
	maxContext  = 16_000
)

// Rules are the three files that a team shares: policy, ignore rules and
// project context.
type Rules struct {
	Policy Policy
	// PolicyFile is the name of the file that set the policy, or "".
	PolicyFile string
	// Context describes the project to an examiner.
	Context string

	ignored, excluded patterns
	// overruled is the hash of the policy in the files, if another is in force.
	overruled string
}

// LoadRules reads the rules from the root of a working tree.
func LoadRules(root string) (*Rules, error) {
	return readRules(func(name string) ([]byte, error) {
		if root == "" {
			return nil, fs.ErrNotExist
		}
		path := filepath.Join(root, name)
		info, err := os.Lstat(path)
		if err != nil {
			return nil, err
		}
		if err := checkRuleFile(name, info.Mode().IsRegular(), info.Size()); err != nil {
			return nil, err
		}
		return os.ReadFile(path)
	})
}

// RulesAt reads the rules as they are in a commit, given by id.
func RulesAt(ctx context.Context, repo *gitx.Repo, commit string) (*Rules, error) {
	return readRules(committedFiles(ctx, repo, commit))
}

// A fileReader returns a file at the root, or [fs.ErrNotExist].
type fileReader func(name string) ([]byte, error)

func committedFiles(ctx context.Context, repo *gitx.Repo, commit string) fileReader {
	return func(name string) ([]byte, error) {
		file, size, err := repo.RootFile(ctx, commit, name)
		switch {
		case err != nil:
			return nil, err
		case !file.Exists():
			return nil, fs.ErrNotExist
		}
		if err := checkRuleFile(name, file.IsRegular(), size); err != nil {
			return nil, err
		}
		return repo.Read(ctx, file.Blob)
	}
}

func checkRuleFile(name string, regular bool, size int64) error {
	switch {
	case !regular:
		return hint.New(name+" is a symlink or a folder", "put a regular file in its place")
	case size > maxRuleFile && name == ContextFile:
		return contextTooLong(int(size))
	case size > maxRuleFile:
		return hint.Errorf("shorten it", "%s has %d bytes, over the limit of 1 MiB", name, size)
	}
	return nil
}

func contextTooLong(size int) error {
	return hint.Errorf("shorten it to what an examiner needs to know", "%s has %d bytes, over the limit of 16,000", ContextFile, size)
}

func readRules(read fileReader) (*Rules, error) {
	policy, name, err := readPolicy(read)
	if err != nil {
		return nil, err
	}
	ignore, err := readText(read, IgnoreFile)
	if err != nil {
		return nil, err
	}
	about, err := readText(read, ContextFile)
	if err != nil {
		return nil, err
	}
	if about = withoutHTMLComments(norm.NFC.String(strings.ReplaceAll(about, "\u00a0", " "))); len(about) > maxContext {
		return nil, contextTooLong(len(about))
	}
	return &Rules{
		Policy: policy, PolicyFile: name, Context: about,
		ignored: compilePatterns(parseIgnoreFile(ignore)), excluded: compilePatterns(policy.Exclude),
	}, nil
}

func readPolicy(read fileReader) (Policy, string, error) {
	for _, name := range []string{PolicyFile, fallbackPolicyFile} {
		content, err := read(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return Policy{}, name, err
		}
		policy, err := ParsePolicy(name, content)
		return policy, name, err
	}
	return DefaultPolicy(), "", nil
}

func readText(read fileReader, name string) (string, error) {
	content, err := read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return decodeText(name, content)
}

// withoutHTMLComments drops comments, an unclosed one too, and the blanks at the
// ends of lines.
func withoutHTMLComments(text string) string {
	var kept, out strings.Builder
	for text != "" {
		before, comment, _ := strings.Cut(text, "<!--")
		kept.WriteString(before)
		_, text, _ = strings.Cut(comment, "-->")
	}
	for line := range strings.Lines(kept.String()) {
		fmt.Fprintln(&out, strings.TrimRightFunc(line, isBlank))
	}
	return strings.TrimSpace(out.String())
}

// under returns the rules with another policy in force. What they ignore stays
// ignored, and a change to their own policy still makes a snapshot stale.
func (r *Rules) under(policy Policy) *Rules {
	other := *r
	other.Policy, other.overruled = policy, r.Policy.hash()
	return &other
}

func (r *Rules) inputs() receipts.Inputs {
	policy := r.Policy.hash()
	if r.overruled != "" {
		policy = digest("policies", policy, r.overruled)
	}
	return receipts.Inputs{
		Policy:  policy,
		Ignore:  digest("ignore", r.ignored.lines...),
		Context: digest("context", r.Context),
	}
}
