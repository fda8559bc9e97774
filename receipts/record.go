package receipts

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/blake3"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// formatVersion is the newest format that this program reads, and the one that
// it writes.
const formatVersion = 1

// A record is the envelope of every stored value. The sum shows damage that
// leaves the JSON well formed; it is no defence against the file's owner.
type record struct {
	Version int             `json:"version"`
	Sum     string          `json:"sum"`
	Data    json.RawMessage `json:"data"`
}

// A DamageError names a record that cannot be read. It counts as absent.
type DamageError struct {
	Path string
	Err  error
}

func (e *DamageError) Error() string { return fmt.Sprintf("%s is damaged: %v", e.Path, e.Err) }

// Unwrap returns what is wrong with the record.
func (e *DamageError) Unwrap() error { return e.Err }

// A VersionError names a record that a newer release wrote. It is neither read
// nor overwritten.
type VersionError struct {
	Path    string
	Version int
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("%s has format version %d, and this git sphinx reads up to %d", e.Path, e.Version, formatVersion)
}

func isNewer(err error) bool {
	_, newer := errors.AsType[*VersionError](err)
	return newer
}

func damaged(path string, err error) error {
	return hint.Wrap(&DamageError{Path: path, Err: err}, "it counts for nothing; delete it to be rid of this message")
}

// encode returns a record as one line.
func encode(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]byte(opening(data)), data, []byte("}\n")), nil
}

// opening is the part of a record before its data.
func opening(data []byte) string {
	return fmt.Sprintf(`{"version":%d,"sum":%q,"data":`, formatVersion, checksum(data))
}

// decode reads a record into value or, given nil, checks only its envelope.
func decode(path string, content []byte, value any) error {
	data, err := unwrap(path, content)
	if err != nil || value == nil {
		return err
	}
	if check, ok := value.(*polledCheck); ok {
		err = check.decodeData(data)
	} else {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return damaged(path, err)
	}
	return nil
}

func unwrap(path string, content []byte) ([]byte, error) {
	// A record that is as encode left it need not be parsed twice.
	head, rest, _ := bytes.Cut(content, []byte(`"data":`))
	if data, ok := bytes.CutSuffix(rest, []byte("}\n")); ok && string(head)+`"data":` == opening(data) {
		return data, nil
	}
	var r record
	err := json.Unmarshal(content, &r)
	switch {
	case r.Version > formatVersion:
		return nil, hint.Wrap(&VersionError{Path: path, Version: r.Version}, "upgrade git sphinx")
	case err != nil:
		return nil, damaged(path, err)
	case r.Version < 1:
		return nil, damaged(path, errors.New("it has no format version"))
	case !r.intact():
		return nil, damaged(path, errors.New("its checksum does not match"))
	}
	return r.Data, nil
}

// intact allows for a record that an editor has laid out anew.
func (r record) intact() bool {
	var compact bytes.Buffer
	return r.Sum == checksum(r.Data) || json.Compact(&compact, r.Data) == nil && r.Sum == checksum(compact.Bytes())
}

func checksum(data []byte) string {
	sum := blake3.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
