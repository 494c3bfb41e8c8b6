// Package kernels holds the GPU code that scatters, gathers and watches the elements of a large case.
// The driver compiles it, so no toolkit is needed.
package kernels

import (
	"cmp"
	_ "embed" // for the kernels
	"math"
	"slices"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/strided"
)

//go:generate clang -xcuda --cuda-device-only --cuda-gpu-arch=sm_50 -nocudainc -nocudalib -O2 -fno-unroll-loops -fno-ident -S -o kernels.ptx kernels.cu

// PTX holds the kernels.
//
//go:embed kernels.ptx
var PTX string

// Source is what PTX was compiled from.
//
//go:embed kernels.cu
var Source string

// A kernel is launched with this many blocks, and threads in a block.
const (
	Blocks  = 2048
	Threads = 256
)

// Kernel is the name of a kernel, which takes a [Job].
type Kernel string

// The kernels. All but Count work on each element of a layout.
const (
	Scatter Kernel = "scatter" // sets it to its value
	Gather  Kernel = "gather"  // sets its value to it
	Erase   Kernel = "erase"   // fills it with the poison
	Compare Kernel = "compare" // tallies it, if it differs from its value
	Count   Kernel = "count"   // tallies the bytes of a range that differ from the poison
)

// Tally is what one block has found.
type Tally struct {
	// Far counts the elements that are further than the limit from their value. Bytes counts the bytes in which
	// they differ from it, and Poisoned those of them that hold the poison, which may also be a right value.
	Bytes, Far, Poisoned int64
	// Checksum covers the bits and places of the elements that differ from their value at all.
	// The poisoned ones count by their place alone, since each execution has another poison.
	Checksum uint64
}

// Job is a kernel's argument. Addresses are the GPU's.
type Job struct {
	// Memory is where the layout or the range starts, and Values where the layout's distinct values lie, packed.
	Memory, Values uint64
	Tallies        uint64 // one for each block
	// Length is the number of bytes in the range, or of elements in a tile.
	Length int
	// The axes of a tile are in the order of memory, the fastest first. Steps are in elements.
	count, step, valueStep                   [model.MaxRank + 1]int
	batchAxis, batch, tile, tileStep, period int
	elementSize, digits, parts               int
	Poison                                   uint64
	// Scale is 1 over the limit. It is infinite if every difference is far.
	Scale float64
}

// Over returns a job on the elements of a layout.
func Over(l model.Layout) Job {
	// A tile gives every thread work, and lets neighbouring threads take neighbouring members if those are interleaved.
	const warp = 32
	size, period := array.Count(l.Shape), l.Distinct().Batch
	periods := Blocks*Threads/(period*size) + 1
	if l.Dist < l.Stride {
		periods = (periods + warp - 1) / warp * warp
	}
	tile := min(periods*period, l.Batch)
	j := Job{
		Length: tile * size, batch: l.Batch, tile: tile, tileStep: tile * l.Dist, period: period,
		elementSize: l.ElementSize(), digits: l.Precision.Digits(), parts: array.Parts(l.Complex),
		Scale: math.Inf(1), count: [...]int{1, 1, 1, 1},
	}
	l.Batch, l.Period = max(tile, 2), 0 // With two members, the steps include the batch's.
	counts, steps := append([]int{tile}, l.Shape...), l.Steps()
	valueSteps := strided.Steps(counts, 1)
	order := []int{0, 1, 2, 3}[:len(counts)]
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(steps[a], steps[b]) })
	for i, axis := range order {
		j.count[i], j.step[i], j.valueStep[i] = counts[axis], steps[axis], valueSteps[axis]
	}
	j.batchAxis = slices.Index(order, 0)
	return j
}
