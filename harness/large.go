package harness

import (
	"context"
	"math"
	"sync"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// contextBytes is what a worker keeps on the GPU between cases.
const contextBytes = 640 << 20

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

// executeLarge takes a case through the lane, if the GPU has room for its work area.
func (p *pool) executeLarge(ctx context.Context, c cases.Case, in array.Array, inTurn turn) (o outcome, err error) {
	plan := c.Plans()[0]
	bytes := cases.GPUBytes(plan)
	large := wire.Large{Beside: bytes - int64(plan.ExecutionBytes())}
	defer p.lane.expect(&plan)()
	w, err := p.enterLane(ctx, func(w *process) (err error) {
		var reply wire.Reply
		warm := w.plans > 0
		o.alone = inTurn(w, func() {
			reply, err = w.askOnce(ctx, order{Request: wire.Request{Size: &plan}, planLimit: p.planLimit(w)}, model.Planning)
		})
		if err != nil {
			return err
		}
		p.finished(reply.Planned.Time, 0, warm) // The lane sets the pace, so compiling calls for no workers of its own.
		large.Workspace = reply.Planned.Workspace * int64(1+plan.Threads+plan.Alive)
		err = checkRoom(bytes+large.Workspace, p.roomFor(w))
		o.crowded = err != nil && bytes+large.Workspace <= p.hello.Environment.GPU.Memory
		return err
	})
	if err != nil {
		return p.stoppedShort(c, o, err)
	}
	var handedOn bool
	w.late.awaitFewer(leastDepth)
	err = p.revive(ctx, &w)
	if err == nil {
		large.Largest = p.lane.largest()
		handOn := func() { handedOn = offer(p.lane.sized, w) } // No pipeline is large, so this is the case's only plan.
		o, err = p.runOn(ctx, w, c, in, order{Request: wire.Request{Large: large}, handOn: handOn}, inTurn)
	}
	if !handedOn {
		if fault := p.leaveLane(ctx, w); fault != nil {
			return p.stoppedShort(c, o, fault)
		}
	}
	if o.result.Status == model.Skipped && !o.retry {
		o.result.Watch.Raise(model.SkippedWithRoom, 1)
	}
	return o, err
}

// roomFor returns the GPU memory that the other workers leave for one.
func (p *pool) roomFor(w *process) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.emptied {
		return w.hello.Room().Memory
	}
	return max(p.hello.Room().Memory-int64(p.size*p.growth.pools-1)*contextBytes, 1)
}

// empty stops all workers and lets only one start again, so that the next case has the GPU to itself. No case may be running.
func (p *pool) empty(ctx context.Context) error {
	p.starting.Wait()
	_, err := p.environment(ctx) // It notes what they have loaded.
	var stopping sync.WaitGroup
	var last *process
	for range len(p.idle) {
		last = <-p.idle
		stopping.Go(last.stop)
	}
	stopping.Wait()
	p.idle <- last
	p.mu.Lock()
	defer p.mu.Unlock()
	p.emptied, p.size, p.growth.most = true, 1, 1
	return err
}
