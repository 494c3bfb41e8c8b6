package defects

import (
	"fmt"
	"slices"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/enum"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/releases"
)

// transform is one plan of a case.
type transform struct {
	model.Plan
	of cases.Case
	// architecture is the compute capability of the GPU, or "" if that is not known.
	architecture string
	// nearby makes each length stand for those from half to twice its size. Its factors stay its own.
	nearby bool
}

func transformsOf(c cases.Case, architecture string, nearby bool) (all []transform) {
	for _, plan := range c.Plans() {
		all = append(all, transform{plan, c, architecture, nearby})
	}
	return all
}

// rule gives an answer for the transforms that meet all of its conditions. A condition that is
// left out holds. Of a record's rules, the first that applies decides.
type rule struct {
	Answer   Answer         `toml:"answer"`
	Releases *releases.Span `toml:"releases"`
	// Architecture, if set, is the compute capability that the GPU must be known to have.
	Architecture string `toml:"architecture"`
	// Kinds, Precisions and Signals hold the words of a case's name.
	Kinds      []string `toml:"kinds"`
	Precisions []string `toml:"precisions"`
	Signals    []string `toml:"signals"`
	When       []trait  `toml:"when"`
	Unless     []trait  `toml:"unless"`
	// Points and MemberPoints, if set, are the fewest elements in all members and in one.
	Points       int `toml:"least_points"`
	MemberPoints int `toml:"least_member_points"`
	Batch        int `toml:"least_batch"`
	// Span and Stride, if set, are the least that the input or the output must have. Side says which must have the span.
	Span   int  `toml:"least_span"`
	Side   side `toml:"side"`
	Stride int  `toml:"least_stride"`
	Rank   int  `toml:"rank"`
	// EverySide, if set, holds the lengths that all sides must be among.
	EverySide []int `toml:"every_side"`
	// One length on these axes must meet all of the conditions of lengthRule, and be in Table if that is set.
	Axes axes `toml:"axes"`
	lengthRule
	// Table gives the answer for each measured length. Answer is then the most that it may give, and AtLeast the least.
	Table   *tableFile `toml:"table"`
	AtLeast Answer     `toml:"at_least"`
}

// apply returns the rule's answer, if it has one for a transform.
func (u rule) apply(t transform, release releases.Release) (worst Answer, applies bool) {
	has := func(f trait) bool { return f.holds(t) }
	lacks := func(f trait) bool { return !f.holds(t) }
	if u.Releases != nil && !u.Releases.Has(release) || u.Architecture != "" && u.Architecture != t.architecture ||
		!allows(u.Kinds, t.Kind) || !allows(u.Precisions, t.Precision) || !allows(u.Signals, t.of.Signal) || !u.fitsSizes(t) ||
		slices.ContainsFunc(u.When, lacks) || slices.ContainsFunc(u.Unless, has) {
		return NoneKnown, false
	}
	lengths := slices.DeleteFunc(slices.Clone(u.Axes.lengths(t)), func(n int) bool { return !u.admitsFactors(n) })
	if t.nearby {
		lengths, u.Bands = around(lengths), nil // Every band has lengths between those.
	}
	for _, n := range lengths {
		answer, measured := Affected, true
		if u.Table != nil {
			answer, measured = u.Table.lookUp(t.Precision, n, release)
		}
		if measured && u.admitsSize(n) {
			worst, applies = max(worst, min(answer, u.Answer), u.AtLeast), true
		}
	}
	return worst, applies
}

func (u rule) fitsSizes(t transform) bool {
	unlisted := func(n int) bool { return u.EverySide != nil && !slices.Contains(u.EverySide, n) }
	return (u.Points == 0 || max(t.In.Len(), t.Out.Len()) >= u.Points) && (u.Span == 0 || u.Side.span(t) >= u.Span) &&
		array.Count(t.Dims) >= u.MemberPoints && t.Batch >= u.Batch &&
		max(t.In.Stride, t.Out.Stride) >= u.Stride && (u.Rank == 0 || u.Rank == len(t.Dims)) && !slices.ContainsFunc(t.Dims, unlisted)
}

// side selects one of a transform's two buffers.
type side uint8

const (
	widerSide side = iota
	inputSide
	outputSide
	complexSide
)

var sideWords = enum.Words[side]{widerSide: "wider", inputSide: "input", outputSide: "output", complexSide: "complex"}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *side) UnmarshalText(text []byte) error { return sideWords.Decode(s, "side", text) }

func (s side) span(t transform) int {
	in, out := t.In.Span(), t.Out.Span()
	return [...]int{widerSide: max(in, out), inputSide: in, outputSide: out, complexSide: t.side(true).Span()}[s]
}

func allows(words []string, value fmt.Stringer) bool {
	return words == nil || slices.Contains(words, value.String())
}

