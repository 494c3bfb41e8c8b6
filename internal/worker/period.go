package worker

import (
	"math"
	"slices"
	"sync"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/sys/bulk"
	"github.com/fftdrift/fftdrift/internal/worker/kernels"
)

// periodWatch holds the repeated members of an output against the distinct ones. Their bits may differ, since cuFFT
// computes some members in pairs. An element within the near limit is sound, and one past the far limit is wrong.
// Between the two, a sound result with a tall peak cannot be told from a member that is wrong throughout.
type periodWatch struct {
	out    model.Layout
	limits func() (near, far float64)
}

// newPeriodWatch takes the distinct members' first output and its peak, and reads them when it is first used.
func newPeriodWatch(p model.Plan, output []byte, peak func() float64) periodWatch {
	return periodWatch{p.Out, sync.OnceValues(func() (near, far float64) {
		u := p.Precision.Unit()
		// Two sound members may err in opposite ways, and subnormal values are rounded more coarsely than by u.
		far = max(2*p.RepeatLimit*u*peak(), p.Precision.MinNormal())
		sizes := memberRMS(p.Out, output, far)
		quietest := slices.Min(sizes)
		scale := quietest
		if p.Kind.Real() { // These may have the rounding errors of the loudest.
			scale = slices.Max(sizes)
		}
		// Half of the quietest member's RMS keeps that member from passing when it is left zero.
		return min(p.RepeatLimit*u*scale, quietest/2, wobble*u*peak()), far
	})}
}

// memberRMS returns the RMS of each distinct member, in which a value that is not finite counts as zero.
// It divides by unit before squaring, to stay in range.
func memberRMS(l model.Layout, output []byte, unit float64) []float64 {
	values := array.Array{Precision: l.Precision, Complex: l.Complex, Data: output}
	sizes, elements := make([]float64, l.Distinct().Batch), array.Count(l.Shape)
	numbers := elements * array.Parts(l.Complex)
	bulk.Each(len(sizes), elements*l.ElementSize(), func(from, to int) {
		buffer := make([]float64, 1024)
		for member := from; member < to; member++ {
			var power float64
			for at := 0; at < numbers; at += len(buffer) {
				block := buffer[:min(len(buffer), numbers-at)]
				values.Load(block, member*numbers+at)
				for _, v := range block {
					if math.Abs(v) <= math.MaxFloat64 {
						power += (v / unit) * (v / unit)
					}
				}
			}
			sizes[member] = unit * math.Sqrt(power/float64(elements))
		}
	})
	return sizes
}

// tally returns what an execution left in the repeated members, or notes a doubt. Once one element is wrong, all that
// are past the near limit count as far. The distinct members must have been gathered last.
func (w periodWatch) tally(metrics *model.Metrics, m image, at int) []kernels.Tally {
	if w.out.Period == 0 {
		return nil
	}
	near, far := w.limits()
	tallies := m.repeats(w.out, at, near)
	if doubtful := total(tallies).Far; doubtful > 0 {
		if lenient := m.repeats(w.out, at, far); total(lenient).Far == 0 {
			metrics.Raise(model.RepeatsInDoubt, doubtful)
			return lenient
		}
	}
	return tallies
}

// countUnequal returns a lower bound on the number of elements in which two executions differ.
func countUnequal(first, second []kernels.Tally) (count int64) {
	for i := range first {
		if first[i].Checksum != second[i].Checksum || first[i].Far != second[i].Far {
			count += max(1, first[i].Far-second[i].Far, second[i].Far-first[i].Far)
		}
	}
	return count
}

// compareRepeats adds what a plan's two executions left in the repeated members.
func compareRepeats(metrics *model.Metrics, first, second []kernels.Tally) {
	a, b := total(first), total(second)
	metrics.Raise(model.Unwritten, (*metrics)[model.Unwritten]+min(a.Poisoned, b.Poisoned))
	metrics.Raise(model.RepeatsDiffer, max(a.Far, b.Far))
	metrics.Raise(model.RepeatsDigest, int64((a.Checksum+3*b.Checksum)>>11)) // Any reader of JSON keeps 53 bits.
	if (*metrics)[model.Unstable] > 0 {
		return // The repeats were held against other values each time.
	}
	metrics.Raise(model.Unstable, countUnequal(first, second))
	if max(a.Far, b.Far) == 0 {
		metrics.Raise(model.Wobbling, (*metrics)[model.Unstable])
	}
}
