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
//	guard | work area | guard | guard | input | guard | guard | output | guard
type offsets struct {
	work, workEnd, in, out, size int
	inZone, outZone              int // where those two [zones] start
}

func layOut(p model.Plan, workspace int) (f offsets) {
	after := func(end int) int { return (end + guardBytes + alignment - 1) / alignment * alignment }
	if p.WorkArea {
		f.work = after(0)
		f.workEnd = f.work + workspace
		f.inZone = f.workEnd + guardBytes
	}
	f.in = after(f.inZone) + p.In.OffsetBytes()
	f.out, f.outZone = f.in, f.inZone
	if !p.InPlace {
		f.outZone = f.in + p.In.SpanBytes() + guardBytes
		f.out = after(f.outZone) + p.Out.OffsetBytes()
	}
	f.size = after(max(f.in+p.In.SpanBytes(), f.out+p.Out.SpanBytes()))
	return f
}

// together returns how many of some executions go in one round.
func (f offsets) together(executions int) int {
	if executions*f.size > keptBytes {
		return 1
	}
	return executions
}

// compose writes the memory of an execution for each poison, with the input in its place.
func (f offsets) compose(images []byte, in model.Layout, input []byte, poisons []poison) {
	for i, poison := range poisons {
		image := images[i*f.size:][:f.size]
		for _, z := range f.zones(poison) {
			Fill(image[z.from:z.to], z.value)
		}
		in.Scatter(image[f.in:], input)
	}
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
	*buffers
	plan model.Plan
	base Pointer
	// copies has room for the host's copy of each execution's memory, unless there is one and it stays on the GPU.
	copies []byte
	onGPU  *resident
}

// newRound reserves the memory for up to so many executions, and returns for how many it has room.
func (b *buffers) newRound(p model.Plan, t Transform, most int) (r round, executions int, err error) {
	r = round{offsets: layOut(p, t.Workspace()), buffers: b, plan: p}
	gpu, isGPU := b.device.(GPU)
	if isGPU && p.StaysOnGPU() {
		room := (p.In.ValueBytes() + alignment - 1) / alignment * alignment
		r.base, err = b.reserve(r.size+talliesBytes+room+p.Out.ValueBytes(), p.Managed)
		r.onGPU = &resident{buffers: b, gpu: gpu, base: r.base, tallies: r.base.Add(r.size)}
		r.onGPU.input = r.onGPU.tallies.Add(talliesBytes)
		r.onGPU.output = r.onGPU.input.Add(room)
		return r, 1, err
	}
	executions = r.together(most)
	r.base, err = b.reserve(executions*r.size, p.Managed)
	if err == nil {
		r.copies = b.image.sized(executions * r.size)
	}
	return r, executions, err
}

func (r round) copy(i int) []byte { return r.copies[i*r.size:][:r.size] }

// run executes a transform once for each poison.
func (r round) run(execute executor, input []byte, poisons []poison) (took time.Duration, err error) {
	if err := r.prepare(input, poisons); err != nil {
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
	took = time.Since(start)
	if r.onGPU == nil {
		err = r.device.Download(r.copies, r.base)
	}
	return took, err
}

// inspect has look inspect the memory of each execution that has run. Only an image on the GPU can give an error.
func (r round) inspect(poisons []poison, look func(m image, p poison)) error {
	if r.onGPU != nil {
		look(r.onGPU, poisons[0])
		return r.onGPU.err
	}
	for i, poison := range poisons {
		look(copied{r.copy(i), r.zones(poison), &r.gathered}, poison)
	}
	return nil
}

func (r round) prepare(input []byte, poisons []poison) error {
	if r.onGPU != nil {
		r.onGPU.zones = r.zones(poisons[0])
		return r.onGPU.load(r.plan.In, r.in, input)
	}
	if r.size <= copiedBytes {
		if !r.composed {
			r.compose(r.copies, r.plan.In, input, poisons)
		}
		r.composed = false
		return r.device.Upload(r.base, r.copies)
	}
	for i, poison := range poisons {
		if err := r.zones(poison).fill(r.device, r.base.Add(i*r.size), r.plan.In, r.in); err != nil {
			return err
		}
	}
	for i, poison := range poisons {
		if err := r.load(i, r.zones(poison).at(r.in), input); err != nil {
			return err
		}
	}
	return nil
}

// load puts the input into the memory of an execution, which is poisoned already.
func (r round) load(i int, between byte, input []byte) error {
	at := r.base.Add(i*r.size + r.in)
	if !r.plan.In.Packed() {
		span := r.copies[:r.plan.In.SpanBytes()]
		Fill(span, between)
		r.plan.In.Scatter(span, input)
		return r.device.Upload(at, span)
	}
	if gpu, ok := r.device.(GPU); ok && i > 0 { // The GPU has the input already, and copies its own memory faster.
		return gpu.Copy(0, at, r.base.Add(r.in), len(input))
	}
	return r.device.Upload(at, input)
}
