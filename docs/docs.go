// Package docs holds the manual's pages, so that "git sphinx docs" can print
// them. It is no API: pages come and go between releases.
package docs

import "embed"

// Pages has one Markdown file for each topic.
//
//go:embed *.md
var Pages embed.FS
