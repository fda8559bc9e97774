package hooks

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/marked"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// Lefthook takes back its hook files whenever its configuration changes, so we
// go through it. We use a script, because it skips commands when it sees no
// changed files, and its local configuration, which is not shared.
const lefthookJob = "git-sphinx.sh"

func (l *layout) lefthookRuns(event string) bool {
	path := filepath.Join(l.theirs, event)
	return executable(path) && isLefthook(path)
}

// expectsLefthook is also true where `lefthook install` has yet to be run.
func (l *layout) expectsLefthook(event string) bool {
	return !l.relayed() && (l.lefthookRuns(event) || slices.ContainsFunc(l.lefthookConfigs(""), func(path string) bool {
		return strings.Contains("\n"+head(path), "\n"+event+":")
	}))
}

// lefthookConfigs lists the main ("") or local ("-local") configuration files.
func (l *layout) lefthookConfigs(kind string) []string {
	var found []string
	for _, name := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
		for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
			if path := filepath.Join(l.root, name+kind+extension); userfile.Exists(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

func (l *layout) lefthookLocal() string {
	return append(l.lefthookConfigs("-local"), filepath.Join(l.root, "lefthook-local.yml"))[0]
}

// lefthookScripts returns the folder of local scripts, relative to the root.
func (l *layout) lefthookScripts() string {
	config := struct {
		Dir string `yaml:"source_dir_local"`
	}{".lefthook-local"}
	for _, path := range append(l.lefthookConfigs(""), l.lefthookLocal()) {
		_ = yaml.Unmarshal([]byte(head(path)), &config) // TOML is left at the default
	}
	return filepath.Clean(config.Dir)
}

func (l *layout) lefthookScript(event string) string {
	return filepath.Join(l.root, l.lefthookScripts(), event, lefthookJob)
}

func (l *layout) liveLefthook(event string) bool {
	return l.lefthookRuns(event) && userfile.Exists(l.lefthookScript(event)) && hasJob(head(l.lefthookLocal()), event)
}

func (e *editor) putLefthook(event string) error {
	body := "sphinx=" + programWord(e.Program) + "\n" +
		findProgram(event, "delete the git-sphinx block in "+filepath.Base(e.lefthookLocal())) + "\n" + call(event, Lefthook) + " \"$@\"\n"
	configured, err := userfile.Edit(e.root, e.lefthookLocal(), func(text string) (string, error) {
		return addJob(text, event, filepath.Ext(e.lefthookLocal()))
	})
	if err != nil {
		return hint.Wrap(err, fmt.Sprintf("add this to lefthook's configuration yourself, with %s holding 'exec git sphinx hook %s \"$@\"':\n%s",
			".lefthook/"+event+"/"+lefthookJob, event, jobLines(event, 0, 0, nil)))
	}
	written, err := userfile.Edit(e.root, e.lefthookScript(event), func(text string) (string, error) {
		return marked.Put(text, marked.Hash(body))
	})
	if err != nil {
		return err
	}
	e.Changed = e.Changed || configured || written
	if configured && event == PrePush {
		e.note("Lefthook now runs your pre-push jobs one at a time, with no spinner, so that it does not draw over the quiz.")
		e.note("Lefthook reads %s in this worktree only. Run 'git sphinx install' in each other one.", e.shown(e.lefthookLocal()))
	}
	_, err = userfile.Edit(e.common, e.excludeFile(), func(text string) (string, error) {
		return marked.Put(text, marked.Hash("/lefthook-local.yml\n/"+filepath.ToSlash(e.lefthookScripts())+"/*/"+lefthookJob+"\n"))
	})
	return err
}

func (l *layout) excludeFile() string { return filepath.Join(l.common, "info", "exclude") }

func (e *editor) removeLefthook(event string) error {
	if !userfile.Exists(e.lefthookScript(event)) {
		return nil
	}
	// The blocks of all events share one file, so those that stay are put back.
	var staying []string
	for _, other := range allEvents() {
		if other != event && userfile.Exists(e.lefthookScript(other)) {
			staying = append(staying, other)
		}
	}
	_, err := userfile.Edit(e.root, e.lefthookLocal(), func(text string) (string, error) {
		text, err := marked.Remove(text)
		for _, other := range staying {
			if err == nil {
				text, err = addJob(text, other, ".yml")
			}
		}
		return text, err
	})
	if err == nil && len(staying) == 0 {
		err = e.removeBlocks(e.common, e.excludeFile())
	}
	if err != nil {
		return err
	}
	return e.removeBlocks(e.root, e.lefthookScript(event))
}

// hookSettings returns the lines that keep lefthook off the terminal during a push,
// less those that the person has set. It stops its spinner and shows a job's output
// at once only for an interactive job, which ours cannot be there.
func hookSettings(event string, hook *yaml.Node) []string {
	if event != PrePush {
		return nil
	}
	return slices.DeleteFunc([]string{"follow: true", "parallel: false"}, func(line string) bool {
		name, _, _ := strings.Cut(line, ":")
		key, _ := child(hook, name)
		return key != nil
	})
}

// jobLines returns our job, leaving out the first skip keys of the path to it.
// Hook is what the configuration has for the event, or nil.
func jobLines(event string, skip, indent int, hook *yaml.Node) string {
	// Without use_stdin the ref lines are lost. With interactive they are
	// replaced by the terminal, so that is only for an event that has none.
	input := "use_stdin: true"
	if event == PreCommit {
		input = "interactive: true"
	}
	levels := [][]string{{event + ":"}, append(hookSettings(event, hook), "scripts:"), {lefthookJob + ":"}, {"runner: sh", input}}
	var text string
	for depth, lines := range levels[skip:] {
		text += indented(lines, indent+2*depth)
	}
	return text
}

func indented(lines []string, indent int) (text string) {
	for _, line := range lines {
		text += strings.Repeat(" ", indent) + line + "\n"
	}
	return text
}

// addJob inserts our job as text, so that the file's comments and layout stay.
func addJob(text, event, extension string) (string, error) {
	if hasJob(text, event) {
		return text, nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || !strings.HasPrefix(extension, ".y") {
		return "", errors.New("it is not YAML that install can add to")
	}
	var hookKey, hook *yaml.Node
	if len(document.Content) > 0 {
		hookKey, hook = child(document.Content[0], event)
	}
	switch scriptsKey, scripts := child(hook, "scripts"); {
	case hookKey == nil:
		text = marked.Insert(text, len(text), marked.Hash(jobLines(event, 0, 0, nil)))
	case scriptsKey == nil:
		text = insertUnder(text, hookKey, jobLines(event, 1, indentUnder(hookKey, hook), hook))
	default: // the later place first, so that the earlier keeps its line number
		text = insertUnder(text, scriptsKey, jobLines(event, 2, indentUnder(scriptsKey, scripts), hook))
		text = insertUnder(text, hookKey, indented(hookSettings(event, hook), indentUnder(hookKey, hook)))
	}
	if !hasJob(text, event) {
		return "", errors.New("its layout is not one that install can add to")
	}
	return text, nil
}

func indentUnder(key, value *yaml.Node) int {
	if len(value.Content) > 0 {
		return value.Content[0].Column - 1
	}
	return key.Column + 1
}

func insertUnder(text string, key *yaml.Node, lines string) string {
	if lines == "" {
		return text
	}
	return marked.Insert(text, lineStart(text, key.Line+1), marked.Hash(lines))
}

func hasJob(text, event string) bool {
	return slices.Contains(jobNames(text, event), lefthookJob)
}

// jobNames lists what a YAML or JSON configuration runs for event.
func jobNames(text, event string) []string {
	var config map[string]any
	if yaml.Unmarshal([]byte(text), &config) != nil {
		return nil
	}
	hook, _ := config[event].(map[string]any)
	var names []string
	for _, kind := range []string{"commands", "scripts"} {
		named, _ := hook[kind].(map[string]any)
		for name := range named {
			names = append(names, name)
		}
	}
	jobs, _ := hook["jobs"].([]any)
	for _, job := range jobs {
		fields, _ := job.(map[string]any)
		name, _ := fields["name"].(string)
		names = append(names, name)
	}
	return names
}

func child(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// lineStart returns the offset of a line, counted from 1.
func lineStart(text string, number int) int {
	offset := 0
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			break
		}
		offset += len(line)
	}
	return offset
}
