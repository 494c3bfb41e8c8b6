package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/sys/bulk"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

const (
	// slowestCopy, in bytes a second, lengthens the deadline of a large execution.
	slowestCopy = 20 << 20
	// gpuLead is the least factor by which a GPU goes through its own memory faster than that.
	gpuLead = 50
	// exchangeBytes is what the requests in flight share of the exchange file. A larger array lies after that, and is not left there.
	exchangeBytes = 128 << 20
)

// errBehind ends a request whose worker was lost to another, earlier or later. It says nothing of its own plan.
var errBehind = errors.New("the worker ended before it had finished this case")

// order is a request, with all that is needed to see it through.
type order struct {
	wire.Request
	planLimit, executeLimit time.Duration
	// handOn, if set, is called once the request is sent. The worker can then be given its next, which it starts with no pause.
	handOn func()
}

// execution is what one plan gave.
type execution struct {
	output array.Array
	wire.Planned
	seen wire.Observation
}

// ask sends a request, and calls listen once the earlier ones have been answered. It stops a worker that cannot
// be trusted with another.
func (p *process) ask(o order, listen func() error) error {
	earlier, answered := p.answered, make(chan struct{})
	p.plans, p.answered = p.plans+1, answered
	defer close(answered)
	p.send(o.Request)
	if o.handOn != nil {
		o.handOn()
	}
	<-earlier
	if p.stopped.Load() {
		return errBehind
	}
	return p.stopIfSpoiled(listen())
}

func (p *process) stopIfSpoiled(err error) error {
	if fault, ok := errors.AsType[*wire.Fault](err); err != nil && (!ok || spoilsWorker(fault)) {
		p.stop()
	}
	return err
}

// spoilsWorker reports whether a fault may have poisoned the context, which would fail the next case too.
func spoilsWorker(fault *wire.Fault) bool {
	return fault.Retry || fault.Status != model.Refused && fault.Status != model.Skipped
}

// askOnce sees through a request that has one reply.
func (p *process) askOnce(ctx context.Context, o order, phase model.Phase) (reply wire.Reply, err error) {
	err = p.ask(o, func() error {
		limit := o.planLimit + o.executeLimit
		reply, err = p.receive(ctx, limit)
		return p.blame(err, phase, limit)
	})
	return reply, err
}

// run executes a plan. An error that is the result of the case is a [*wire.Fault] with a status.
func (p *process) run(ctx context.Context, o order, in array.Array) (e execution, err error) {
	p.inUse.RLock()
	defer p.inUse.RUnlock()
	plan := o.Run
	size := max(len(in.Data), plan.Out.ValueBytes())
	if size > exchangeBytes {
		p.beyond.Lock()
		defer p.beyond.Unlock()
		o.At = exchangeBytes
	} else {
		at, giveBack := p.space.Borrow(size)
		defer giveBack()
		o.At = int64(at)
	}
	if _, err := p.exchange.WriteAt(in.Data, o.At); err != nil {
		return e, p.exchangeError(err)
	}
	moved := plan.In.SpanBytes() + plan.Out.SpanBytes()
	if plan.StaysOnGPU() && !onHost(p.hello) {
		moved = len(in.Data) + plan.Out.ValueBytes() + moved/gpuLead
	}
	o.executeLimit += time.Duration(moved/slowestCopy) * time.Second
	var late <-chan wire.Reply
	if o.handOn != nil {
		o.Ticket, late = p.late.expect()
		defer p.late.forget(o.Ticket)
	}
	var last wire.Reply
	err = p.ask(o, func() error {
		reply, err := p.receive(ctx, o.planLimit)
		if err != nil {
			return p.blame(err, model.Planning, o.planLimit)
		}
		e.Planned = *reply.Planned
		last, err = p.receive(ctx, o.executeLimit)
		return p.blame(err, model.Executing, o.executeLimit)
	})
	if err != nil {
		return e, err
	}
	e.output = array.New(plan.Precision, plan.Out.Complex, plan.Out.ArrayShape()...)
	if last.Executed {
		last, err = p.awaitLate(ctx, late, o.executeLimit)
		if err != nil {
			return e, err
		}
	}
	e.seen = *last.Observation
	err = bulk.Read(io.NewSectionReader(p.exchange, o.At, int64(len(e.output.Data))), e.output.Data)
	if err == nil && size > exchangeBytes {
		err = p.exchange.Truncate(exchangeBytes)
	}
	return e, p.exchangeError(err)
}

// awaitLate waits for the last reply to a request with a ticket. The library is done with that request, so if the
// worker ends now, the blame is left to the next one.
func (p *process) awaitLate(ctx context.Context, late <-chan wire.Reply, limit time.Duration) (wire.Reply, error) {
	reply, err := await(ctx, late, limit)
	switch {
	case errors.Is(err, errEnded):
		return reply, errBehind
	case reply.Fault != nil:
		err = reply.Fault
	}
	return reply, p.stopIfSpoiled(p.blame(err, model.Executing, limit))
}

// exchangeError explains an error of the exchange file, which another request closes if it stops the worker.
func (p *process) exchangeError(err error) error {
	switch {
	case err == nil:
		return nil
	case p.stopped.Load():
		return errBehind
	default:
		return scratchError(err)
	}
}

func (p *process) blame(err error, phase model.Phase, limit time.Duration) error {
	switch {
	case errors.Is(err, errLate):
		fault := wire.Faultf(model.Hung, "hung while %s, for over %s", phase, limit)
		fault.Stop.Phase, fault.Retry = phase, true
		return fault
	case errors.Is(err, errEnded) && p.stopped.Load():
		return errBehind
	case errors.Is(err, errEnded):
		fault := p.ending("the process")
		fault.Stop.Phase, fault.Text = phase, fmt.Sprintf("%s while %s", fault.Text, phase)
		return fault
	default:
		return err
	}
}
