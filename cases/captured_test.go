package cases

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/internal/model"
)

func TestUnusedSidesOfAnEmbed(t *testing.T) {
	for _, name := range []string{"c2c-f32-8-noise+iembed=0", "r2c-f32-4x8-noise+oembed=0x6", "c2c-f32-1x8-noise+iembed=1x1"} {
		assert.Equal(t, name, MustParse(name).String())
	}
	for _, name := range []string{"c2c-f32-4x8-noise+iembed=4x0", "c2c-f32-4x8-noise+iembed=0x7", "c2c-f32-8-noise+iembed=0x", "c2c-f32-0x8-noise"} {
		_, err := Parse(name)
		assert.Error(t, err, name)
	}
}

func TestTightEmbedsAreRefusedExactlyWhenOutputsMeet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	some := func(most int) int { return 1 + random.IntN(most) }
	for range 20000 {
		c := Case{
			Kind: model.C2C, Precision: array.F32, Signal: Noise, Dims: []int{some(3), some(2), some(3)}, Batch: some(3),
			Out: model.Placement{Embed: []int{0, some(4), some(4)}, Stride: some(3), Dist: some(20)},
		}
		out, places := c.Plans()[0].Out, map[int]bool{}
		for offset := range out.Offsets() {
			places[offset] = true
		}
		if _, err := c.Canonical(); err == nil || out.Nests() {
			require.Equal(t, len(places) == out.Len(), err == nil, "%s: %v", c, err)
		}
	}
}

func TestCaveatsCountWhatTheyDoNotShow(t *testing.T) {
	c := Capture{Program: "app", Gaps: []string{"it crashed"}}
	for i := range 8 {
		c.LeftOut = append(c.LeftOut, LeftOut{Transform: fmt.Sprint(i), Reason: "why"})
	}
	caveats := c.Caveats("app.toml")
	require.Len(t, caveats, 7)
	assert.Equal(t, "app.toml may lack transforms of app: it crashed.", caveats[0])
	assert.Contains(t, caveats[6], "3 more")
}
