package worker

import (
	"bytes"
	"unsafe"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/strided"
	"github.com/fftdrift/fftdrift/internal/worker/kernels"
)

// image is the memory of one execution, as the watches look at it afterwards. Places count bytes from its start.
type image interface {
	// gather returns the distinct values of a layout, packed. They last until the next call.
	gather(l model.Layout, at int) []byte
	// changed counts the bytes of the input's elements that differ from the values that they were given.
	changed(l model.Layout, at int, values []byte) int64
	// repeats holds the repeated members of a layout against the values that were last gathered.
	repeats(l model.Layout, at int, limit float64) []kernels.Tally
	// erase fills the elements of a layout with their poison.
	erase(l model.Layout, at int)
	// written counts the bytes of a range, within one zone, that have lost their poison.
	written(from, to int) int64
}

// copied is the host's copy of an image.
type copied struct {
	data    []byte
	zones   zones
	scratch *buffer
}

func (c copied) gather(l model.Layout, at int) []byte {
	if l.Packed() {
		return c.data[at:][:l.ValueBytes()]
	}
	values := c.scratch.sized(l.ValueBytes())
	l.Gather(values, c.data[at:])
	return values
}

func (c copied) changed(l model.Layout, at int, values []byte) (changed int64) {
	differences(values, c.gather(l, at), l.ElementSize(), func(want, got []byte) {
		for i := range want {
			if want[i] != got[i] {
				changed++
			}
		}
	})
	return changed
}

func (copied) repeats(model.Layout, int, float64) []kernels.Tally { return nil }

func (c copied) erase(l model.Layout, at int) {
	value := c.zones.at(at)
	element := bytes.Repeat([]byte{value}, l.ElementSize())
	for _, row := range l.Rows(c.data[at:]) {
		if row.Step == 1 {
			Fill(row.Data[:row.Bytes()], value)
		} else {
			row.CopyFrom(strided.Row{Data: element, Step: 0, Len: row.Len, Size: row.Size})
		}
	}
}

func (c copied) written(from, to int) int64 { return otherThan(c.data[from:to], c.zones.at(from)) }

// talliesBytes is the size of what the kernels report.
const talliesBytes = kernels.Blocks * int(unsafe.Sizeof(kernels.Tally{}))

// resident is an image that stays on the GPU, so that only values cross to the host.
type resident struct {
	gpu   GPU
	base  Pointer
	zones zones
	// These three are room on the GPU for the kernels. The input and the output are packed values.
	tallies, input, output Pointer
	sent                   []byte // what input holds
	buffers                *buffers
	// err is the first error. What the methods return after it means nothing.
	err error
}

func (r *resident) try(step func() error) {
	if r.err == nil {
		r.err = step()
	}
}

func (r *resident) launch(kernel kernels.Kernel, j kernels.Job, at int, values Pointer) {
	j.Memory, j.Values, j.Tallies, j.Poison = uint64(r.base.Add(at)), uint64(values), uint64(r.tallies), uint64(r.zones.at(at))
	r.try(func() error { return r.gpu.Launch(kernel, j) })
}

// tally runs a kernel, and returns what each block found.
func (r *resident) tally(kernel kernels.Kernel, j kernels.Job, at int, values Pointer) []kernels.Tally {
	found := r.buffers.tallies.sized(talliesBytes)
	r.try(func() error { return r.gpu.Fill(r.tallies, 0, talliesBytes) })
	r.launch(kernel, j, at, values)
	r.try(func() error { return r.gpu.Download(found, r.tallies) })
	return append([]kernels.Tally(nil), unsafe.Slice((*kernels.Tally)(unsafe.Pointer(&found[0])), kernels.Blocks)...)
}

func total(tallies []kernels.Tally) (sum kernels.Tally) {
	for _, t := range tallies {
		sum = kernels.Tally{Bytes: sum.Bytes + t.Bytes, Far: sum.Far + t.Far, Poisoned: sum.Poisoned + t.Poisoned, Checksum: sum.Checksum + t.Checksum}
	}
	return sum
}

// load poisons the image, and puts the input in its place.
func (r *resident) load(in model.Layout, at int, input []byte) error {
	r.err = r.zones.fill(r.gpu, r.base, in, at)
	if unsafe.SliceData(r.sent) != unsafe.SliceData(input) {
		r.sent = input
		r.try(func() error { return r.gpu.Upload(r.input, input) })
	}
	r.launch(kernels.Scatter, kernels.Over(in), at, r.input)
	return r.err
}

func (r *resident) gather(l model.Layout, at int) []byte {
	values := r.buffers.image.sized(l.ValueBytes())
	r.launch(kernels.Gather, kernels.Over(l.Distinct()), at, r.output)
	r.try(func() error { return r.gpu.Download(values, r.output) })
	return values
}

func (r *resident) changed(l model.Layout, at int, _ []byte) int64 {
	return total(r.tally(kernels.Compare, kernels.Over(l), at, r.input)).Bytes
}

func (r *resident) repeats(l model.Layout, at int, limit float64) []kernels.Tally {
	job := kernels.Over(l)
	job.Scale = 1 / limit
	return r.tally(kernels.Compare, job, at, r.output)
}

func (r *resident) erase(l model.Layout, at int) { r.launch(kernels.Erase, kernels.Over(l), at, 0) }

func (r *resident) written(from, to int) int64 {
	return total(r.tally(kernels.Count, kernels.Job{Length: to - from}, from, 0)).Bytes
}