// trait is a named fact about a transform's call or layout.
type trait struct{ holds func(transform) bool }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (f *trait) UnmarshalText(name []byte) error {
	f.holds = traits[string(name)]
	if f.holds == nil {
		return fmt.Errorf("unknown trait %q", name)
	}
	return nil
}

var traits = map[string]func(transform) bool{
	"in-place":                    func(t transform) bool { return t.InPlace },
	"null-embeds":                 func(t transform) bool { return !t.Advanced },
	"churn":                       func(t transform) bool { return t.Churn > 0 },
	"stream":                      func(t transform) bool { return t.Stream },
	"after-failure":               func(t transform) bool { return t.After == model.Failure },
	"batched":                     func(t transform) bool { return t.Batch > 1 },
	"multi-gpu":                   func(t transform) bool { return t.GPUs > 0 },
	"non-hermitian":               func(t transform) bool { return t.of.NonHermitian },
	"several-rows":                func(t transform) bool { return t.rows() > 1 },
	"one-point":                   func(t transform) bool { return array.Count(t.Dims) == 1 },
	"one-long-side":               func(t transform) bool { return array.Count(t.Dims) == slices.Max(t.Dims) },
	"packed-input":                func(t transform) bool { return t.In.Packed() },
	"packed-output":               func(t transform) bool { return t.Out.Packed() },
	"input-gaps":                  func(t transform) bool { return t.In.Span() > t.In.Len() },
	"output-gaps":                 func(t transform) bool { return t.Out.Span() > t.Out.Len() },
	"packed-or-overlapping-input": func(t transform) bool { return t.In.Packed() || t.In.Stride == 1 && t.In.Overlaps() },
	"complex-interleaved": func(t transform) bool {
		return t.In.Complex && interleaved(t.In) || t.Out.Complex && interleaved(t.Out)
	},
	"interleaved-past-32-bits": func(t transform) bool {
		return interleaved(t.In) && t.In.Span() > 1<<32 || interleaved(t.Out) && t.Out.Span() > 1<<32
	},
	"square-or-twice-as-long": func(t transform) bool {
		long := longSides(t.Dims)
		return len(long) == 2 && (long[0] == long[1] || slices.Max(long) == 2*slices.Min(long))
	},
	// A batch counts with a whole distance after its last member.
	"room-past-31-bits": func(t transform) bool {
		return widerSide.span(t) > 1<<31 || t.Batch > 1 && t.Batch*max(t.In.Dist, t.Out.Dist) > 1<<31
	},
	"last-side-past-first":           func(t transform) bool { return t.last() > t.Dims[0] },
	"last-odd-or-two":                func(t transform) bool { return t.last()%2 != 0 || t.last() == 2 },
	"complex-count-past-31-bits":     func(t transform) bool { return t.side(true).Len() >= 1<<31 },
	"real-side-just-past-32-bits":    func(t transform) bool { return justPast32Bits(t.side(false)) },
	"complex-side-just-past-32-bits": func(t transform) bool { return justPast32Bits(t.side(true)) },
	// On the real side, that is the second member, or the last alone of an even batch.
	"members-past-32-bits": func(t transform) bool {
		l := t.side(false)
		lastAlone := t.Batch%2 == 0 && l.Span() > 1<<32 && l.Span()-l.Dist <= 1<<32
		return t.Batch > 1 && (t.side(true).Span() > 1<<32 || l.Dist >= 1<<32 || lastAlone)
	},
	// Each row of the output starts 2(n/2 + 1) values after the one before, in all members.
	"output-padded-as-in-place": func(t transform) bool {
		return t.Out.Stride == 1 && t.Out.Span() == (t.rows()-1)*(t.last()/2*2+2)+t.last()
	},
	"callback-on-packed-real-side": func(t transform) bool {
		return t.Kind == model.R2C && t.Callback&model.Load != 0 && t.In.Packed() || t.Kind == model.C2R && t.Callback&model.Store != 0 && t.Out.Packed()
	},
}

func (t transform) last() int { return t.Dims[len(t.Dims)-1] }

// side returns the complex or the real side of a transform, or its output if it has no such input.
func (t transform) side(isComplex bool) model.Layout {
	if t.In.Complex == isComplex {
		return t.In
	}
	return t.Out
}

func justPast32Bits(l model.Layout) bool { return l.Span() > 1<<32 && l.Span()-l.Stride <= 1<<32 }

// rows counts the transforms along the last axis.
func (t transform) rows() int { return t.Batch * array.Count(t.Dims) / t.last() }

// interleaved holds for a batch of one too, since cuFFT picks its kernels by these two numbers alone.
func interleaved(l model.Layout) bool { return l.Dist < l.Stride }
