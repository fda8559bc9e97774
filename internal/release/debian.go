package main

import (
	"crypto/md5"
	"fmt"
	"strings"
)

const control = `Package: git-sphinx
Version: %s
Architecture: %s
Maintainer: The git sphinx authors
Installed-Size: %d
Depends: git (>= 1:2.39)
Suggests: man-db, openssh-client
Section: vcs
Priority: optional
Description: hold a push or commit until its author can say what it does
 A git hook that asks a few questions about a change, then lets the same git
 process go on. It needs no account, and by default nothing leaves the machine.
`

// debianPackage writes the format of deb(5) itself, so that it needs no dpkg.
func (r *release) debianPackage(t target, files tree) ([]byte, error) {
	files, err := debianLayout(files)
	if err != nil {
		return nil, err
	}
	var sums []byte
	kibibytes := 0
	for _, name := range files.paths() {
		sums = fmt.Appendf(sums, "%x  %s\n", md5.Sum(files[name]), name)
		kibibytes += (len(files[name]) + 1023) / 1024
	}
	about, err := tree{"control": fmt.Appendf(nil, control, r.version, t.arch, kibibytes), "md5sums": sums}.tarGz(r.time)
	if err != nil {
		return nil, err
	}
	data, err := files.tarGz(r.time)
	if err != nil {
		return nil, err
	}
	archive := []byte("!<arch>\n")
	member := func(name string, content []byte) {
		archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8s%-10d`\n", name, r.time.Unix(), 0, 0, "100644", len(content))
		if archive = append(archive, content...); len(content)%2 == 1 {
			archive = append(archive, '\n')
		}
	}
	member("debian-binary", []byte("2.0\n"))
	member("control.tar.gz", about)
	member("data.tar.gz", data)
	return archive, nil
}

// debianLayout moves the files to where Debian's policy has them.
func debianLayout(files tree) (tree, error) {
	moved := tree{docFolder + "copyright": files[docFolder+"LICENSE"]}
	for name, content := range files {
		if strings.HasPrefix(name, manFolder) {
			var err error
			if moved[name+".gz"], err = gzipped(content); err != nil {
				return nil, err
			}
		} else {
			moved[strings.Replace(name, zshFolder, "share/zsh/vendor-completions/", 1)] = content
		}
	}
	return moved.under("usr"), nil
}
