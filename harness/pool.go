package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// firstPlanFactor lengthens the deadline of a library's first plan, in which the driver may
// compile every kernel of a library that is older than the GPU.
const firstPlanFactor = 10

// pool is the workers of one target. It starts with one, and grows while the work ahead is worth a start.
type pool struct {
	target Target
	limits Limits
	hello  wire.Hello
	loaded *loaded
	lane   *lane
	// idle holds the workers that may be given a request. One that was stopped has to be started again.
	idle     chan *process
	starting sync.WaitGroup
	// startNew starts a worker in the context of the whole wave, since it outlasts the case that asks for it.
	// It waits for some time first.
	startNew func(after time.Duration) (*process, error)

	ageChecked sync.Once
	tooOld     error

	mu        sync.Mutex
	size      int
	growth    growth
	emptied   bool          // it has one worker left, and no other pool runs one
	nextStart time.Time     // the earliest for another worker
	firstPlan time.Duration // the slowest of any worker, or 0 before one has ended
}

func newPool(ctx context.Context, target Target, limits Limits, lane *lane) *pool {
	p := &pool{target: target, limits: limits, loaded: new(loaded), lane: lane, idle: make(chan *process, maxWorkers), size: 1}
	p.startNew = func(after time.Duration) (*process, error) {
		select {
		case <-time.After(after):
			return p.start(ctx)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return p
}

// open starts the first worker. It calls found, which may be nil, as soon as that has found its device.
func (p *pool) open(ctx context.Context, found func(wire.Room)) error {
	start := time.Now()
	first, err := startProcess(ctx, p.target, p.loaded, found)
	if err != nil {
		return fmt.Errorf("%s: %w", p.target.Name, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hello, p.growth.startup = first.hello, time.Since(start)
	p.idle <- first
	return nil
}

// expect tells the pool of its cases, and how many pools share the workers. It starts at once the workers that are
// sure to be needed. Every plan compiles if the JIT cache is cold, and one with a callback is linked afresh in every run.
func (p *pool) expect(ahead []cases.Entry, workers, pools int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	g := &p.growth
	g.ahead, g.pools, g.onGPU = len(ahead), pools, p.hello.Devices > 0
	g.most, g.onHost = workers/pools, onHost(p.hello)
	var compiling, large int
	for _, entry := range ahead {
		if c := entry.Case; p.isLarge(c) {
			large++
		} else if !g.onHost && !runsAlone(c) && (p.hello.Cold || c.Callback != 0) {
			compiling++
		}
	}
	size := g.forecast(compiling)
	if p.hello.Cold { // Large cases run one at a time, so a few workers compile as fast as they go.
		size = max(size, min(g.forecast(large), busyGPU/pools))
	}
	p.growTo(size, 0)
}

// start starts another worker, and makes sure that it found what the first did.
func (p *pool) start(ctx context.Context) (*process, error) {
	w, err := startProcess(ctx, p.target, p.loaded, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: starting a worker again: %w", p.target.Name, err)
	}
	return w, nil
}

// revive starts a worker in the place of one that was stopped.
func (p *pool) revive(ctx context.Context, w **process) error {
	if !(*w).stopped.Load() {
		return nil
	}
	(*w).stop() // It returns once the GPU is free of that one.
	fresh, err := p.start(ctx)
	if err == nil {
		*w = fresh
	}
	return err
}

// outcome is what one try of a case gave.
type outcome struct {
	result  baselines.Result
	outputs []array.Array
	retry   bool // it may have lacked memory or time that other cases were using
	crowded bool // it was not tried, for lack of memory that other workers may hold
	alone   bool // no other case ran meanwhile
	reused  bool // its plan had served other cases
}

// withWorker waits for a worker, and lends it to use.
func (p *pool) withWorker(ctx context.Context, use func(w *process) error) error {
	select {
	case w := <-p.idle:
		defer func() { p.idle <- w }()
		if err := p.revive(ctx, &w); err != nil {
			return err
		}
		return use(w)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// execute takes one case through any worker, in its turn and on a plan of its own. What the library did, however
// bad, is in the outcome; an error means that the run cannot go on.
func (p *pool) execute(ctx context.Context, c cases.Case, in array.Array, inTurn turn) (o outcome, err error) {
	for err = errBehind; errors.Is(err, errBehind); {
		if p.isLarge(c) {
			o, err = p.executeLarge(ctx, c, in, inTurn)
			continue
		}
		err = p.withWorker(ctx, func(w *process) error {
			o, err = p.runOn(ctx, w, c, in, order{}, inTurn)
			return err
		})
	}
	return o, err
}

// runOn runs a case on a worker, in its turn. It fills in an order for each of the case's plans.
func (p *pool) runOn(ctx context.Context, w *process, c cases.Case, in array.Array, each order, inTurn turn) (o outcome, err error) {
	var took, busy time.Duration
	warm, r := w.plans > 0, &o.result
	o.alone = inTurn(w, func() {
		o.outputs, err = c.Run(in, func(plan model.Plan, in array.Array) (array.Array, error) {
			each.Run, each.planLimit, each.executeLimit = &plan, p.planLimit(w), p.limits.Execute
			e, err := w.run(ctx, each, in)
			r.Workspace, o.reused, took, busy = max(r.Workspace, e.Workspace), e.Reused, took+e.seen.Took, busy+e.Busy
			r.Watch.RaiseAll(e.seen.Watch)
			r.Times.Plan, r.Times.Execute = r.Times.Plan+e.Time, r.Times.Execute+e.seen.Time
			return e.output, err
		})
	})
	if err != nil {
		return p.stoppedShort(c, o, err)
	}
	r.Status = model.Ran
	if !runsAlone(c) && !p.isLarge(c) { // A worker that started now would take GPU memory.
		p.finished(took, busy, warm)
	}
	return o, nil
}

// stoppedShort puts an error into an outcome, if it is the result of the case.
func (p *pool) stoppedShort(c cases.Case, o outcome, err error) (outcome, error) {
	fault, ok := errors.AsType[*wire.Fault](err)
	if !ok || fault.Status == 0 {
		return outcome{}, fmt.Errorf("%s: case %s: %w", p.target.Name, c, err)
	}
	o.result.Status, o.result.Detail, o.outputs, o.retry = fault.Status, fault.Text, nil, fault.Retry
	if fault.Status.Stopped() {
		o.result.Stop = cmp.Or(fault.Stop, model.Stop{Phase: model.Executing})
	}
	if fault.Status == model.Errored { // An error that the catalogue foresees is not worth another worker.
		o.result.Case = c
		o.retry = o.retry && judge.Alone(&o.result, p.hello.Environment).Defect == nil
	}
	return o, nil
}

func (p *pool) planLimit(w *process) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.firstPlan == 0:
		return firstPlanFactor * p.limits.Plan
	case w.plans == 0:
		return max(p.limits.Plan, 2*p.firstPlan)
	default:
		return p.limits.Plan
	}
}

// finished notes the times of a case, and starts the workers that they call for.
func (p *pool) finished(took, planning time.Duration, warm bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.growth.ahead--
	if !warm {
		p.firstPlan = max(p.firstPlan, took)
		return
	}
	p.growth.add(took, planning)
	p.growTo(p.growth.wanted(p.size), contextStall)
}

// growTo starts workers in the background, some time apart on a GPU. The caller holds p.mu. The driver makes one
// context at a time, so workers that start together are all ready as late as the last of them.
func (p *pool) growTo(size int, apart time.Duration) {
	for ; p.size < size; p.size++ {
		after := max(time.Until(p.nextStart), 0)
		if p.growth.onGPU {
			p.nextStart = time.Now().Add(after + apart)
		}
		p.starting.Go(func() {
			w, err := p.startNew(after)
			if err == nil {
				p.idle <- w
				return
			}
			// The GPU may have no room for another. If it is worse than that, the next case finds out.
			p.mu.Lock()
			defer p.mu.Unlock()
			p.size--
			p.growth.most = p.size
		})
	}
}

// depth returns how many requests each worker should have in flight.
func (p *pool) depth() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.growth.depth(p.size)
}

// close stops the workers. Unless wait is set, the GPU may not have their memory back yet.
func (p *pool) close(wait bool) {
	p.starting.Wait()
	var stopping sync.WaitGroup
	for range len(p.idle) {
		switch w := <-p.idle; {
		case !wait && !w.stopped.Load() && w.launch.Stop == nil && !p.hello.Exclusive:
			// The driver is slow to take a context down, and nothing here has to wait for that.
			w.requests.Close()
			go w.stop()
		default:
			stopping.Go(w.stop)
		}
	}
	stopping.Wait()
}
