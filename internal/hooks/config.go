package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/marked"
)

// programKey holds the program's path for scripts in the working tree, which
// may be shared and so cannot hold it themselves.
const programKey = "sphinx.hookProgram"

// modelProgramKey is where the model examiner looks when PATH fails it.
const modelProgramKey = "sphinx.modelProgram"

// configMark starts the command of a config hook, and gives its format.
const configMark = ": 'git-sphinx hook (format "

func configName(event string) string { return "sphinx-" + event }

func configSection(event string) string { return "hook." + configName(event) }

// configCommand returns a line of shell, to which git appends "$@".
func configCommand(event, program string) string {
	return configMark + "1)'; sphinx=" + programWord(program) + "; " +
		findProgram(event, "git config --remove-section "+configSection(event)) + "; " + call(event, Config)
}

func (e *editor) putConfig(ctx context.Context, event string) error {
	if _, err := e.storedCommand(ctx, event); err != nil {
		return err
	}
	// An event with no command is fatal to git, so the command goes in first.
	if err := e.set(ctx, configSection(event)+".command", configCommand(event, e.Program)); err != nil {
		return err
	}
	if event == PrePush && !e.Files && e.Changed {
		e.note("Git older than 2.54 does not read config hooks. If your editor brings one, run 'git sphinx install --files'.")
	}
	return e.set(ctx, configSection(event)+".event", event)
}

func (e *editor) removeConfig(ctx context.Context, event string) error {
	command, err := e.storedCommand(ctx, event)
	if err != nil || command == "" {
		return err
	}
	e.Changed = true
	_, err = e.git(ctx, "config", "--local", "--remove-section", configSection(event))
	return err
}

// storedCommand returns our config hook's command, unless its format is newer.
func (l *layout) storedCommand(ctx context.Context, event string) (string, error) {
	command := l.get(ctx, configSection(event)+".command")
	if rest, ours := strings.CutPrefix(command, configMark); ours {
		if err := marked.CheckFormat(rest); err != nil {
			return "", hint.Wrap(fmt.Errorf("%s was left alone: %w", configSection(event), err), "upgrade git sphinx, or uninstall with the newer one")
		}
	}
	return command, nil
}

// get returns a key of the repository's own config file, or "".
func (l *layout) get(ctx context.Context, key string) string {
	value, _ := l.git(ctx, "config", "--local", "--get", key)
	return value
}

// set writes a key in the repository's own config file; "" removes it.
func (e *editor) set(ctx context.Context, key, value string) error {
	if e.get(ctx, key) == value {
		return nil
	}
	args := []string{"config", "--local", "--replace-all", key, value}
	if value == "" {
		args = []string{"config", "--local", "--unset-all", key}
	}
	e.Changed = true
	_, err := e.git(ctx, args...)
	return err
}

// configured lists the config hooks that this git would run for event. Git
// answers with an error if there are none, or if it is too old to have any.
func (l *layout) configured(ctx context.Context, event string) []string {
	out, err := l.git(ctx, "hook", "list", "-z", event)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(strings.Split(out, "\x00"), func(name string) bool {
		return name == "" || name == "hook from hookdir" || strings.Contains(name, "disabled\t")
	})
}

func (l *layout) liveConfig(ctx context.Context, event string) bool {
	return slices.Contains(l.configured(ctx, event), configName(event))
}
