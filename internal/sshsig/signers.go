package sshsig

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// Signers is a file in OpenSSH's allowed-signers format.
type Signers struct {
	// Faults describes the lines that cannot be read. As in ssh-keygen, they
	// allow nobody and leave the others in force.
	Faults []error
	lines  []signer
}

type signer struct {
	principals string
	key        Key
	authority  bool
	namespaces string
	// The zero time is no limit.
	validAfter, validBefore time.Time
}

// ParseSigners reads an allowed-signers file.
func ParseSigners(content []byte) *Signers {
	s := &Signers{}
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if parsed, err := parseSigner(line); err != nil {
			s.Faults = append(s.Faults, fmt.Errorf("line %d: %w", i+1, err))
		} else {
			s.lines = append(s.lines, parsed)
		}
	}
	return s
}

// Empty reports whether the file lists no key.
func (s *Signers) Empty() bool { return len(s.lines) == 0 }

func parseSigner(line string) (signer, error) {
	s, rest := signer{namespaces: "*"}, ""
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		s.principals, rest, _ = strings.Cut(quoted, `"`)
	} else if end := strings.IndexAny(line, " \t"); end > 0 {
		s.principals, rest = line[:end], line[end:]
	}
	public, _, options, _, err := ssh.ParseAuthorizedKey([]byte(rest))
	if err != nil || s.principals == "" {
		return s, errors.New("it is not of the form 'EMAIL KEY-TYPE KEY'")
	}
	s.key = Key{public}
	seen := map[string]bool{}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if name = strings.ToLower(name); seen[name] {
			return s, fmt.Errorf("it has %.40q twice", name)
		}
		seen[name] = true
		if err := s.set(name, value); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *signer) set(option, value string) (err error) {
	if option == "cert-authority" && value == "" {
		s.authority = true
		return nil
	}
	value, opened := strings.CutPrefix(value, `"`)
	value, closed := strings.CutSuffix(value, `"`)
	switch option {
	case "namespaces":
		s.namespaces = value
	case "valid-after":
		s.validAfter, err = parseTime(value)
	case "valid-before":
		s.validBefore, err = parseTime(value)
	default:
		return fmt.Errorf("%.40q is not an option", option)
	}
	if !opened || !closed || strings.Contains(value, `"`) {
		return fmt.Errorf("the value of %s needs double quotes", option)
	}
	return err
}

// parseTime reads YYYYMMDD[HHMM[SS]], in local time unless Z or UTC follows.
func parseTime(text string) (time.Time, error) {
	const layout = "20060102150405"
	digits, zone := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "Z"), "UTC"), time.UTC
	if len(digits) == len(text) {
		zone = time.Local
	}
	if n := len(digits); n == 8 || n == 12 || n == 14 {
		if t, err := time.ParseInLocation(layout[:n], digits, zone); err == nil && t.Unix() > 0 {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time such as 20270131Z", text)
}

// Identify returns whose key this is, or why it may not sign in [Namespace] at
// the given time.
func (s *Signers) Identify(key Key, at time.Time) (principal string, err error) {
	err = errors.New("is not listed")
	at = at.Truncate(time.Second)
	for _, line := range s.lines {
		if !line.lists(key) {
			continue
		}
		if principal, err = line.identify(key, at); err == nil {
			return principal, nil
		}
	}
	return "", err
}

func (s signer) lists(key Key) bool {
	if !s.authority {
		return s.key.Equal(key)
	}
	cert, ok := key.public.(*ssh.Certificate)
	return ok && s.key.Equal(Key{cert.SignatureKey})
}

func (s signer) identify(key Key, at time.Time) (string, error) {
	switch {
	case !matchesList(Namespace, s.namespaces):
		return "", fmt.Errorf("is not listed for the namespace %q", Namespace)
	case at.Before(s.validAfter):
		return "", errors.New("is not yet valid")
	case !s.validBefore.IsZero() && at.After(s.validBefore):
		return "", errors.New("has expired")
	}
	cert, certified := key.public.(*ssh.Certificate)
	certified = certified && s.authority
	names := strings.Split(s.principals, ",")
	if certified {
		names = cert.ValidPrincipals
	}
	i := slices.IndexFunc(names, func(name string) bool { return matchesList(name, s.principals) })
	switch {
	case i < 0:
		return "", errors.New("is not listed under its name")
	case certified:
		return names[i], checkCertificate(cert, names[i], at)
	}
	return names[i], nil
}

func checkCertificate(cert *ssh.Certificate, principal string, at time.Time) error {
	checker := ssh.CertChecker{Clock: func() time.Time { return at }}
	for option := range cert.CriticalOptions { // they restrict logins, not signatures
		checker.SupportedCriticalOptions = append(checker.SupportedCriticalOptions, option)
	}
	if cert.CertType != ssh.UserCert {
		return errors.New("has a host's certificate")
	} else if err := checker.CheckCert(principal, cert); err != nil {
		return fmt.Errorf("has no valid certificate (%w)", err)
	}
	return nil
}

// matchesList applies an OpenSSH pattern list, in which only "*", "?" and a
// leading "!" are special.
func matchesList(name, list string) bool {
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "/", "\x00")
	matched := false
	for pattern := range strings.SplitSeq(list, ",") {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		if ok, _ := path.Match(literal.Replace(pattern), strings.ReplaceAll(name, "/", "\x00")); ok && excludes {
			return false
		} else if ok {
			matched = true
		}
	}
	return matched
}
