package worker

import (
	"time"

	"github.com/fftdrift/fftdrift/internal/model"
)

const (
	guardBytes = 16 << 10
	alignment  = 512
	// copiedBytes is the size up to which poison is copied in with the input. Filling on the
	// device saves the copy, but waits for a turn on the GPU.
	copiedBytes = 1 << 20
)

// offsets says where the pointers that the library gets lie in the memory of one execution:
//
//	guard | work area | guard | input | guard | output | guard
type offsets struct{ work, workEnd, in, out, size int }

func layOut(p model.Plan, workspace int) (f offsets) {
	after := func(end int) int { return (end + guardBytes + alignment - 1) / alignment * alignment }
	if p.WorkArea {
		f.work = after(0)
		f.workEnd = f.work + workspace
	}
	f.in = after(f.workEnd) + p.In.OffsetBytes()
	f.out = f.in
	if !p.InPlace {
		f.out = after(f.in+p.In.SpanBytes()) + p.Out.OffsetBytes()
	}
	f.size = after(max(f.in+p.In.SpanBytes(), f.out+p.Out.SpanBytes()))
	return f
}

// executor starts a transform, as [Transform.Execute] does.
type executor func(in, out, work Pointer) error

// start starts an execution in the memory at base.
func (f offsets) start(execute executor, base Pointer) error {
	var work Pointer
	if f.work > 0 {
		work = base.Add(f.work)
	}
	return execute(base.Add(f.in), base.Add(f.out), work)
}

// round is one or more executions, each in memory of its own, with one wait for them all.
type round struct {
	offsets
	device Device
	base   Pointer
	images []byte // the host's copy of that memory
}

func (r round) image(i int) []byte { return r.images[i*r.size:][:r.size] }

// run executes a transform once for each poison, and leaves the results in the images.
func (r round) run(execute executor, in model.Layout, input, poisons []byte) (took time.Duration, err error) {
	if err := r.prepare(in, input, poisons); err != nil {
		return 0, err
	}
	if err := r.device.Synchronize(); err != nil {
		return 0, err
	}
	start := time.Now()
	for i := range poisons {
		if err := r.start(execute, r.base.Add(i*r.size)); err != nil {
			return 0, err
		}
	}
	if err := r.device.Synchronize(); err != nil {
		return 0, err
	}
	return time.Since(start), r.device.Download(r.images, r.base)
}

func (r round) prepare(in model.Layout, input, poisons []byte) error {
	if r.size <= copiedBytes {
		for i, poison := range poisons {
			Fill(r.image(i), poison)
			in.Scatter(r.image(i)[r.in:], input)
		}
		return r.device.Upload(r.base, r.images)
	}
	for i, poison := range poisons {
		if err := r.device.Fill(r.base.Add(i*r.size), poison, r.size); err != nil {
			return err
		}
	}
	for i, poison := range poisons {
		span := input
		if !in.Packed() {
			span = r.images[:in.SpanBytes()]
			Fill(span, poison)
			in.Scatter(span, input)
		}
		if err := r.device.Upload(r.base.Add(i*r.size+r.in), span); err != nil {
			return err
		}
	}
	return nil
}
