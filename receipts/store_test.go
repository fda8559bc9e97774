package receipts_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func id(n int) string { return fmt.Sprintf("%064x", n) }

func receipt(n int, at time.Time) *receipts.Receipt {
	edit := gitx.Edit{Path: fmt.Sprint(n), New: gitx.Side{Mode: "100644", Blob: id(n)}}
	return &receipts.Receipt{ID: id(n), Outcome: receipts.Passed, Lineage: "l", Edits: []gitx.Edit{edit}, PassedAt: at, ExpiresAt: at.Add(time.Hour)}
}

func put(t *testing.T, s *receipts.Store, all ...*receipts.Receipt) {
	require.NoError(t, s.Update(t.Context(), func(tx *receipts.Tx) (err error) {
		for _, r := range all {
			err = errors.Join(err, tx.PutReceipt(r))
		}
		return err
	}))
}

func view[T any](t *testing.T, s *receipts.Store, read func(*receipts.Tx) T) (value T) {
	require.NoError(t, s.View(t.Context(), func(tx *receipts.Tx) error {
		value = read(tx)
		return nil
	}))
	return value
}

func TestAReaderNeverSeesAReceiptThatACancelledWriterRollsBack(t *testing.T) {
	dir := t.TempDir()
	writer, reader := receipts.Open(dir), receipts.Open(dir)
	ctx, cancel := context.WithCancel(t.Context())
	// The writer is stopped with its receipt on disk, under a temporary name.
	staged, seen := make(chan struct{}), make(chan int, 1)
	writer.BeforeWrite(sync.OnceValue(func() error {
		close(staged)
		select {
		case <-seen:
			t.Error("the reader did not wait for the lock")
		case <-time.After(100 * time.Millisecond):
		}
		cancel()
		return nil
	}))
	go func() {
		<-staged
		_ = reader.View(t.Context(), func(tx *receipts.Tx) error {
			seen <- len(tx.Receipts())
			return nil
		})
	}()
	err := writer.Update(ctx, func(tx *receipts.Tx) error {
		require.NoError(t, tx.PutReceipt(receipt(1, time.Now())))
		own, err := tx.Receipt(id(1))
		require.NotNil(t, own, "a writer sees its own work")
		return err
	})
	require.ErrorIs(t, err, context.Canceled)
	require.False(t, t.Failed())
	require.Zero(t, <-seen)
	leftovers, _ := os.ReadDir(filepath.Join(writer.Dir(), "tmp"))
	require.Empty(t, leftovers)
}

func TestStateIsForItsOwnerAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("access is inherited from the git directory")
	}
	s := receipts.Open(t.TempDir())
	put(t, s, receipt(1, time.Now()))
	require.NoError(t, filepath.Walk(s.Dir(), func(path string, info fs.FileInfo, err error) error {
		require.Zero(t, info.Mode()&0o077, path)
		return err
	}))
}

func TestADamagedRecordIsNamedAndDisturbsNoOther(t *testing.T) {
	for name, damage := range map[string]func(own, other string) string{
		"empty":     func(string, string) string { return "" },
		"cut":       func(own, _ string) string { return own[:len(own)/2] },
		"altered":   func(own, _ string) string { return strings.Replace(own, `"misses":0`, `"misses":1`, 1) },
		"no record": func(string, string) string { return "{}" },
		"another's": func(_, other string) string { return other },
	} {
		t.Run(name, func(t *testing.T) {
			s := receipts.Open(t.TempDir())
			put(t, s, receipt(1, time.Now()), receipt(2, time.Now()))
			path := func(n int) string { return filepath.Join(s.Dir(), "receipts", id(n)+".json") }
			own, _ := os.ReadFile(path(1))
			other, _ := os.ReadFile(path(2))
			require.NoError(t, os.WriteFile(path(1), []byte(damage(string(own), string(other))), 0o600))

			var warnings []error
			s.Warn = func(err error) { warnings = append(warnings, err) }
			require.Len(t, view(t, s, (*receipts.Tx).Receipts), 1)
			require.Empty(t, view(t, s, func(tx *receipts.Tx) []receipts.Pass { return tx.Passes("l")("1", gitx.Side{}) }))
			require.Len(t, warnings, 1)
			require.ErrorContains(t, warnings[0], path(1))

			put(t, s, receipt(1, time.Now()))
			require.Len(t, view(t, s, (*receipts.Tx).Receipts), 2)
		})
	}
}

