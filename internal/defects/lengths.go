package defects

import (
	"math"
	"slices"

	"github.com/fftdrift/fftdrift/internal/enum"
	"github.com/fftdrift/fftdrift/internal/primes"
)

// axes selects the lengths of a transform that a rule looks at.
type axes uint8

const (
	lastAxis axes = iota
	anyAxis
	outerAxes     // all but the last
	firstLongAxis // the first that is longer than 1
	lastLongAxis  // the last that is
	batchAxis     // the number of members
	// complexAxes are all of them, with an even last axis of a real transform halved: cuFFT computes
	// that axis as a complex transform of half the length.
	complexAxes
)

var axesWords = enum.Words[axes]{
	lastAxis: "last", anyAxis: "any", outerAxes: "outer", firstLongAxis: "first-long", lastLongAxis: "last-long",
	batchAxis: "batch", complexAxes: "complex",
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (a *axes) UnmarshalText(text []byte) error { return axesWords.Decode(a, "axes", text) }

func (a axes) lengths(t transform) []int {
	outer := slices.Clip(t.Dims[:len(t.Dims)-1])
	switch {
	case a == lastAxis:
		return []int{t.last()}
	case a == outerAxes:
		return outer
	case a == batchAxis:
		return []int{t.Batch}
	case a == firstLongAxis:
		long := longSides(t.Dims)
		return long[:min(len(long), 1)]
	case a == lastLongAxis:
		long := longSides(t.Dims)
		return long[max(len(long)-1, 0):]
	case a == complexAxes && t.Kind.Real() && t.last()%2 == 0:
		return append(outer, t.last()/2)
	default:
		return t.Dims
	}
}

func longSides(dims []int) []int {
	return slices.DeleteFunc(slices.Clone(dims), func(n int) bool { return n == 1 })
}

// around returns some lengths with their halves, their doubles, and their nearest neighbours between those.
func around(lengths []int) (all []int) {
	const neighbours = 32
	for _, n := range lengths {
		all = append(all, (n+1)/2, 2*n)
		for near := max(n-neighbours, (n+1)/2); near <= min(n+neighbours, 2*n); near++ {
			all = append(all, near)
		}
	}
	return all
}

// lengthRule holds the conditions of a [rule] on one length.
type lengthRule struct {
	Least      int  `toml:"least"`
	Most       int  `toml:"most"`
	MultipleOf int  `toml:"multiple_of"`
	Prime      bool `toml:"prime"`
	// These bound the largest prime factor. Past 127, cuFFT uses Bluestein's algorithm.
	FactorAbove int   `toml:"factor_above"`
	FactorsUpTo int   `toml:"factors_up_to"`
	Lengths     []int `toml:"lengths"`
	// Bands holds ranges of the length's ratio to the power of two below it.
	Bands [][2]float64 `toml:"bands"`
}

func (u lengthRule) admitsSize(n int) bool {
	fraction, _ := math.Frexp(float64(n))
	ratio := 2 * fraction
	holds := func(band [2]float64) bool { return band[0] <= ratio && ratio <= band[1] }
	return (u.Bands == nil || slices.ContainsFunc(u.Bands, holds)) &&
		n >= u.Least && (u.Most == 0 || n <= u.Most) && (u.Lengths == nil || slices.Contains(u.Lengths, n))
}

func (u lengthRule) admitsFactors(n int) bool {
	factor := primes.LargestFactor(n)
	return n%max(u.MultipleOf, 1) == 0 && factor > u.FactorAbove && (u.FactorsUpTo == 0 || factor <= u.FactorsUpTo) && (!u.Prime || factor == n)
}
