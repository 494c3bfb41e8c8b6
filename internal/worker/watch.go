package worker

import (
	"bytes"
	"math"
	"math/cmplx"
	"slices"
	"sync"
	"time"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/strided"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// poisons fill all memory before each execution. The first is NaN in every format, so that
// reading a gap shows. With two, a stray write cannot hide by writing the poison's own value.
var poisons = [2]byte{0xff, 0x5a}

// watch executes a transform twice in poisoned memory, and returns the first output.
//
// A GPU that several workers share switches between them at every wait, which costs more than
// most transforms. So where there is room, both executions go in one round.
func (b *buffers) watch(p model.Plan, t Transform, input []byte) (output []byte, seen wire.Observation, err error) {
	r, together := round{offsets: layOut(p, t.Workspace()), device: b.device}, len(poisons)
	if together*r.size > keptBytes {
		together = 1
	}
	r.base, err = b.reserve(together*r.size, p.Managed)
	if err != nil {
		return nil, seen, err
	}
	r.images, output = b.pinned(&b.image, together*r.size), b.output.sized(p.Out.Len()*p.Out.ElementSize())
	for pass, poison := range poisons {
		if pass%together == 0 {
			took, err := r.run(t.Execute, p.In, input, poisons[pass:][:together])
			if err != nil {
				return nil, seen, err
			}
			seen.Time += took / time.Duration(len(poisons))
		}
		image := r.image(pass % together)
		if pass == 0 {
			p.Out.Gather(output, image[r.out:])
		} else {
			compareOutputs(&seen.Watch, p.Out, output, image[r.out:])
		}
		if _, preserves := t.(Preserving); preserves || p.KeepsInput() {
			seen.Watch.Raise(model.InputBytes, changedBytes(p.In, input, image[r.in:]))
		}
		countStrayBytes(&seen.Watch, p, r.offsets, image, poison)
	}
	return output, seen, nil
}

// differences calls found for each element of span that differs from its packed value.
func differences(l model.Layout, packed, span []byte, found func(want, got []byte)) {
	for at, got := range l.Rows(span) {
		want := got.Packed(packed[at:])
		if want.Equal(got) {
			continue
		}
		for i := range got.Len {
			if !bytes.Equal(want.At(i), got.At(i)) {
				found(want.At(i), got.At(i))
			}
		}
	}
}

// countDifferences returns the number of elements that [differences] finds.
func countDifferences(l model.Layout, packed, span []byte) (count int64) {
	differences(l, packed, span, func(_, _ []byte) { count++ })
	return count
}

// wobble is the largest difference between two executions that rounding explains, in u of the peak.
const wobble = 32

func compareOutputs(metrics *model.Metrics, l model.Layout, first, secondSpan []byte) {
	value := func(element []byte) complex128 {
		return array.Array{Precision: l.Precision, Complex: l.Complex, Data: element}.At(0)
	}
	limit := sync.OnceValue(func() (peak float64) {
		for element := range slices.Chunk(first, l.ElementSize()) {
			if magnitude := cmplx.Abs(value(element)); magnitude > peak && !math.IsInf(magnitude, 0) {
				peak = magnitude
			}
		}
		return wobble * l.Precision.Unit() * peak
	})
	count := func(metric model.Metric) { metrics.Raise(metric, (*metrics)[metric]+1) }
	differences(l, first, secondSpan, func(a, b []byte) {
		if otherThan(a, poisons[0])+otherThan(b, poisons[1]) == 0 {
			count(model.Unwritten)
			return
		}
		count(model.Unstable)
		if cmplx.Abs(value(a)-value(b)) <= limit() {
			count(model.Wobbling)
		}
	})
}

func changedBytes(l model.Layout, input, span []byte) (changed int64) {
	differences(l, input, span, func(want, got []byte) {
		for i := range want {
			if want[i] != got[i] {
				changed++
			}
		}
	})
	return changed
}

// countStrayBytes counts the bytes that lost their poison and belong to no element. It spoils image.
func countStrayBytes(metrics *model.Metrics, p model.Plan, f offsets, image []byte, poison byte) {
	var gaps, guards int64
	guard := func(place model.Metric, from, to int) {
		n := otherThan(image[from:to], poison)
		metrics.Raise(place, n)
		guards += n
	}
	// Of the guard between two buffers, the first half counts as after the one and the rest as before the other.
	next := 0
	surround := func(before, after model.Metric, start, end int) {
		guard(before, next, start)
		next = end + guardBytes/2
		guard(after, end, next)
	}
	if p.WorkArea {
		surround(model.BeforeWorkArea, model.AfterWorkArea, f.work, f.workEnd)
	}
	layouts, end := []model.Layout{p.In, p.Out}, f.out+max(p.In.SpanBytes(), p.Out.SpanBytes())
	if !p.InPlace {
		layouts, end = layouts[1:], f.out+p.Out.SpanBytes()
		surround(model.BeforeInput, model.AfterInput, f.in, f.in+p.In.SpanBytes())
		gaps = gapBytes(image[f.in:][:p.In.SpanBytes()], poison, p.In)
	}
	guard(model.BeforeOutput, next, f.out)
	guard(model.AfterOutput, end, len(image))
	metrics.Raise(model.GuardBytes, guards)
	metrics.Raise(model.GapBytes, gaps+gapBytes(image[f.out:end], poison, layouts...))
}

// gapBytes counts the bytes of span that lost their poison and are in none of the layouts. It spoils span.
func gapBytes(span []byte, poison byte, layouts ...model.Layout) int64 {
	for _, l := range layouts {
		if l.Packed() && l.SpanBytes() == len(span) {
			return 0
		}
		element := bytes.Repeat([]byte{poison}, l.ElementSize())
		for _, row := range l.Rows(span) {
			if row.Step == 1 {
				Fill(row.Data[:row.Bytes()], poison)
			} else {
				row.CopyFrom(strided.Row{Data: element, Step: 0, Len: row.Len, Size: row.Size})
			}
		}
	}
	return otherThan(span, poison)
}

func otherThan(data []byte, value byte) int64 {
	return int64(len(data) - bytes.Count(data, []byte{value}))
}

// Fill sets every byte of data to value.
func Fill(data []byte, value byte) {
	n := min(len(data), 32)
	for i := range n {
		data[i] = value
	}
	for n < len(data) {
		n += copy(data[n:], data[:n])
	}
}
