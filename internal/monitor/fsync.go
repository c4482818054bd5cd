package monitor

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"till/lua/store"
)

// A FsyncWatch follows Redis's settings, which change with a failover or a CONFIG SET. However
// often it is asked, it asks Redis once in two seconds.
type FsyncWatch struct {
	redis *store.Store
	look  rate.Sometimes
	last  atomic.Pointer[string]
}

// NewFsyncWatch returns a watch that has yet to look.
func NewFsyncWatch(redis *store.Store) *FsyncWatch {
	return &FsyncWatch{redis: redis, look: rate.Sometimes{Interval: 2 * time.Second}}
}

func (w *FsyncWatch) gap(ctx context.Context) *string {
	w.look.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		if setting := w.redis.FsyncGap(ctx); setting != "" {
			w.last.Store(&setting)
		} else if ctx.Err() == nil {
			w.last.Store(nil)
		}
	})
	return w.last.Load()
}
