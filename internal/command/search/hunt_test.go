package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/harness"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/releases"
)

func TestDrawsKeepToTheContractAndAreSpread(t *testing.T) {
	const draws = 20000
	seen, transforms := map[string]int{}, map[string]bool{}
	for i := range draws {
		c := Draw(1, i)
		require.Equal(t, c, cases.MustParse(c.String()))
		require.False(t, c.Managed || c.NonHermitian, c)
		require.LessOrEqual(t, c.InputLayout().Len(), 3*mostElements, c)
		p := c.Plans()[0]
		for _, l := range []model.Layout{p.In, p.Out} {
			require.Zero(t, l.OffsetBytes()%(2*c.Precision.Size()), c)
			require.False(t, c.Precision.Half() && !l.Complex && l.Stride > 1, c)
		}
		require.False(t, p.Out.Overlaps(), c)
		for ground, has := range map[string]bool{
			"overlap": p.In.Overlaps(), "zero distance": p.In.Dist == 0, "3-D embed": len(c.In.Embed) == 3,
			"large batch": c.Batch > 65535, "long": array.Count(c.Dims) > 1<<20,
			"past 2^32": p.Out.Span() > 1<<32, "under 2^31": !c.Small() && max(p.In.Span(), p.Out.Span()) < 1<<31,
			"large in half precision": !c.Small() && c.Precision.Half(), "large in f64": !c.Small() && c.Precision == array.F64,
		} {
			if has {
				seen[ground]++
			}
		}
		transforms[fmt.Sprint(c.Kind, c.Precision, c.Dims)] = true
		for _, n := range c.Dims {
			require.False(t, c.Precision.Half() && n&(n-1) != 0, c)
		}
		for _, trait := range traits(c) {
			seen[trait]++
		}
	}
	assert.Len(t, seen, 40, "every kind, format, layout and option but managed: %v", seen)
	assert.Greater(t, len(transforms), draws/uses/2)
	for trait, count := range seen {
		assert.True(t, count > draws/4000 && count < draws*5/6, "%s in %d", trait, count)
	}
}

func TestASeedAlwaysGivesTheSameCases(t *testing.T) {
	assert.Equal(t, "ic2c-f64-2-noise+batch=2+idist=1+istride=2+odist=3+ooffset=2", Draw(1, 9).String())
	assert.NotEqual(t, Draw(1, 5), Draw(2, 5))
}

func hunt(t *testing.T, q HuntRequest, l library) (*HuntResult, int) {
	runner, targets, batches := fakeRunner(l)
	h, err := runner.Hunt(t.Context(), targets[0], q)
	require.NoError(t, err)
	return h, *batches
}

func TestHuntGroupsByCause(t *testing.T) {
	h, batches := hunt(t, HuntRequest{Seed: 1, Budget: time.Hour, Cases: 3000}, func(r *baselines.Result) {
		when(multiPassStrided, gapWriting)(r)
		when(func(c cases.Case) bool { return c.Callback != 0 }, refusing)(r)
		when(func(c cases.Case) bool { return c.Precision.Half() && c.Stream }, crashing)(r)
		when(func(c cases.Case) bool { return c.Kind == model.C2R && c.InPlace && c.WorkArea }, crashing)(r)
	})
	assert.Equal(t, judge.Regression, h.Outcome)
	assert.Equal(t, 3000, h.Draws)
	assert.Positive(t, h.Refused)
	var needs [][]string
	members := 0
	for _, f := range h.Findings {
		needs, members = append(needs, f.Needs), members+len(f.Members)
		assert.True(t, f.Minimal && f.Repeated, f.Case)
		assert.NotNil(t, f.WayRound.Nearest, f.Case)
	}
	assert.ElementsMatch(t, [][]string{{"half precision", "stream"}, {"c2r", "inplace", "workarea"}, {"r2c", "batch", "ostride"}}, needs)
	assert.Equal(t, h.Failing, members)
	assert.LessOrEqual(t, batches, 15, "each batch starts the workers again")
}

