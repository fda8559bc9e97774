package web

import (
	"context"
	"slices"

	"github.com/git-sphinx/git-sphinx/receipts"
)

// pagesRecord lists the pages that are being served, so that a lost tab can be
// found from another process.
const pagesRecord = "pages"

// An address is an entry of that list. It counts only while its server holds the
// lock for its port, which the system frees if the server is killed.
type address struct {
	URL    string   `json:"url"`
	Port   string   `json:"port"`
	Checks []string `json:"checks"`
}

func (a address) lock() string { return "page-" + a.Port }

func (a address) dead(store *receipts.Store) bool {
	unlock, err := store.TryLock(a.lock())
	if unlock != nil {
		unlock()
	}
	return unlock != nil || err != nil
}

// announce lists the page until withdraw is called. The page works without that,
// so a failure is not reported.
func (p *Page) announce(ctx context.Context) (withdraw func()) {
	own, store := address{URL: p.URL(), Port: p.server.port}, p.gate.Store
	for _, v := range p.views {
		if v.Practice {
			return func() {}
		}
		own.Checks = append(own.Checks, v.ID)
	}
	unlock, _ := store.TryLock(own.lock())
	if unlock == nil {
		return func() {}
	}
	list := func(mine ...address) {
		_ = store.Update(context.WithoutCancel(ctx), func(tx *receipts.Tx) error {
			var all []address
			if _, err := tx.Get(pagesRecord, &all); err != nil {
				return err
			}
			all = slices.DeleteFunc(all, func(a address) bool { return a.Port == own.Port || a.dead(store) })
			if all = append(mine, all...); len(all) == 0 {
				return tx.Delete(pagesRecord)
			}
			return tx.Put(pagesRecord, all)
		})
	}
	list(own)
	return func() {
		list()
		unlock()
	}
}

// Find returns the address of the newest page that is serving a check, or "". It
// must never be shown to an agent.
func Find(ctx context.Context, store *receipts.Store, id string) string {
	var all []address
	_ = store.View(ctx, func(tx *receipts.Tx) error { // with no list, there is no page to offer
		_, err := tx.Get(pagesRecord, &all)
		return err
	})
	for _, a := range all {
		if slices.Contains(a.Checks, id) && !a.dead(store) {
			return a.URL
		}
	}
	return ""
}
