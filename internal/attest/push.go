package attest

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
)

// A Push is what the arguments of "git push" say about where it went.
type Push struct {
	remote    string
	refspecs  []string
	all, tags bool
	// sendsNothing is set for a dry run, a deletion and a call for help.
	sendsNothing bool
}

// ParsePush reads arguments that git has accepted, abbreviations included.
func ParsePush(args []string) Push {
	var p Push
	var words []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--" || arg == "--end-of-options":
			words, i = append(words, args[i+1:]...), len(args)
		case strings.HasPrefix(arg, "--"):
			name, value, attached := strings.Cut(arg[2:], "=")
			if !attached && i+1 < len(args) && abbreviates(name, "repo", "receive-pack", "exec", "push-option", "recurse-submodules") {
				i, value = i+1, args[i+1]
			}
			p.setOption(name, value)
		case strings.HasPrefix(arg, "-"):
			letters, value, hasOption := strings.Cut(arg[1:], "o")
			p.sendsNothing = p.sendsNothing || strings.ContainsAny(letters, "ndh")
			if hasOption && value == "" {
				i++
			}
		default:
			words = append(words, arg)
		}
	}
	if len(words) > 0 {
		p.remote, p.refspecs = words[0], words[1:]
	}
	return p
}

func (p *Push) setOption(name, value string) {
	switch {
	case abbreviates(name, "dry-run", "delete", "help"):
		p.sendsNothing = true
	case abbreviates(name, "all", "branches", "mirror"):
		p.all = true
	case abbreviates(name, "tags"):
		p.tags = true
	case abbreviates(name, "repo"):
		p.remote = value
	}
}

func abbreviates(name string, options ...string) bool {
	return name != "" && slices.ContainsFunc(options, func(option string) bool { return strings.HasPrefix(option, name) })
}

// Branches returns the branches that the push sent, each with its remote.
func (p Push) Branches(ctx context.Context, g *gate.Gate) ([]Branch, error) {
	if p.sendsNothing {
		return nil, nil
	}
	current, err := CurrentBranch(ctx, g)
	if err != nil {
		return nil, err
	}
	current.Remote = cmp.Or(p.remote, current.Remote, "origin")
	if len(p.refspecs) == 0 && !p.all && !p.tags {
		return []Branch{current}, nil
	}
	local, err := listRefs(ctx, g.Repo, "refs/heads/")
	if err != nil {
		return nil, err
	}
	var branches []Branch
	for ref, head := range local {
		matches := func(refspec string) bool {
			source, _, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
			matched, _ := path.Match(source, ref)
			return matched && strings.Contains(source, "*")
		}
		if p.all || slices.ContainsFunc(p.refspecs, matches) {
			branches = append(branches, Branch{Source: ref, Destination: ref, Head: head, Remote: current.Remote})
		}
	}
	for _, refspec := range p.refspecs {
		source, destination, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		b := Branch{Remote: current.Remote, Source: current.Source}
		if source != "HEAD" && source != "@" {
			b.Source = branchRef(source)
		}
		if b.Head, err = g.Repo.Commit(ctx, cmp.Or(local[b.Source], source)); err != nil {
			return nil, err
		}
		if destination != "" {
			b.Destination = branchRef(destination)
		} else if local[b.Source] != "" {
			b.Destination = b.Source
		}
		if b.Head != "" && strings.HasPrefix(b.Destination, "refs/heads/") {
			branches = append(branches, b)
		}
	}
	return branches, nil
}

func branchRef(name string) string {
	if strings.HasPrefix(name, "refs/") {
		return name
	}
	return "refs/heads/" + name
}
