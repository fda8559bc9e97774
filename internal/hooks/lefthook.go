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

func (l *layout) lefthookScript(event string) string {
	return filepath.Join(l.root, ".lefthook-local", event, lefthookJob)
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
			".lefthook/"+event+"/"+lefthookJob, event, jobLines(event, 0, 0)))
	}
	written, err := userfile.Edit(e.root, e.lefthookScript(event), func(text string) (string, error) {
		return marked.Put(text, marked.Hash(body))
	})
	if err != nil {
		return err
	}
	e.Changed = e.Changed || configured || written
	_, err = userfile.Edit(e.common, e.excludeFile(), func(text string) (string, error) {
		return marked.Put(text, marked.Hash("/lefthook-local.yml\n/.lefthook-local/*/"+lefthookJob+"\n"))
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

// jobLines returns our job, leaving out the first skip keys of the path to it.
func jobLines(event string, skip, indent int) string {
	// Without use_stdin the ref lines are lost. With interactive they are
	// replaced by the terminal, so that is only for an event that has none.
	input := "use_stdin: true"
	if event == PreCommit {
		input = "interactive: true"
	}
	var text string
	for _, key := range []string{event, "scripts", lefthookJob}[skip:] {
		text += strings.Repeat(" ", indent) + key + ":\n"
		indent += 2
	}
	margin := strings.Repeat(" ", indent)
	return text + margin + "runner: sh\n" + margin + input + "\n"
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
	offset, skip, indent := len(text), 0, 0
	if len(document.Content) > 0 {
		node := document.Content[0]
		for _, name := range []string{event, "scripts"} {
			key, value := child(node, name)
			if key == nil {
				break
			}
			offset, skip, indent, node = lineStart(text, key.Line+1), skip+1, key.Column+1, value
			if len(value.Content) > 0 {
				indent = value.Content[0].Column - 1
			}
		}
	}
	text = marked.Insert(text, offset, marked.Hash(jobLines(event, skip, indent)))
	if !hasJob(text, event) {
		return "", errors.New("its layout is not one that install can add to")
	}
	return text, nil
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
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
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
