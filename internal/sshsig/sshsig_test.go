package sshsig

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

var message = []byte("a statement\n")

// A ring is a folder of keys.
type ring struct {
	*testing.T
	dir string
}

func newRing(t *testing.T) ring {
	if _, err := exec.LookPath(keygen); err != nil {
		t.Skip("needs ssh-keygen")
	}
	return ring{t, t.TempDir()}
}

func (r ring) keygen(input []byte, args ...string) ([]byte, error) {
	cmd := exec.Command(keygen, args...)
	cmd.Dir, cmd.Stdin = r.dir, bytes.NewReader(input)
	return cmd.Output()
}

func (r ring) must(args ...string) []byte {
	out, err := r.keygen(message, args...)
	require.NoError(r, err, args)
	return out
}

// add makes a key, and returns its public half.
func (r ring) add(name string, options ...string) string {
	r.must(append([]string{"-q", "-t", "ed25519", "-N", "", "-C", "", "-f", name}, options...)...)
	public, err := os.ReadFile(filepath.Join(r.dir, name+".pub"))
	require.NoError(r, err)
	return strings.TrimSpace(string(public))
}

func (r ring) sign(key string, options ...string) []byte {
	return r.must(append([]string{"-Y", "sign", "-n", Namespace, "-f", key}, options...)...)
}

// agree requires this package and ssh-keygen to give the wanted verdict.
func (r ring) agree(want bool, signers string, message, signature []byte) {
	r.Helper()
	require.NoError(r, os.WriteFile(filepath.Join(r.dir, "signers"), []byte(signers+"\n"), 0o600))
	require.NoError(r, os.WriteFile(filepath.Join(r.dir, "signature"), signature, 0o600))
	_, theirs := r.keygen(message, "-Y", "verify", "-n", Namespace, "-I", "dev@example.com", "-f", "signers", "-s", "signature")
	key, ours := Verify(message, signature)
	if ours == nil {
		_, ours = ParseSigners([]byte(signers)).Identify(key, time.Now())
	}
	assert.Equal(r, want, theirs == nil, "ssh-keygen on %s", signers)
	assert.Equal(r, want, ours == nil, "%v on %s", ours, signers)
}

func TestSignaturesAgreeWithSSHKeygen(t *testing.T) {
	r := newRing(t)
	for name, options := range map[string][]string{"ed": nil, "ec": {"-t", "ecdsa"}, "rsa": {"-t", "rsa", "-b", "2048"}} {
		signers := "dev@example.com " + r.add(name, options...)
		signature := r.sign(name)
		r.agree(true, signers, message, signature)
		r.agree(true, signers, message, r.sign(name, "-O", "hashalg=sha256"))
		r.agree(false, signers, []byte("another statement\n"), signature)
		r.agree(false, signers, message, r.sign(name, "-n", "git"))
		r.agree(false, signers, message, signature[:len(signature)/2])
		r.agree(false, signers, message, nil)
	}
}

func TestSignersAgreeWithSSHKeygen(t *testing.T) {
	r := newRing(t)
	names := strings.NewReplacer("KEY", r.add("key"), "OTHER", r.add("other"),
		"SOON", time.Now().Add(time.Hour).Format("200601021504"), "LATELY", time.Now().UTC().Add(-time.Hour).Format("20060102150405Z"))
	signature := r.sign("key")
	for signers, want := range map[string]bool{
		`dev@example.com KEY a comment`:                                true,
		"  dev@example.com\tKEY\r":                                     true,
		`"dev@example.com" KEY`:                                        true,
		`x@example.com,*@example.com KEY`:                              true,
		"# one\n\nx@example.com OTHER\nbroken\ndev@example.com KEY":    true,
		`dev@example.com OTHER`:                                        false,
		`dev@example.com OTHER KEY`:                                    false,
		`#dev@example.com KEY`:                                         false,
		`!dev@example.com KEY`:                                         false,
		`KEY`:                                                          false,
		`dev@example.com namespaces="git,git-sphinx" KEY`:              true,
		`dev@example.com NameSpaces="git?sph*" KEY`:                    true,
		`dev@example.com namespaces="git" KEY`:                         false,
		`dev@example.com namespaces="" KEY`:                            false,
		`dev@example.com namespaces="*,!git-sphinx" KEY`:               false,
		`dev@example.com namespaces="[g]it-sphinx" KEY`:                false,
		`dev@example.com namespaces=git-sphinx KEY`:                    false,
		`dev@example.com namespaces="git",namespaces="*" KEY`:          false,
		"dev@example.com namespaces=\"git\" KEY\ndev@example.com KEY":  true,
		`dev@example.com valid-after="LATELY",valid-before="SOON" KEY`: true,
		`dev@example.com valid-after="20200101" KEY`:                   true,
		`dev@example.com valid-after="SOON" KEY`:                       false,
		`dev@example.com valid-before="LATELY" KEY`:                    false,
		`dev@example.com valid-before="2099" KEY`:                      false,
		`dev@example.com no-such-option KEY`:                           false,
		`dev@example.com cert-authority KEY`:                           false,
	} {
		r.agree(want, names.Replace(signers), message, signature)
	}
}

