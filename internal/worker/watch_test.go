package worker

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/internal/model"
)

// Another limit would give other counts than the baselines hold, and so fail a known instability.
func TestRoundingIsMeasuredAtTheLargestFiniteMagnitude(t *testing.T) {
	t.Parallel()
	spectrum := make([]complex64, 3000)
	spectrum[1], spectrum[2], spectrum[2999] = 4.5, complex(float32(math.Inf(1)), 0), complex(3, -4)
	assert.InDelta(t, 5, peakOf(model.Layout{Precision: array.F32, Complex: true}, array.Of(spectrum).Data)(), 1e-9)

	// The peak is 4, so 32 u of it is 2⁻¹⁷.
	line := model.Layout{Precision: array.F32}
	first, second := array.Of([]float32{3, -4, float32(math.NaN()), 1}).Data, array.Of([]float32{3 + 0x1p-17, -4, 0, 1 + 0x1.1p-17}).Data
	var metrics model.Metrics
	compareOutputs(&metrics, line, first, second, peakOf(line, first))
	assert.Equal(t, model.Metrics{model.Unstable: 3, model.Wobbling: 1}, metrics)
}
