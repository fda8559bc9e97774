package manual

import (
	"fmt"
	"strings"

	"github.com/git-sphinx/git-sphinx/docs"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// A Topic is a page of the manual.
type Topic struct {
	Name, Title string
	// Text is Markdown.
	Text string
}

// Topics returns the pages in the order of their names.
func Topics() []Topic {
	var topics []Topic
	entries, _ := docs.Pages.ReadDir(".") // reading what is embedded cannot fail
	for _, entry := range entries {
		text, _ := docs.Pages.ReadFile(entry.Name())
		heading, _, _ := strings.Cut(string(text), "\n")
		topics = append(topics, Topic{strings.TrimSuffix(entry.Name(), ".md"), strings.TrimPrefix(heading, "# "), string(text)})
	}
	return topics
}

// FindTopic returns a page by its name, which may be written as a link has it.
func FindTopic(name string) (Topic, error) {
	wanted := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "docs/"), ".md")
	var names []string
	for _, topic := range Topics() {
		if topic.Name == wanted {
			return topic, nil
		}
		names = append(names, topic.Name)
	}
	advice := fmt.Sprintf("did you mean 'git sphinx docs %s'? 'git sphinx docs' lists the topics", hint.Nearest(wanted, names))
	return Topic{}, hint.Errorf(advice, "the manual has no topic %q", name)
}

// Contents returns the list of topics, for a person.
func Contents() string {
	var rows []row
	for _, topic := range Topics() {
		rows = append(rows, row{topic.Name, topic.Title})
	}
	return "Topics:\n" + table(rows, widest(rows)) + "\n'git sphinx docs TOPIC' prints one; 'git -p sphinx docs TOPIC' pages it.\n"
}
