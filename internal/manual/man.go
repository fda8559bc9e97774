package manual

import (
	"fmt"
	"strings"
)

// Companions returns the commands that are also programs of their own, as in
// "git quiz".
func Companions() []string { return []string{"quiz", "receipts"} }

// ManPages returns the page of each program, by its file name. Git turns
// "git sphinx --help" into a look-up of the first.
func (c *Command) ManPages(version string) map[string]string {
	pages := map[string]string{"git-sphinx.1": c.mainPage(version)}
	for _, name := range Companions() {
		if sub, rest := c.Find(name); len(rest) == 0 {
			pages["git-"+name+".1"] = sub.companionPage(version)
		}
	}
	return pages
}

// A page is roff for the man macros.
type page struct{ strings.Builder }

// line writes a macro, which may be "", with plain text after it.
func (p *page) line(macro, text string) {
	text = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "~", `\(ti`, "^", `\(ha`).Replace(text)
	p.WriteString(macro)
	if macro != "" && text != "" {
		p.WriteByte(' ')
	} else if strings.HasPrefix(text, ".") {
		p.WriteString(`\&`)
	}
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if r < 0x80 {
			p.WriteRune(r)
		} else {
			fmt.Fprintf(p, `\[u%04X]`, r)
		}
	}
	p.WriteByte('\n')
}

func (p *page) item(label, text string) {
	p.line(".TP", "")
	p.line(".B", label)
	p.line("", text)
}

func (p *page) options(c *Command) {
	for _, o := range c.Options {
		p.item(o.label(), o.Summary)
	}
}

func (p *page) head(program, version string, c *Command) {
	fmt.Fprintf(p, ".TH %s 1 \"\" \"git sphinx %s\" \"Git Sphinx Manual\"\n.nh\n.ad l\n", strings.ToUpper(program), version)
	p.line(".SH", "NAME")
	p.line("", program+" - "+c.Summary)
	p.line(".SH", "SYNOPSIS")
	p.line(".B", strings.Replace(program, "-", " ", 1)+c.operands())
	p.line(".SH", "DESCRIPTION")
	p.line("", c.about())
}

func (c *Command) mainPage(version string) string {
	var p page
	p.head("git-sphinx", version, c)
	for _, g := range c.groups() {
		p.line(".SH", strings.ToUpper(g.title))
		for _, top := range g.commands {
			for _, sub := range top.withDescendants() {
				p.line(".SS", sub.Path+sub.operands())
				p.line("", sub.about())
				p.options(sub)
			}
		}
	}
	p.line(".SH", "EXIT STATUS")
	for _, code := range exitCodes() {
		p.item(code.label, code.text)
	}
	p.line(".SH", "FILES")
	p.item(".sphinxconfig", "the policy: which pushes and commits are checked, and how firmly")
	p.item(".sphinxignore", "paths that are never read, in the syntax of gitignore(5)")
	p.item(".sphinxcontext.md", "a description of the project, for the examiner")
	p.item(".git/sphinx", "receipts, open checks and the log")
	p.line(".SH", "SEE ALSO")
	p.line("", "git-quiz(1), git-receipts(1), githooks(5), and the rest of the manual:")
	for _, topic := range Topics() {
		p.item("git sphinx docs "+topic.Name, topic.Title)
	}
	return p.String()
}

func (c *Command) companionPage(version string) string {
	var p page
	p.head("git-"+c.Name, version, c)
	p.line(".PP", "")
	p.line("", "It is short for '"+c.Path+"'.")
	p.line(".SH", "OPTIONS")
	p.options(c)
	p.line(".SH", "SEE ALSO")
	p.line("", "git-sphinx(1)")
	return p.String()
}
