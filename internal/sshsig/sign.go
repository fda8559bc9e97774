package sshsig

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// A Signer signs with one key.
type Signer struct {
	Key Key
	// file is "" for a key that was given as text, which an agent must hold.
	file    string
	program string
}

const (
	keygen    = "ssh-keygen"
	keyAdvice = "name an SSH key, as in: git config --global sphinx.signingKey ~/.ssh/id_ed25519.pub"
)

// ErrNoKey means that no setting names a key.
var ErrNoKey = errors.New("no signing key is set")

// NewSigner finds the key that git signs commits with, unless key names another.
// Either is a private key's file, a public key's file, or "key::" and a public
// key. A relative path starts at dir.
func NewSigner(ctx context.Context, config gitx.Config, key, dir string) (*Signer, error) {
	s := &Signer{program: withHome(cmp.Or(config.Get("gpg.ssh.program"), keygen))}
	key = cmp.Or(key, config.Get("user.signingkey"))
	if command := strings.Fields(config.Get("gpg.ssh.defaultkeycommand")); key == "" && len(command) > 0 {
		out, err := exec.CommandContext(ctx, command[0], command[1:]...).Output()
		if err != nil {
			return nil, hint.Errorf("load a key with 'ssh-add', or "+keyAdvice, "gpg.ssh.defaultKeyCommand gave no key: %w", err)
		}
		key = "key::" + string(out)
	}
	if key == "" {
		return nil, hint.Wrap(ErrNoKey, keyAdvice)
	}
	text, literal := strings.CutPrefix(key, "key::")
	var err error
	if s.Key.public, _, _, _, err = ssh.ParseAuthorizedKey([]byte(text)); err == nil {
		return s, nil
	} else if literal {
		return nil, hint.New("the text after key:: is not an SSH public key", keyAdvice)
	}
	if s.file = withHome(key); !filepath.IsAbs(s.file) {
		s.file = filepath.Join(dir, s.file)
	}
	if s.Key.public, err = publicKeyOf(s.file); err != nil {
		return nil, hint.Errorf(keyAdvice, "the signing key %q is not an SSH key: %w", key, err)
	}
	return s, nil
}

func withHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	return path
}

// publicKeyOf never needs a passphrase.
func publicKeyOf(file string) (ssh.PublicKey, error) {
	content, err := os.ReadFile(file)
	if public, _, _, _, err := ssh.ParseAuthorizedKey(content); err == nil {
		return public, nil
	}
	private, parseErr := ssh.ParsePrivateKey(content)
	if parseErr == nil {
		return private.PublicKey(), nil
	}
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](parseErr); ok && locked.PublicKey != nil {
		return locked.PublicKey, nil
	}
	beside, _ := os.ReadFile(file + ".pub") // for a hardware key, or an old format
	if public, _, _, _, err := ssh.ParseAuthorizedKey(beside); err == nil {
		return public, nil
	}
	return nil, cmp.Or(err, parseErr)
}

// Sign returns a signature for each message, and checks them all.
func (s *Signer) Sign(ctx context.Context, messages ...[]byte) ([][]byte, error) {
	dir, err := os.MkdirTemp("", "sphinx-sign-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	keyFile := s.file
	if keyFile == "" {
		keyFile = filepath.Join(dir, "key.pub")
		err = os.WriteFile(keyFile, ssh.MarshalAuthorizedKey(s.Key.public), 0o600)
	}
	files := make([]string, len(messages))
	for i, message := range messages {
		files[i] = filepath.Join(dir, strconv.Itoa(i))
		err = cmp.Or(err, os.WriteFile(files[i], message, 0o600))
	}
	if err != nil {
		return nil, err
	}
	// One run asks for a passphrase once, but a stand-in for ssh-keygen, such as
	// a password manager's, need only take one file, as from git.
	perRun := 1
	if strings.TrimSuffix(filepath.Base(s.program), ".exe") == keygen {
		perRun = 200
	}
	for batch := range slices.Chunk(files, perRun) {
		if err := s.run(ctx, keyFile, batch); err != nil {
			return nil, err
		}
	}
	signatures := make([][]byte, len(messages))
	for i, file := range files {
		signature, _ := os.ReadFile(file + ".sig")
		signatures[i] = bytes.ReplaceAll(signature, []byte("\r"), nil)
		if !s.Signed(messages[i], signatures[i]) {
			return nil, hint.Errorf("check gpg.ssh.program, or "+keyAdvice, "%s made no valid signature with the key %s", s.program, s.Key.Fingerprint())
		}
	}
	return signatures, nil
}

func (s *Signer) run(ctx context.Context, keyFile string, files []string) error {
	cmd := exec.CommandContext(ctx, s.program, append([]string{"-Y", "sign", "-n", Namespace, "-f", keyFile}, files...)...)
	cmd.Stdin = os.Stdin // without a terminal there, it will not ask for a passphrase
	out, err := cmd.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return hint.Wrap(err, "install OpenSSH 8.2 or newer and put it on PATH")
	}
	reason := cmp.Or(strings.TrimSpace(string(out)), err.Error())
	return hint.Wrap(fmt.Errorf("cannot sign with the key %s: %s", s.Key.Fingerprint(), reason), "load the private key with 'ssh-add', then try again")
}

// Signed reports whether a signature of the message is this signer's.
func (s *Signer) Signed(message, signature []byte) bool {
	key, err := Verify(message, signature)
	return err == nil && key.Equal(s.Key)
}