func TestHuntSetsACataloguedDefectAsideAndNoOther(t *testing.T) {
	defect, err := defects.ByID("CUFFT-0001")
	require.NoError(t, err)
	release := releases.Of(cuda123)
	touched := func(c cases.Case) bool { return defect.Answer(c, release) != defects.NoneKnown }
	on := func(l library) *HuntResult {
		runner, targets, _ := fakeRunnerOf(cuda123, l)
		h, err := runner.Hunt(t.Context(), targets[0], HuntRequest{Seed: 1, Budget: time.Hour, Cases: 1000})
		require.NoError(t, err)
		return h
	}
	h := on(when(touched, gapWriting))
	assert.Equal(t, judge.Passed, h.Outcome)
	require.Len(t, h.Catalogued, 1)
	assert.Equal(t, defect, h.Catalogued[0].Defect)

	h = on(when(touched, func(r *baselines.Result) { r.Watch = model.Metrics{model.GapBytes: 8, model.RepeatsInDoubt: 1} }))
	assert.Equal(t, judge.CouldNotTell, h.Outcome, "the record does not explain the doubt")

	h = on(when(touched, crashing))
	assert.Equal(t, judge.Regression, h.Outcome, "the record names another symptom")

	h = on(when(func(c cases.Case) bool { return c.Kind == model.R2C && c.Out.Stride > 1 }, gapWriting))
	assert.Equal(t, judge.Regression, h.Outcome)
	for _, f := range h.Findings {
		assert.False(t, touched(f.Case), "%s was shrunk into the known defect", f.Case)
	}
}

func TestARefusalIsNoFindingAndNoPass(t *testing.T) {
	h, _ := hunt(t, HuntRequest{Budget: time.Hour, Cases: 50}, refusing)
	assert.Empty(t, h.Findings)
	assert.Equal(t, judge.CouldNotTell, h.Outcome)
	h, _ = hunt(t, HuntRequest{Budget: time.Hour, Cases: 50}, flawless)
	assert.Equal(t, judge.Passed, h.Outcome)
}

func TestAHuntThatMostlyCouldNotRunIsNoPass(t *testing.T) {
	h, _ := hunt(t, HuntRequest{Budget: time.Hour, Cases: 50}, when(func(c cases.Case) bool { return c.Kind != model.IC2C }, skipping))
	assert.Positive(t, h.Sound)
	assert.Equal(t, judge.CouldNotTell, h.Outcome)
}

func TestAHuntWithRepeatsInDoubtIsNoPass(t *testing.T) {
	h, _ := hunt(t, HuntRequest{Budget: time.Hour, Cases: 500}, when(func(c cases.Case) bool { return c.Period > 0 }, func(r *baselines.Result) {
		r.Watch = model.Metrics{model.RepeatsInDoubt: 1}
	}))
	assert.NotEmpty(t, h.Unproven)
	assert.Equal(t, judge.CouldNotTell, h.Outcome)
}

func TestTheBudgetEndsAnEndlessHuntAndLosesNoFailure(t *testing.T) {
	h, _ := hunt(t, HuntRequest{Budget: time.Second}, func(r *baselines.Result) { time.Sleep(20 * time.Millisecond); crashing(r) })
	members := 0
	for _, f := range h.Findings {
		members += len(f.Members)
	}
	assert.Equal(t, h.Failing, members)
	assert.NotEqual(t, judge.Passed, h.Outcome)
}

func TestAHuntThatRunsOutOfTimeStillRunsItsLeakChecks(t *testing.T) {
	const draws = 3000
	runner, targets, _ := fakeRunner(when(func(c cases.Case) bool { return c.Churn > 0 }, crashing))
	record, cut := runner.record, false
	runner.record = func(ctx context.Context, job harness.Job) ([]*baselines.Run, error) {
		if cut {
			return record(ctx, job)
		}
		cut, job.Cases = true, job.Cases[:draws]
		_, err := record(ctx, job)
		<-ctx.Done()
		return nil, cmp.Or(err, context.Cause(ctx))
	}
	h := new(HuntResult)
	var failures []*shrinker
	synctest.Test(t, func(t *testing.T) {
		var err error
		end := time.Now().Add(time.Minute)
		failures, err = runner.search(t.Context(), targets[0], HuntRequest{Seed: 1, Cases: 2 * draws}, h, deadlines{end, end, time.Second, time.Hour})
		require.NoError(t, err)
	})
	want := 0
	for i := range h.Draws {
		want += min(Draw(1, i).Churn, 1)
	}
	require.Positive(t, want)
	assert.Len(t, failures, want)
}

