package cases

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/internal/model"
)

func TestCanonicalNames(t *testing.T) {
	for typed, canonical := range map[string]string{
		"R2C-F32-512X512-Ramp":                                      "r2c-f32-512x512-ramp",
		"c2c-f32-4096-ones+inplace+batch=5000":                      "c2c-f32-4096-ones+batch=5000+inplace",
		"c2c-f32-8-noise+batch=1+istride=1+idist=8+seed=1+api=xt":   "c2c-f32-8-noise",
		"r2c-f32-8-noise+batch=2+ostride=2+odist=10+oembed=5":       "r2c-f32-8-noise+batch=2+ostride=2",
		"r2c-f32-4x6-noise+inplace+iembed=4x8+oembed=4x4+ioffset=0": "r2c-f32-4x6-noise+inplace",
		"c2c-f64-8-ones+seed=7+callback=load":                       "c2c-f64-8-ones+callback",
		"c2c-f64-8-noise+explicit+istride=2":                        "c2c-f64-8-noise+istride=2",
	} {
		c, err := Parse(typed)
		require.NoError(t, err)
		assert.Equal(t, canonical, c.String())
		assert.Equal(t, c, MustParse(canonical))
	}
	assert.True(t, slices.IsSorted(optionKeys()))
}

func TestBadNamesSayWhy(t *testing.T) {
	for name, want := range map[string]string{
		"":                      "KIND-PRECISION-DIMS-SIGNAL",
		"r2c-f32-512x512":       "KIND-PRECISION-DIMS-SIGNAL",
		"fft-f32-8-noise":       `unknown kind "fft": choose from c2c`,
		"c2c-f8-8-noise":        "unknown precision",
		"c2c-f32-0-noise":       `"0" is not a whole number`,
		"c2c-f32-2x2x2x2-noise": "at most 3",
		"c2r-f32-8-noise+batch=9+period=3+nonhermitian": "takes no period",
		"c2c-f32-8-noise+batch=65536+period=15":         "must not divide 65535",
		"c2c-f32-8-hum":                                 "unknown signal",
		"c2c-f32-8-noise+stride=2":                      `unknown option "stride"`,
		"c2c-f32-8-noise+batch=2+batch=3":               "given twice",
		"c2c-f32-8-noise+inplace=no":                    "takes no value",
		"c2c-f32-4000000x4000000x4000000-noise":         "past the limit",
		"c2c-f32-65536-noise+istride=4000000":           "past the limit",
		"c2c-f32-3000000000-noise+api=many":             "use api=many64",
		"c2c-f32-8x8-noise+iembed=8x7":                  "embed 8x7 cannot hold 8x8",
		"c2c-f32-8x8-noise+iembed=9":                    "as many sides",
		"c2c-f32-8-noise+batch=2+odist=7":               "outputs would overwrite",
		"c2r-f32-8-noise+batch=2+idist=4":               "inputs overlap",
		"c2c-f32-8-noise+inplace+istride=2":             "in place",
		"r2c-f32-4x6-noise+inplace+iembed=4x6":          "in place",
		"roundtrip-f32-8-noise+istride=2":               "a pipeline takes no",
		"convolve-f32-8-noise":                          "two dimensions",
		"r2c-f32-8-noise+nonhermitian":                  "c2r only",
		"c2c-f16-8-noise+callback":                      "need f32 or f64",
		"c2c-f32-8-data":                                "--input",
		"c2c-f32-8-data+file=../../../etc/hosts.1":      "16 hexadecimal digits",
	} {
		_, err := Parse(name)
		require.ErrorContains(t, err, want, name)
		assert.ErrorContains(t, err, `"`+name+`"`)
	}
}

func TestOverlapAgreesWithCounting(t *testing.T) {
	for _, shape := range [][]int{{1}, {5}, {2, 3}, {2, 2, 3}} {
		for code := range 4 * 6 * 3 * 40 {
			stride, batch, pad, dist := []int{1, 2, 3, 29}[code%4], []int{1, 2, 3, 7, 13, 14}[code/4%6], code/24%3, 1+code/72
			l := model.Layout{Placement: model.Placement{Embed: slices.Clone(shape), Stride: stride, Dist: dist}, Batch: batch, Shape: shape}
			l.Embed[len(shape)-1] += pad
			taken := map[int]bool{}
			for offset := range l.Offsets() {
				taken[offset] = true
			}
			require.Equal(t, len(taken) < l.Len(), l.Overlaps(), "%+v", l)
		}
	}
	// A search through these members would take long.
	assert.False(t, MustParse("c2c-f16-3-noise+batch=1073741824+idist=3+istride=1073741824").InputLayout().Overlaps())
}
