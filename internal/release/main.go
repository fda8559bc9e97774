// Command release builds the archives, the Debian package and their checksums.
// Run it from the top of a clone; docs/release.md has the rest.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	out := flag.String("out", "dist", "the `folder` to write to")
	targets := flag.String("targets", "linux/"+runtime.GOARCH+",darwin/arm64,darwin/amd64,windows/amd64", "a `list` of SYSTEM/ARCH")
	trim := flag.Bool("trimpath", true, "keep this machine's paths out; without it, the usual build cache serves")
	flag.Parse()
	if err := run(*out, strings.Split(*targets, ","), *trim); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// A release is what all its artifacts share.
type release struct {
	version  string
	time     time.Time
	trimPath bool
	shared   tree
}

func run(out string, names []string, trimPath bool) error {
	var targets []target
	for _, name := range names {
		t, err := parseTarget(name)
		if err != nil {
			return err
		}
		targets = append(targets, t)
	}
	r, err := newRelease(trimPath)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, t := range targets {
		artifacts, err := r.artifacts(t)
		if err != nil {
			return fmt.Errorf("%s/%s: %w", t.system, t.arch, err)
		}
		for _, name := range slices.Sorted(maps.Keys(artifacts)) {
			if err := os.WriteFile(filepath.Join(out, name), artifacts[name], 0o644); err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(artifacts[name]), name)
			fmt.Printf("%s (%d MB, %s)\n", filepath.Join(out, name), len(artifacts[name])/1e6, t.grammars())
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// newRelease dates everything by the last commit, so that a second build gives
// the same bytes.
func newRelease(trimPath bool) (*release, error) {
	var build struct{ Version string }
	printed, err := sphinx("version", "--json")
	if err != nil {
		return nil, err
	} else if err := json.Unmarshal(printed, &build); err != nil {
		return nil, err
	}
	stamp := os.Getenv("SOURCE_DATE_EPOCH")
	if stamp == "" {
		if stamp, err = output(nil, "git", "log", "-1", "--no-show-signature", "--format=%ct"); err != nil {
			return nil, fmt.Errorf("outside a clone, set SOURCE_DATE_EPOCH: %w", err)
		}
	}
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("SOURCE_DATE_EPOCH is not a number of seconds: %w", err)
	}
	shared, err := sharedFiles()
	return &release{build.Version, time.Unix(seconds, 0).UTC(), trimPath, shared}, err
}

// artifacts returns the files to publish for a target, by name.
func (r *release) artifacts(t target) (map[string][]byte, error) {
	files, err := r.programs(t)
	if err != nil {
		return nil, err
	}
	if files[docFolder+"THIRD-PARTY-LICENCES"], err = licences(t); err != nil {
		return nil, err
	}
	maps.Copy(files, r.shared)
	name, made := fmt.Sprintf("git-sphinx-%s-%s-%s", r.version, t.system, t.arch), map[string][]byte{}
	if t.system == "windows" {
		made[name+".zip"], err = files.under(name).zip(r.time)
		return made, err
	}
	if made[name+".tar.gz"], err = files.under(name).tarGz(r.time); err == nil && t.system == "linux" {
		made[fmt.Sprintf("git-sphinx_%s_%s.deb", r.version, t.arch)], err = r.debianPackage(t, files)
	}
	return made, err
}
