package cases

import (
	"fmt"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/sys/memory"
)

// GPUBytes returns the GPU memory that a worker takes to run a plan, without cuFFT's work area.
func GPUBytes(p model.Plan) int64 {
	bytes := p.ExecutionBytes()
	if p.Stream { // The input is set aside, and arrives late.
		bytes += p.In.SpanBytes()
	}
	if p.UsedEarlier() {
		bytes += p.EarlierUse().Work
	}
	return int64(bytes) * int64(1+p.Threads)
}

// Needs is the memory that a case takes to run and to be judged.
type Needs struct{ GPU, Host int64 }

// Needs returns what c takes on some targets at once, all of which are on a GPU or not.
func (c Case) Needs(targets int, onGPU bool) (n Needs) {
	var moved int64
	for _, p := range c.Plans() {
		bytes := p.BufferBytes()
		if onGPU && p.StaysOnGPU() {
			bytes = p.In.ValueBytes() + p.Out.ValueBytes()
		}
		if p.UsedEarlier() { // The memory of that use is watched on the host.
			bytes = max(bytes, p.EarlierUse().Work)
		}
		n.GPU, moved = max(n.GPU, GPUBytes(p)), max(moved, int64(bytes*(1+p.Threads)))
	}
	if in := c.InputLayout(); in.Overlaps() { // The input is made in its layout.
		n.Host = int64(in.SpanBytes())
	}
	// A worker holds two copies of what it moves, and the main process one. The rest is garbage that has not been collected yet.
	n.Host += (c.HostBytes() + 3*moved*int64(targets)) * 3 / 2
	return n
}

// CheckMemory returns an error if this process has no room for the input and the exact answers of c,
// and for some copies of its values besides.
func (c Case) CheckMemory(copies int) error {
	var values int
	for _, p := range c.Plans() {
		values = max(values, p.In.ValueBytes()+p.Out.ValueBytes())
	}
	if err := memory.Check(c.HostBytes() + int64(copies*values)); err != nil {
		return fmt.Errorf("case %s: %w", c, err)
	}
	return nil
}
