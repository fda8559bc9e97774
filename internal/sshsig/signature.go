// Package sshsig makes and checks the signatures of "ssh-keygen -Y". Signing runs
// that program, so every kind of key and agent works. Checking is done in
// process, since one verification may need hundreds.
package sshsig

import (
	"bytes"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"

	"golang.org/x/crypto/ssh"
)

// Namespace keeps these signatures apart from those of commits and files.
const Namespace = "git-sphinx"

const magic = "SSHSIG"

// A Key is a public key, or a certificate for one.
type Key struct{ public ssh.PublicKey }

// plain returns the key without its certificate.
func (k Key) plain() ssh.PublicKey {
	if cert, ok := k.public.(*ssh.Certificate); ok {
		return cert.Key
	}
	return k.public
}

// Equal reports whether both are the same key, with the same certificate if any.
func (k Key) Equal(other Key) bool {
	return k.public != nil && other.public != nil && bytes.Equal(k.public.Marshal(), other.public.Marshal())
}

// ID returns the first half of the fingerprint in hexadecimal, which is a valid
// file name everywhere. A new certificate does not change it.
func (k Key) ID() string {
	sum := sha256.Sum256(k.plain().Marshal())
	return hex.EncodeToString(sum[:16])
}

// Fingerprint returns what "ssh-keygen -l" prints for the key.
func (k Key) Fingerprint() string { return ssh.FingerprintSHA256(k.plain()) }

// String returns the key as a line of a signers file has it.
func (k Key) String() string { return string(bytes.TrimSpace(ssh.MarshalAuthorizedKey(k.plain()))) }

// ErrForged means that a signature is not one of the message.
var ErrForged = errors.New("the signature does not match")

// Verify returns the key that signed a message in [Namespace]. Whether that key
// counts is for [Signers] to say.
func Verify(message, armoured []byte) (Key, error) {
	var envelope struct {
		Version                   uint32
		Key                       []byte
		Namespace, Reserved, Hash string
		Signature                 []byte
	}
	block, _ := pem.Decode(armoured)
	if block == nil || block.Type != "SSH SIGNATURE" || !bytes.HasPrefix(block.Bytes, []byte(magic)) ||
		ssh.Unmarshal(block.Bytes[len(magic):], &envelope) != nil || envelope.Version != 1 {
		return Key{}, errors.New("the signature cannot be read")
	}
	if envelope.Namespace != Namespace {
		return Key{}, fmt.Errorf("the signature was made for %.40q, not %q", envelope.Namespace, Namespace)
	}
	public, err := ssh.ParsePublicKey(envelope.Key)
	if err != nil {
		return Key{}, fmt.Errorf("the signature's key cannot be read: %w", err)
	}
	var signature ssh.Signature
	if ssh.Unmarshal(envelope.Signature, &signature) != nil {
		return Key{}, ErrForged
	}
	key, digest := Key{public}, digestOf(envelope.Hash, message)
	if digest == nil || isWeak(key.plain(), signature.Format) {
		return Key{}, errors.New("the signature's algorithm is too weak or unknown")
	}
	signed := ssh.Marshal(struct {
		Namespace, Reserved, Hash string
		Digest                    []byte
	}{Namespace, "", envelope.Hash, digest})
	if public.Verify(append([]byte(magic), signed...), &signature) != nil {
		return Key{}, ErrForged
	}
	return key, nil
}

func digestOf(hash string, message []byte) []byte {
	switch hash {
	case "sha256":
		sum := sha256.Sum256(message)
		return sum[:]
	case "sha512":
		sum := sha512.Sum512(message)
		return sum[:]
	}
	return nil
}

// isWeak rules out what OpenSSH does: SHA-1, DSA and short RSA keys.
func isWeak(key ssh.PublicKey, format string) bool {
	if wrapper, ok := key.(ssh.CryptoPublicKey); ok {
		if public, ok := wrapper.CryptoPublicKey().(*rsa.PublicKey); ok && public.N.BitLen() < 1024 {
			return true
		}
	}
	return format == "ssh-rsa" || format == "ssh-dss"
}
