package model

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/array"
)

// offsetsByFormula follows the formula in the comment on [Layout].
func offsetsByFormula(l Layout) (offsets []int) {
	for i := range l.Len() {
		place := 0
		for axis, at := range array.Coordinates(i%array.Count(l.Shape), l.Shape) {
			place = place*l.Embed[axis] + at
		}
		offsets = append(offsets, i/array.Count(l.Shape)*l.Dist+place*l.Stride)
	}
	return offsets
}

func TestRowsReachEveryElementAndNoGap(t *testing.T) {
	t.Parallel()
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	for range 5000 {
		l := Layout{Precision: []array.Precision{array.F16, array.F32, array.F64}[random.IntN(3)], Complex: random.IntN(2) == 0, Batch: 1 + random.IntN(3)}
		for range 1 + random.IntN(MaxRank) {
			side := 1 + random.IntN(3)
			l.Shape, l.Embed = append(l.Shape, side), append(l.Embed, side+random.IntN(3)/2)
		}
		l.Stride = 1 + random.IntN(2)
		l.Dist = []int{0, 1, array.Count(l.Embed) * l.Stride, random.IntN(99)}[random.IntN(4)]
		offsets, size := offsetsByFormula(l), l.ElementSize()
		require.Equal(t, offsets, slices.Collect(l.Offsets()), "%+v", l)
		packed := true
		for i, offset := range offsets {
			packed = packed && i == offset
		}
		require.Equal(t, packed, l.Packed(), "%+v", l)

		values, span, want := make([]byte, l.Len()*size), make([]byte, l.SpanBytes()), make([]byte, l.SpanBytes())
		_, _ = source.Read(values)
		for i, offset := range offsets {
			copy(want[offset*size:][:size], values[i*size:])
		}
		l.Scatter(span, values)
		require.Equal(t, want, span, "%+v", l)
		l.Gather(values, span)
		for i, offset := range offsets {
			require.True(t, bytes.Equal(span[offset*size:][:size], values[i*size:][:size]), "%+v", l)
		}

		unequalRows := func() (count int) {
			for at, row := range l.Rows(span) {
				if !row.Equal(row.Packed(values[at:])) {
					count++
				}
			}
			return count
		}
		require.Zero(t, unequalRows(), "%+v", l)
		values[random.IntN(len(values))]++
		require.Equal(t, 1, unequalRows(), "%+v", l)
	}
}