func TestAHuntDoubtsACaseThatNeverEnds(t *testing.T) {
	for name, q := range map[string]struct {
		HuntRequest
		hangs func(cases.Case) bool
	}{
		"in a short hunt":       {HuntRequest{Budget: 6 * time.Second}, func(c cases.Case) bool { return c.String() == Draw(0, 20).String() }},
		"among the leak checks": {HuntRequest{Budget: time.Minute}, func(c cases.Case) bool { return c.Churn > 0 }},
		"for want of time":      {HuntRequest{Budget: time.Minute, Cases: 5000}, func(cases.Case) bool { return false }},
	} {
		synctest.Test(t, func(t *testing.T) {
			runner, targets, _ := fakeRunner(func(*baselines.Result) { time.Sleep(50 * time.Millisecond) })
			record := runner.record
			runner.record = func(ctx context.Context, job harness.Job) ([]*baselines.Run, error) {
				job.Cases = slices.DeleteFunc(job.Cases, func(e cases.Entry) bool { return q.hangs(e.Case) })
				_, _ = record(ctx, job)
				<-ctx.Done()
				return nil, context.Cause(ctx)
			}
			h, err := runner.Hunt(t.Context(), targets[0], q.HuntRequest)
			require.NoError(t, err)
			assert.Equal(t, judge.CouldNotTell, h.Outcome, name)
			assert.Equal(t, q.Cases == 0, len(h.Stalled) > 0, name)
		})
	}
}

func TestStalledCases(t *testing.T) {
	drawn := []cases.Case{Draw(1, 0), Draw(1, 1), Draw(1, 2), Draw(1, 3), Draw(1, 4)}
	since := time.Unix(100, 0)
	ended := func(seconds ...int64) map[string]time.Time {
		at := map[string]time.Time{}
		for i, s := range seconds {
			if s > 0 {
				at[drawn[i].String()] = time.Unix(s, 0)
			}
		}
		return at
	}
	assert.Empty(t, stalled(drawn, ended(1, 2, 0, 101), since))
	assert.Equal(t, drawn[1:2], stalled(drawn, ended(1, 0, 2, 101), since))
	assert.Equal(t, drawn[2:3], stalled(drawn, ended(1, 2), since))

	drawn[1], drawn[3] = Draw(1, largeEvery-1), Draw(1, 2*largeEvery-1)
	require.True(t, drawn[1].StaysOnGPU() && drawn[3].StaysOnGPU())
	assert.Equal(t, drawn[1:2], stalled(drawn, ended(1, 0, 2, 0, 3), since), "the first large case holds up the second")
	assert.Empty(t, stalled(drawn, ended(1, 101, 2, 0, 3), since), "the second waits for its turn")
	assert.Empty(t, stalled(drawn, ended(1, 2, 3, 0, 101), since), "the second may only just have started")
	assert.Equal(t, drawn[4:], stalled(drawn, ended(1, 2, 3, 101), since), "a small case does not wait for large ones")
	skipped := ended(1, 0, 2, 0, 3)
	skipped[drawn[1].String()] = declined
	assert.Equal(t, drawn[3:4], stalled(drawn, skipped, since))
}

func TestHuntReportsWhatTheCatalogueOnlyReadAbout(t *testing.T) {
	cuda110 := model.Library{Backend: model.CuFFT, Version: "10.2.1"}
	runner, targets, _ := fakeRunnerOf(cuda110, when(func(c cases.Case) bool { return c.After == model.Failure }, func(r *baselines.Result) {
		r.Status, r.Outputs, r.Stop = model.Errored, nil, model.Stop{Phase: model.Planning, Cause: "CUFFT_INTERNAL_ERROR"}
	}))
	h, err := runner.Hunt(t.Context(), targets[0], HuntRequest{Seed: 1, Budget: time.Hour, Cases: 1000})
	require.NoError(t, err)
	assert.Equal(t, judge.Regression, h.Outcome)
	for _, k := range h.Catalogued {
		assert.NotEqual(t, "CUFFT-0035", k.Defect.ID)
	}
}
