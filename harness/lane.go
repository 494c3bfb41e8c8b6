package harness

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// lane takes the large cases of a pool through one worker, one after another, so that they can use one allocation.
// Each case hands the worker to the next, and the last gives it back to the pool.
type lane struct {
	// open is full while a lane has a worker. The pools of a wave share it.
	open chan struct{}
	// A case waits at one of these. One whose work area is known goes first.
	sized, unsized chan *process

	mu    sync.Mutex
	ahead map[*model.Plan]bool // the plans on their way through
}

func newLane(open chan struct{}) *lane {
	return &lane{open: open, sized: make(chan *process), unsized: make(chan *process), ahead: map[*model.Plan]bool{}}
}

// expect counts a plan as on its way, until done is called.
func (l *lane) expect(plan *model.Plan) (done func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ahead[plan] = true
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.ahead, plan)
	}
}

// largest returns the most GPU memory that a plan on its way needs for an execution.
func (l *lane) largest() (bytes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for plan := range l.ahead {
		bytes = max(bytes, int64(plan.ExecutionBytes()))
	}
	return bytes
}

// offer sends a value if that takes no waiting, and reports whether it did.
func offer[T any](to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	default:
		return false
	}
}

// enterLane returns the lane's worker, once size has succeeded on any worker. The driver thus compiles the kernels
// of the next cases while one runs.
func (p *pool) enterLane(ctx context.Context, size func(w *process) error) (w *process, err error) {
	var inLane bool
	select {
	case w = <-p.idle:
	case w = <-p.lane.unsized:
		inLane = true
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	err = p.revive(ctx, &w)
	if err == nil {
		err = size(w)
	}
	switch {
	case err == nil && (inLane || offer(p.lane.open, struct{}{})):
		return w, nil
	case inLane:
		err = cmp.Or(p.leaveLane(ctx, w), err)
	default:
		p.idle <- w
	}
	if err != nil {
		return nil, err
	}
	select { // Whoever has a worker gives it up, even if the run is cancelled.
	case w = <-p.lane.sized:
	case p.lane.open <- struct{}{}:
		w = <-p.idle
	}
	return w, nil
}

// leaveLane hands the lane's worker to the next case. If there is none, the worker frees what it has kept. A crash
// or a hang in that is the fault of the case that leaves.
func (p *pool) leaveLane(ctx context.Context, w *process) error {
	if offer(p.lane.sized, w) || offer(p.lane.unsized, w) {
		return nil
	}
	_, err := w.askOnce(ctx, order{Request: wire.Request{Release: true}, executeLimit: p.limits.Execute}, model.Freeing)
	if w.stopped.Load() {
		w.stop() // It returns once the GPU is free of that worker.
	}
	p.idle <- w
	<-p.lane.open
	if fault, ok := errors.AsType[*wire.Fault](err); ok {
		return fault
	}
	return nil // The worker was lost to an earlier case, or the run has ended.
}
