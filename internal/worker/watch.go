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
	"github.com/fftdrift/fftdrift/internal/sys/bulk"
	"github.com/fftdrift/fftdrift/internal/worker/kernels"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// watched is what the executions of a plan did.
type watched struct {
	wire.Observation
	// output returns the first output. It also completes Watch, and needs neither the library nor the device for that.
	output func() []byte
	period periodWatch
	// repeats holds what each execution left in the repeated members, once output has been called.
	repeats [][]kernels.Tally
}

// differing returns in how many elements the result of a later execution differs from the first.
func (w *watched) differing(l model.Layout, output []byte, repeats []kernels.Tally) (count int64) {
	differences(w.output(), output, l.ElementSize(), func(_, _ []byte) { count++ })
	return count + countUnequal(w.repeats[0], repeats)
}

// watch executes a transform twice in poisoned memory.
//
// A GPU that several workers share switches between them at every wait, which costs more than
// most transforms. So where there is room, both executions go in one round, and are looked at later.
func (b *buffers) watch(p model.Plan, t Transform, input []byte) (*watched, error) {
	r, together, err := b.newRound(p, t, len(poisons))
	if err != nil {
		return nil, err
	}
	_, preserves := t.(Preserving)
	seen, output := new(watched), b.output.sized(p.Out.ValueBytes())
	peak := peakOf(p.Out, output)
	seen.period = newPeriodWatch(p, output, peak)
	look := func(m image, poison poison) {
		if values := m.gather(p.Out, r.out); poison == poisons[0] {
			bulk.Copy(output, values)
		} else {
			compareOutputs(&seen.Watch, p.Out, output, values, peak)
		}
		seen.repeats = append(seen.repeats, seen.period.tally(&seen.Watch, m, r.out))
		r.watchOthers(&seen.Watch, m, input, preserves)
	}
	later := together == len(poisons)
	for some := range slices.Chunk(poisons[:], together) {
		took, err := r.run(t.Execute, input, some)
		if err == nil && !later {
			err = r.inspect(some, look)
		}
		if err != nil {
			return nil, err
		}
		seen.Time += took / time.Duration(len(poisons))
	}
	seen.output = sync.OnceValue(func() []byte {
		if later {
			_ = r.inspect(poisons[:], look) // The images are on the host.
		}
		compareRepeats(&seen.Watch, seen.repeats[0], seen.repeats[1])
		return output
	})
	return seen, nil
}

// differences calls found for each element in which two packed arrays differ.
func differences(a, b []byte, size int, found func(a, b []byte)) {
	if bulk.Equal(a, b) {
		return
	}
	for at := 0; at < len(a); at += size {
		if x, y := a[at:][:size], b[at:][:size]; !bytes.Equal(x, y) {
			found(x, y)
		}
	}
}

// wobble is the largest difference between two results that rounding explains, in u of the largest magnitude.
// Baselines hold counts that were made with it, so it must not change.
const wobble = 32

func valueOf(l model.Layout, element []byte) complex128 {
	return array.Array{Precision: l.Precision, Complex: l.Complex, Data: element}.At(0)
}

// peakOf returns a function that gives an output's largest finite magnitude. It reads the output when it is first called.
func peakOf(l model.Layout, output []byte) func() float64 {
	return sync.OnceValue(func() (peak float64) {
		var mu sync.Mutex
		values := array.Array{Precision: l.Precision, Complex: l.Complex, Data: output}
		parts := array.Parts(l.Complex)
		bulk.Each(len(output)/l.ElementSize(), l.ElementSize(), func(from, to int) {
			var largest float64
			for block, at := make([]float64, 1024), from*parts; at < to*parts; at += len(block) {
				block = block[:min(len(block), to*parts-at)]
				values.Load(block, at)
				for i := 0; i < len(block); i += parts {
					re, im := block[i], block[i+parts-1]*float64(parts-1)
					// The sum bounds the magnitude, and costs far less.
					if math.Abs(re)+math.Abs(im) > largest {
						if size := math.Hypot(re, im); size > largest && size <= math.MaxFloat64 {
							largest = size
						}
					}
				}
			}
			mu.Lock()
			defer mu.Unlock()
			peak = max(peak, largest)
		})
		return peak
	})
}

func compareOutputs(metrics *model.Metrics, l model.Layout, first, second []byte, peak func() float64) {
	var unwritten, unstable, wobbling int64
	differences(first, second, l.ElementSize(), func(a, b []byte) {
		if otherThan(a, poisons[0].out)+otherThan(b, poisons[1].out) == 0 {
			unwritten++
			return
		}
		unstable++
		if cmplx.Abs(valueOf(l, a)-valueOf(l, b)) <= wobble*l.Precision.Unit()*peak() {
			wobbling++
		}
	})
	metrics.RaiseAll(model.Metrics{model.Unwritten: unwritten, model.Unstable: unstable, model.Wobbling: wobbling})
}

// watchOthers counts what an execution changed beside its output. It spoils the image.
func (r round) watchOthers(metrics *model.Metrics, m image, input []byte, preserves bool) {
	p := r.plan
	if preserves || p.KeepsInput() {
		metrics.Raise(model.InputBytes, m.changed(p.In, r.in, input))
	}
	var gaps, guards int64
	guard := func(place model.Metric, from, to int) {
		n := m.written(from, to)
		metrics.Raise(place, n)
		guards += n
	}
	if p.WorkArea {
		guard(model.BeforeWorkArea, 0, r.work)
		guard(model.AfterWorkArea, r.workEnd, r.inZone)
	}
	layouts, end := []model.Layout{p.In, p.Out}, r.out+max(p.In.SpanBytes(), p.Out.SpanBytes())
	if !p.InPlace {
		layouts, end = layouts[1:], r.out+p.Out.SpanBytes()
		guard(model.BeforeInput, r.inZone, r.in)
		guard(model.AfterInput, r.in+p.In.SpanBytes(), r.outZone)
		gaps = gapBytes(m, r.in, r.in+p.In.SpanBytes(), p.In)
	}
	guard(model.BeforeOutput, r.outZone, r.out)
	guard(model.AfterOutput, end, r.size)
	metrics.Raise(model.GuardBytes, guards)
	metrics.Raise(model.GapBytes, gaps+gapBytes(m, r.out, end, layouts...))
}

// gapBytes counts the bytes of a range that lost their poison and are in none of the layouts that start it.
func gapBytes(m image, from, to int, layouts ...model.Layout) int64 {
	if slices.ContainsFunc(layouts, func(l model.Layout) bool { return l.SpanBytes() == to-from && l.Gapless() }) {
		return 0
	}
	for _, l := range layouts {
		m.erase(l, from)
	}
	return m.written(from, to)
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
