// Package model holds what the other packages exchange: the plan of a transform, how far it got, what
// was seen while it ran, and the environment that it ran in.
package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fftdrift/fftdrift/array"
)

// Plan is one transform with every default filled in: all that a worker is told.
type Plan struct {
	Kind      Kind            `json:"kind"` // C2C, IC2C, R2C or C2R
	Precision array.Precision `json:"precision"`
	Dims      []int           `json:"dims"`
	Batch     int             `json:"batch"`
	InPlace   bool            `json:"in_place"`
	// Advanced is false where cuFFT gets null embeds, and so works out In and Out itself.
	Advanced bool   `json:"advanced"`
	In       Layout `json:"in"`
	Out      Layout `json:"out"`
	// RepeatLimit goes with a period. It is how far a repeated output may be off and count as sound, in u of its member's RMS.
	RepeatLimit float64 `json:"repeat_limit,omitempty"`
	Call
}

// Inverse reports whether the exponent's sign is positive.
func (p Plan) Inverse() bool { return p.Kind.Inverse() }

// KeepsInput reports whether cuFFT's contract leaves the input as it was.
func (p Plan) KeepsInput() bool { return !p.InPlace && p.Kind != C2R }

// BufferBytes returns the size of the buffers that the library is given, gaps included.
func (p Plan) BufferBytes() int {
	in, out := p.In.OffsetBytes()+p.In.SpanBytes(), p.Out.OffsetBytes()+p.Out.SpanBytes()
	if p.InPlace {
		return max(in, out)
	}
	return in + out
}

// ExecutionBytes returns the GPU memory that one execution takes, without its guards and its work area.
func (p Plan) ExecutionBytes() int {
	if p.StaysOnGPU() {
		return p.BufferBytes() + p.In.ValueBytes() + p.Out.ValueBytes()
	}
	return p.BufferBytes()
}

// copiedGaps is the size of the gaps up to which copying them costs less than loading the kernels that watch them.
const copiedGaps = 256 << 20

// StaysOnGPU reports whether a GPU's buffers are filled and watched where they are, so that only values cross to the host.
func (p Plan) StaysOnGPU() bool {
	return p.Period > 0 || p.BufferBytes()-p.In.ValueBytes()-p.Out.ValueBytes() > copiedGaps
}

// Check says why no program could run p, if none could.
func (p Plan) Check() error {
	for _, l := range []Layout{p.In, p.Out} {
		if !l.Nests() {
			return fmt.Errorf("impossible layout: embed %s cannot hold %s", FormatDims(l.Embed), FormatDims(l.Shape))
		}
		if l.roughSpan() > MaxElements {
			return fmt.Errorf("a buffer of %.3g elements is past the limit of %d", l.roughSpan(), MaxElements)
		}
		if (p.API == Many || p.API == Simple) && max(l.Span(), l.Dist, array.Count(p.Dims)) > math.MaxInt32 {
			return fmt.Errorf("api=%s counts in 32 bits: use api=many64", p.API)
		}
	}
	switch {
	case p.Out.Overlaps():
		return errors.New("impossible layout: outputs would overwrite each other; raise odist or ostride")
	case !p.KeepsInput() && p.In.Overlaps():
		return errors.New("impossible layout: inputs overlap, and this transform overwrites them; raise idist or istride")
	case p.Period > 0 && p.In.Overlaps():
		return errors.New("impossible layout: members that overlap cannot repeat; raise idist or istride")
	case p.After == OtherPlacement && p.Advanced && (!p.sharesRows() || !p.SameLayouts()):
		return errors.New("after=placement needs a layout that serves both in place and out of place")
	case p.InPlace && !p.sharesRows():
		return errors.New("impossible layout: in place, each row must start at the same byte on both sides, " +
			"and a real transform needs strides of 1")
	}
	return nil
}

// sharesRows reports whether every output row takes the place of its own input row.
func (p Plan) sharesRows() bool {
	if p.In.Stride != p.Out.Stride || p.Kind.Real() && p.In.Stride != 1 {
		return false
	}
	in, out := p.In.axes(), p.Out.axes()
	for i := range len(in) - 1 {
		if in[i].count > 1 && in[i].step*p.In.ElementSize() != out[i].step*p.Out.ElementSize() {
			return false
		}
	}
	return true
}

// byteSteps returns the distance and the embed in a form that is equal for a real and a complex
// side that share their rows.
func (l Layout) byteSteps() []int {
	steps := append([]int{l.Dist * l.ElementSize()}, l.Embed[1:]...)
	if len(steps) > 1 {
		steps[len(steps)-1] *= l.ElementSize()
	}
	return steps
}

// SameLayouts reports whether the two sides are one layout in bytes, even in parameters that p does not use.
func (p Plan) SameLayouts() bool { return slices.Equal(p.In.byteSteps(), p.Out.byteSteps()) }

// ShuffledInput reports whether a multi-GPU plan takes its input in the order that a forward transform leaves.
func (p Plan) ShuffledInput() bool { return p.Kind == C2R && p.Batch == 1 }