func TestANewerFormatIsRefusedAndKept(t *testing.T) {
	s := receipts.Open(t.TempDir())
	put(t, s, receipt(1, time.Now()))
	path, newer := filepath.Join(s.Dir(), "receipts", id(1)+".json"), `{"version": 2, "sum": {}}`
	require.NoError(t, os.WriteFile(path, []byte(newer), 0o600))

	err := s.Update(t.Context(), func(tx *receipts.Tx) error { return tx.PutReceipt(receipt(1, time.Now())) })
	require.ErrorContains(t, err, "format version 2")
	require.NoError(t, s.Update(t.Context(), (*receipts.Tx).Prune))
	require.Len(t, view(t, s, (*receipts.Tx).Faults), 1)
	content, _ := os.ReadFile(path)
	require.Equal(t, newer, string(content))
}

func TestAJournalSurvivesAHalfWrittenLine(t *testing.T) {
	s := receipts.Open(t.TempDir())
	log := func(reason string) {
		require.NoError(t, s.Update(t.Context(), func(tx *receipts.Tx) error { return tx.Log(receipts.Entry{Reason: reason}) }))
	}
	log("one")
	log("two")
	path := filepath.Join(s.Dir(), "log.jsonl")
	info, _ := os.Stat(path)
	require.NoError(t, os.Truncate(path, info.Size()-9))
	log("three")
	entries := view(t, s, (*receipts.Tx).Entries)
	require.Len(t, entries, 2)
	require.Equal(t, "three", entries[1].Reason)
}

func TestPruningKeepsTheNewestAndRebuildsTheIndex(t *testing.T) {
	s, now := receipts.Open(t.TempDir()), time.Now()
	all := []*receipts.Receipt{receipt(0, now)}
	for n := 1; n <= 210; n++ {
		all = append(all, receipt(n, now.AddDate(-1, 0, -n)))
	}
	put(t, s, all...)
	require.NoError(t, os.WriteFile(filepath.Join(s.Dir(), "index-1"), []byte("rubbish"), 0o600))

	require.Len(t, view(t, s, func(tx *receipts.Tx) []receipts.Pass { return tx.Passes("l")("0", gitx.Side{}) }), 1, "it does without")

	s.Now = func() time.Time { return now.AddDate(50, 0, 0) }
	require.NoError(t, s.Update(t.Context(), (*receipts.Tx).Prune))
	s.Now = time.Now
	require.Len(t, view(t, s, (*receipts.Tx).Receipts), 200)
	require.Equal(t, 100, view(t, s, func(tx *receipts.Tx) (found int) {
		find := tx.Passes("l")
		for range 100 { // enough to use both ways of looking up
			found += len(find("0", gitx.Side{})) + len(find("1", gitx.Side{})) + len(tx.Passes("other")("0", gitx.Side{}))
		}
		return found
	}))
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(`{"version":1,"sum":"","data":{"id":"1"}}`))
	f.Add([]byte(`{"version":1e99}`))
	f.Add([]byte("null"))
	f.Fuzz(func(t *testing.T, content []byte) {
		s := receipts.Open(t.TempDir())
		require.NoError(t, os.MkdirAll(filepath.Join(s.Dir(), "receipts"), 0o700))
		for _, name := range []string{"receipts/" + id(1) + ".json", "log.jsonl", "index-1"} {
			require.NoError(t, os.WriteFile(filepath.Join(s.Dir(), name), content, 0o600))
		}
		require.Empty(t, view(t, s, (*receipts.Tx).Receipts))
		require.Empty(t, view(t, s, (*receipts.Tx).Entries))
		require.Empty(t, view(t, s, func(tx *receipts.Tx) []receipts.Pass { return tx.Passes("l")("1", gitx.Side{}) }))
	})
}
