package harness

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// contextBytes is what a worker keeps on the GPU between cases.
const contextBytes = 640 << 20

// lane takes the large cases of a pool through one worker, one after another, so that they can use one allocation.
type lane struct {
	sync.Mutex
	waiting atomic.Int32
	worker  *process // is borrowed from the pool for as long as cases wait
	// gpu is held for that long too. The pools of a wave share it.
	gpu *sync.Mutex
}

// onHost reports whether a worker's buffers are in the host's memory, as they are for a Python module on a GPU too.
func onHost(hello wire.Hello) bool { return hello.Environment.Library.Backend != model.CuFFT }

// isLarge reports whether a case stays on the GPU. The host's budget of memory then says nothing of what it takes there.
func (p *pool) isLarge(c cases.Case) bool { return !onHost(p.hello) && c.StaysOnGPU() }

// checkRoom returns the fault of a case that needs more memory than a GPU has. The CPU has 0.
func checkRoom(need, have int64) error {
	const gib = 1 << 30
	if have > 0 && need > have {
		return wire.Faultf(model.Skipped, "out of GPU memory: it needs %.1f GiB of %.1f", math.Ceil(10*float64(need)/gib)/10, math.Floor(10*float64(have)/gib)/10)
	}
	return nil
}

// executeLarge first asks any worker for the size of the work area. The driver thus compiles the kernels of
// the next cases while one runs.
func (p *pool) executeLarge(ctx context.Context, c cases.Case, in array.Array, inTurn turn) (o outcome, err error) {
	plan := c.Plans()[0]
	var large wire.Large
	err = p.withWorker(ctx, func(w *process) (err error) {
		var reply wire.Reply
		warm := w.plans > 0
		o.alone = inTurn(w, func() {
			reply, err = w.askOnce(ctx, order{Request: wire.Request{Size: &plan}, planLimit: p.planLimit(w)}, model.Planning)
		})
		if err == nil {
			p.finished(reply.Planned.Time, reply.Planned.Busy, warm)
			large.Workspace = reply.Planned.Workspace * int64(1+plan.Threads+plan.Alive)
			err = checkRoom(cases.GPUBytes(plan)+large.Workspace, p.roomForOne())
		}
		return err
	})
	if err != nil {
		return p.stoppedShort(c, o, err)
	}
	err = p.inLane(ctx, func(w *process, more bool) (err error) {
		large.More = more
		o, err = p.runOn(ctx, w, c, in, order{Request: wire.Request{Large: large}}, inTurn)
		return err
	})
	if o.result.Status == model.Skipped && !o.retry {
		o.result.Watch.Raise(model.SkippedWithRoom, 1)
	}
	return o, err
}

// roomForOne returns the GPU memory that the other workers leave for one.
func (p *pool) roomForOne() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(p.hello.Room().Memory-int64(p.size*p.growth.pools-1)*contextBytes, 1)
}

// inLane waits for the lane, and lends its worker to use. It says whether more cases are waiting.
func (p *pool) inLane(ctx context.Context, use func(w *process, more bool) error) error {
	l := &p.lane
	l.waiting.Add(1)
	l.Lock()
	defer l.Unlock()
	if l.worker == nil {
		l.gpu.Lock()
		l.worker = <-p.idle // Whoever has one gives it back, even if the run is cancelled.
	}
	more := l.waiting.Add(-1) > 0
	defer func() {
		if !more {
			p.idle <- l.worker
			l.worker = nil
			l.gpu.Unlock()
		}
	}()
	if err := p.revive(ctx, &l.worker); err != nil {
		return err
	}
	return use(l.worker, more)
}
