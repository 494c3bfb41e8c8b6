package search

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
)

func bisect(t *testing.T, name string, libraries ...library) *Bisection {
	runner, targets, _ := fakeRunner(libraries...)
	b, err := runner.Bisect(t.Context(), cases.MustParse(name), targets, time.Hour)
	require.NoError(t, err)
	return b
}

func turns(b *Bisection) (list []string) {
	for _, c := range b.Crossings {
		list = append(list, c.From+" "+c.Kind.String()+" "+c.To)
	}
	return list
}

func TestBisectPlacesAFixAndShrinks(t *testing.T) {
	bad := when(multiPassStrided, gapWriting)
	b := bisect(t, "r2c-f32-100000-tone+api=many+batch=12+ooffset=3+ostride=2+stream+workarea", bad, bad, flawless, flawless)
	assert.Equal(t, judge.Regression, b.Outcome)
	assert.Equal(t, []string{"v1 fixed v2"}, turns(b))
	c := b.Culprit
	assert.Equal(t, "r2c-f32-40960-noise+batch=2+ostride=2", c.Case.String())
	assert.Equal(t, []string{"r2c", "batch", "ostride"}, c.Needs)
	assert.Equal(t, []int{1, 2}, []int{c.Bad, c.Good})
	assert.True(t, c.Minimal && c.Repeated && !c.Flaky)
}

func TestBisectReportsEveryCrossing(t *testing.T) {
	b := bisect(t, "c2c-f32-4096-noise", refusing, rounding(3), rounding(3.01), gapWriting, skipping, crashing, refusing, gapWriting,
		rounding(3), rounding(9), rounding(3))
	assert.Equal(t, []string{
		"v0 accepted v1", "v1 changed v2", "v2 broke v3", "v3 altered v5", "v5 refused v6", "v6 broke v7", "v7 fixed v8",
		"v8 degraded v9", "v9 improved v10",
	}, turns(b))
	assert.Equal(t, []int{7, 8}, []int{b.Culprit.Bad, b.Culprit.Good})
}

func TestBisectOutcomes(t *testing.T) {
	const name = "c2c-f32-4096-noise"
	assert.Equal(t, judge.Passed, bisect(t, name, refusing, rounding(3), rounding(3.01)).Outcome)
	assert.Equal(t, judge.CouldNotTell, bisect(t, name, flawless, skipping).Outcome)
	assert.Equal(t, judge.Regression, bisect(t, name, rounding(3), rounding(4.8), rounding(7.7)).Outcome, "small losses add up")
	assert.Equal(t, judge.CouldNotTell, bisect(t, "c2r-f32-64-noise+nonhermitian", flawless, flawless).Outcome)
	assert.Equal(t, judge.CouldNotTell, bisect(t, name, refusing, refusing).Outcome)
	erringOnce := func(r *baselines.Result) { r.Watch = model.Metrics{model.ErrorOnce: 1} }
	assert.Equal(t, judge.CouldNotTell, bisect(t, "r2c-f16-8-noise+istride=2", flawless, erringOnce).Outcome, "outside the contract too")
	assert.Equal(t, "refusal", bisect(t, name, flawless, refusing, refusing).Culprit.Symptom.String())
	assert.Equal(t, "degraded", bisect(t, name, rounding(3), rounding(9)).Culprit.Symptom.String())
	assert.Equal(t, -1, bisect(t, name, crashing).Culprit.Good)
}

func TestShrinkingKeepsTheSymptomAndTheGoodVersion(t *testing.T) {
	under := func(n int) func(cases.Case) bool { return func(c cases.Case) bool { return c.Dims[0] < n } }
	bad := func(r *baselines.Result) { gapWriting(r); when(under(64), crashing)(r) }
	assert.Equal(t, "c2c-f32-64-noise", bisect(t, "c2c-f64-4096-noise", bad).Culprit.Case.String())
	assert.Equal(t, "c2c-f32-256-noise", bisect(t, "c2c-f64-4096-noise", bad, when(under(256), refusing)).Culprit.Case.String())
}

func TestShrinkingKeepsTheNatureOfALayout(t *testing.T) {
	for _, c := range []struct {
		from, to string
		is       func(cases.Case) bool
	}{
		{"c2r-f64-64x48-noise+batch=9+idist=1+istride=9", "c2c-f32-2-noise+batch=2+idist=1+istride=2",
			func(c cases.Case) bool { return c.In.Dist == 1 && c.Batch > 1 && c.Dims[0] > 1 }},
		{"r2c-f32-30x40-noise+iembed=30x48+inplace+oembed=30x24", "r2c-f32-1x1-noise+iembed=1x8+inplace+oembed=1x4",
			func(c cases.Case) bool { return c.Kind == model.R2C && c.InPlace && c.In.Embed != nil }},
		{"roundtrip-f16-512x512-ramp", "c2r-f16-1-noise",
			func(c cases.Case) bool {
				return slices.ContainsFunc(c.Plans(), func(p model.Plan) bool { return p.Kind == model.C2R && p.Precision.Half() })
			}},
		{"r2c-f32-64-data+file=0123456789abcdef+stream", "r2c-f32-64-data+file=0123456789abcdef", func(c cases.Case) bool { return c.File != "" }},
	} {
		assert.Equal(t, c.to, bisect(t, c.from, when(c.is, gapWriting)).Culprit.Case.String())
	}
}

func TestShrinkingStepsBackFromAFluke(t *testing.T) {
	once := true
	bad := when(func(c cases.Case) bool {
		fluke := once && c.Dims[0] == 1
		once = once && !fluke
		return fluke || c.Dims[0] >= 64
	}, crashing)
	assert.Equal(t, "c2c-f32-64-noise", bisect(t, "c2c-f32-4096-noise", bad).Culprit.Case.String())
}

func TestNoBudgetKeepsTheCaseAndAnInterruptIsAnError(t *testing.T) {
	runner, targets, batches := fakeRunner(crashing)
	c := cases.MustParse("c2c-f32-4096-noise")
	b, err := runner.Bisect(t.Context(), c, targets, 0)
	require.NoError(t, err)
	assert.Equal(t, c, b.Culprit.Case)
	assert.False(t, b.Culprit.Minimal)
	assert.Equal(t, 2, *batches, "the history, and the equivalent calls")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = runner.Bisect(ctx, c, targets, time.Hour)
	assert.ErrorIs(t, err, context.Canceled)
}