func TestCertificatesAgreeWithSSHKeygen(t *testing.T) {
	r := newRing(t)
	key, authority := r.add("key"), r.add("authority")
	certified := func(options ...string) []byte {
		r.must(append(append([]string{"-q", "-s", "authority", "-I", "id"}, options...), "key.pub")...)
		return r.sign("key-cert.pub")
	}
	trusted := "*@example.com cert-authority " + authority
	valid := certified("-n", "dev@example.com", "-O", "force-command=true")
	r.agree(true, trusted, message, valid)
	r.agree(false, "*@example.com "+authority, message, valid)
	r.agree(false, "*@example.com cert-authority "+key, message, valid)
	r.agree(false, "*@example.org cert-authority "+authority, message, valid)
	r.agree(false, "dev@example.com "+key, message, valid)
	r.agree(false, trusted, message, certified())
	r.agree(false, trusted, message, certified("-n", "dev@example.com", "-V", "-2d:-1d"))
	r.agree(false, trusted, message, certified("-n", "dev@example.com", "-h"))
}

func (r ring) signsWith(public string, config gitx.Config) {
	r.Helper()
	s, err := NewSigner(r.Context(), config, "", r.dir)
	require.NoError(r, err)
	signatures, err := s.Sign(r.Context(), []byte("first"), message)
	require.NoError(r, err)
	r.agree(true, "dev@example.com "+public, message, signatures[1])
}

func TestEveryWayToNameAKey(t *testing.T) {
	r := newRing(t)
	public := r.add("key")
	t.Setenv("HOME", r.dir)
	t.Setenv("USERPROFILE", r.dir)
	for _, name := range []string{"key", "key.pub", "~/key", filepath.Join(r.dir, "key")} {
		r.signsWith(public, gitx.Config{"user.signingkey": {name}})
	}

	locked := r.add("locked", "-N", "a passphrase")
	require.NoError(t, os.Remove(filepath.Join(r.dir, "locked.pub")))
	s, err := NewSigner(t.Context(), nil, "locked", r.dir)
	require.NoError(t, err)
	assert.Equal(t, locked, s.Key.String())

	for _, name := range []string{"", "missing", "key::nonsense", "."} {
		_, err := NewSigner(t.Context(), nil, name, r.dir)
		assert.Error(t, err, name)
	}
}

func TestAKeyThatOnlyAnAgentHolds(t *testing.T) {
	r := newRing(t)
	if _, err := exec.LookPath("ssh-agent"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs ssh-agent, and room for its socket's path")
	}
	public := r.add("key")
	s, err := NewSigner(t.Context(), nil, "key::"+public, r.dir)
	require.NoError(t, err)
	_, err = s.Sign(t.Context(), message)
	require.ErrorContains(t, err, "cannot sign with the key SHA256:")

	t.Setenv("SSH_AUTH_SOCK", filepath.Join(r.dir, "agent"))
	agent := exec.CommandContext(t.Context(), "ssh-agent", "-D", "-a", os.Getenv("SSH_AUTH_SOCK"))
	require.NoError(t, agent.Start())
	t.Cleanup(func() { _ = agent.Wait() })
	require.Eventually(t, func() bool { return exec.Command("ssh-add", filepath.Join(r.dir, "key")).Run() == nil }, time.Minute, 20*time.Millisecond)
	require.NoError(t, os.Remove(filepath.Join(r.dir, "key")))

	r.signsWith(public, gitx.Config{"user.signingkey": {"key::" + public}})
	r.signsWith(public, gitx.Config{"user.signingkey": {public}})
	r.signsWith(public, gitx.Config{"user.signingkey": {"key.pub"}})
	r.signsWith(public, gitx.Config{"gpg.ssh.defaultkeycommand": {"ssh-add -L"}})
}

func TestAStandInGetsOneFileAtATime(t *testing.T) {
	r := newRing(t)
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	program := filepath.Join(r.dir, "vault")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\n[ $# = 7 ] && exec ssh-keygen \"$@\"\n"), 0o700))
	r.signsWith(r.add("key"), gitx.Config{"user.signingkey": {"key"}, "gpg.ssh.program": {program}})

	s, err := NewSigner(t.Context(), gitx.Config{"gpg.ssh.program": {"true"}}, "key", r.dir)
	require.NoError(t, err)
	_, err = s.Sign(t.Context(), message)
	assert.ErrorContains(t, err, "no valid signature")
}

func sample(f *testing.F, name string) []byte {
	content, err := os.ReadFile(filepath.Join("..", "..", "testdata", "formats", "attestations", name))
	require.NoError(f, err)
	return content
}

func FuzzVerify(f *testing.F) {
	signed, signature := sample(f, "1-passed.json"), sample(f, "1-passed.json.sig")
	signer, err := Verify(signed, signature)
	require.NoError(f, err)
	f.Add(signed, signature)
	f.Fuzz(func(t *testing.T, message, signature []byte) {
		if key, err := Verify(message, signature); err == nil && key.Equal(signer) {
			require.Equal(t, signed, message)
		}
	})
}

func FuzzSigners(f *testing.F) {
	signers := sample(f, "signers")
	key, err := Verify(sample(f, "1-passed.json"), sample(f, "1-passed.json.sig"))
	require.NoError(f, err)
	f.Add(signers)
	f.Add([]byte(`"a b",!c cert-authority,namespaces="g*",valid-after="20200101Z" ` + key.String()))
	f.Fuzz(func(t *testing.T, content []byte) {
		if name, err := ParseSigners(content).Identify(key, time.Now()); err == nil {
			require.Contains(t, string(content), name)
			require.Contains(t, string(content), strings.Fields(key.String())[1][:60])
		}
	})
}
