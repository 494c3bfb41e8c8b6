package judge

import (
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/compare"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/model"
)

func builtinRun(t *testing.T, release string) *baselines.Run {
	t.Helper()
	run, err := baselines.Builtin("cuda-" + release)
	require.NoError(t, err)
	return run
}

func gapCaseOf(t *testing.T, c *Comparison) *Case {
	t.Helper()
	for _, k := range c.Cases {
		if k.Name == gapCase {
			return k
		}
	}
	require.FailNow(t, "no case "+gapCase)
	return nil
}

const gapCase = "r2c-f32-65536-noise+batch=4+ostride=2"

func TestAFailureIsNamedOnlyInTheReleasesOfItsDefect(t *testing.T) {
	t.Parallel()
	run := builtinRun(t, "12.3")
	assert.Equal(t, "CUFFT-0001", gapCaseOf(t, Compare(Question{New: run})).Defect.ID)
	run.Environment = builtinRun(t, "12.4").Environment
	assert.Nil(t, gapCaseOf(t, Compare(Question{New: run})).Defect)
}

// without returns a copy of a run as an older fftdrift, whose suite lacked a case, would have recorded it.
func without(run *baselines.Run, name string) *baselines.Run {
	older := *run
	older.Name, older.Builtin = "older", false
	older.Results = slices.DeleteFunc(slices.Clone(run.Results), func(r baselines.Result) bool { return r.Case.String() == name })
	return &older
}

func TestANewBuiltInCaseFailsOnlyForWhatTheBaselinesLibraryLacks(t *testing.T) {
	t.Parallel()
	judged := func(old string, change func(*baselines.Result)) *Case {
		run := builtinRun(t, "12.3")
		change(run.ByName()[gapCase])
		return gapCaseOf(t, Compare(Question{Old: without(builtinRun(t, old), gapCase), New: run, Basis: Promoted}))
	}
	unchanged := func(*baselines.Result) {}
	for _, old := range []string{"12.3", "12.1"} {
		k := judged(old, unchanged)
		assert.True(t, k.Known && !k.Fails, old)
	}
	assert.True(t, judged("12.4", unchanged).Fails, "the baseline's library is sound")
	assert.True(t, judged("12.3", func(r *baselines.Result) { r.Named = true }).Fails, "it is the user's own case")
	assert.True(t, judged("12.3", func(r *baselines.Result) { r.Watch.Raise(model.GuardBytes, 8) }).Fails, "it has another fault too")
	assert.True(t, gapCaseOf(t, Compare(Question{New: builtinRun(t, "12.3"), Basis: ToleranceAlone})).Fails, "there is no baseline")
}

func TestAModuleWithNoBaselineIsExcusedOnlyItsCuFFTsLossesOfAccuracy(t *testing.T) {
	t.Parallel()
	const lossCase = "c2c-f16-32768x2-noise"
	failing := func(module model.Backend, cufft, gpu string) (names []string) {
		run := builtinRun(t, "12.3")
		run.Environment.Library = model.Library{Backend: model.Python + module, Version: "2.3", CuFFT: cufft}
		run.Environment.GPU.Model, run.Environment.Module = gpu, &model.Module{Framework: module == "torch.fft"}
		for _, k := range Compare(Question{New: run, Basis: ToleranceAlone}).Cases {
			if k.Fails {
				names = append(names, k.Name)
			}
		}
		return names
	}
	assert.NotContains(t, failing("torch.fft", "11.0.12", "H100"), lossCase)
	assert.Contains(t, failing("torch.fft", "11.0.12", "H100"), gapCase)
	assert.Contains(t, failing("torch.fft", "", "H100"), lossCase, "it loaded no cuFFT")
	assert.Contains(t, failing("torch.fft", "11.0.12", ""), lossCase, "it ran on the CPU")
	assert.Contains(t, failing("kernels", "11.0.12", "H100"), lossCase, "it may never call cuFFT")
}

// spoiled judges a release's built-in run against itself, with a change to the errors of one case.
func spoiled(t *testing.T, release, name string, policy Policy, spoil func(old, current *compare.Errors)) *Case {
	t.Helper()
	old, current := builtinRun(t, release), builtinRun(t, release)
	out := &current.ByName()[name].Outputs[0]
	out.Digest = model.Sum(nil)
	spoil(&old.ByName()[name].Outputs[0].Errors, &out.Errors)
	all := Compare(Question{Old: old, New: current, Policy: policy}).Cases
	return all[slices.IndexFunc(all, func(k *Case) bool { return k.Name == name })]
}

func TestAnExcuseKeepsToItsRecordsReleasesAndPlaces(t *testing.T) {
	t.Parallel()
	const erratic = "c2r-bf16-32768-noise+batch=2+inplace"
	record, err := defects.ByID("CUFFT-0008")
	require.NoError(t, err)
	waiver := Policy{Waivers: []Waiver{{Defect: record, Expires: toml.LocalDate{Year: 2100, Month: 1, Day: 1}}}}
	larger := func(_, e *compare.Errors) { e.L2, e.Peak, e.Extent.Bins = 1e28, 1e30, e.Extent.Bins+1 }
	nans := func(_, e *compare.Errors) { e.NonFinite += 1000 }
	spread := func(_, e *compare.Errors) { e.Extent.Members, e.Extent.Before = 2, 0 }
	moved := func(_, e *compare.Errors) { e.Extent.Before, e.Extent.After = 0, 1 }
	for name, test := range map[string]struct {
		release string
		policy  Policy
		spoil   func(old, current *compare.Errors)
		fails   bool
	}{
		"erratic values may grow":             {"12.0", Policy{}, larger, false},
		"erratic values may be NaN":           {"12.0", Policy{}, nans, false},
		"they are not erratic in 13.4":        {"13.4", Policy{}, nans, true},
		"they may not spread":                 {"12.0", Policy{}, spread, true},
		"they may not move":                   {"12.0", Policy{}, moved, true},
		"the baseline must name its members":  {"12.0", Policy{}, func(old, e *compare.Errors) { old.Extent, e.NonFinite = nil, 1 }, true},
		"a waiver covers the later members":   {"13.4", waiver, nans, false},
		"a waiver does not cover the first":   {"13.4", waiver, moved, true},
		"nor the first along with the others": {"13.4", waiver, spread, true},
	} {
		assert.Equal(t, test.fails, spoiled(t, test.release, erratic, test.policy, test.spoil).Fails, name)
	}
	assert.True(t, spoiled(t, "12.0", "c2c-f16-32768x2-noise", Policy{}, larger).Fails, "this defect is not erratic")
}

func TestARecordExplainsNoOtherSymptomAndNoLargerError(t *testing.T) {
	t.Parallel()
	run := builtinRun(t, "12.3")
	record := func(name string, library model.Library, change func(*baselines.Result)) *defects.Record {
		r := builtinRun(t, "12.3").ByName()[name]
		change(r)
		return Alone(r, model.Environment{Library: library}).Defect
	}
	const slight, unsteady = "c2c-f32-124-noise+batch=2", "r2c-bf16-2-noise+batch=8+odist=1+ostride=8"
	library, unchanged := run.Environment.Library, func(*baselines.Result) {}
	replay := func(r *baselines.Result) { r.Watch.Raise(model.ReplayDiffers, 1) }
	assert.Equal(t, "CUFFT-0012", record(slight, library, unchanged).ID)
	assert.Nil(t, record(slight, library, func(r *baselines.Result) { r.Outputs[0].Errors.L2 *= 2 }))
	assert.Nil(t, record(slight, library, func(r *baselines.Result) { r.Watch.Raise(model.GuardBytes, 8) }))
	assert.Nil(t, record(slight, model.Library{Backend: model.FFTW, Version: library.Version}, unchanged))
	assert.Nil(t, record(slight, library, replay), "this record's results repeat")
	assert.NotNil(t, record(unsteady, library, replay))
}

func TestASymptomHoldsOnlyInTheReleasesWhereItWasSeen(t *testing.T) {
	t.Parallel()
	crashed := &baselines.Result{Case: cases.MustParse("r2c-f32-100x131-noise+gpus=2+inplace"), Status: model.Crashed}
	assert.NotNil(t, Alone(crashed, builtinRun(t, "11.7").Environment).Defect)
	assert.Nil(t, Alone(crashed, builtinRun(t, "11.8").Environment).Defect)
}

func TestARunDoesNotExcuseItself(t *testing.T) {
	t.Parallel()
	run := builtinRun(t, "13.0")
	assert.Equal(t, Regression, Compare(Question{New: run}).Outcome)
	assert.Equal(t, CouldNotTell, Compare(Question{Old: run, New: run}).Outcome)
	renamed := *run
	renamed.Name = "copy"
	assert.Equal(t, CouldNotTell, Compare(Question{Old: run, New: &renamed}).Outcome)
}

func TestAWaiverOfADefectCoversOnlyThatDefect(t *testing.T) {
	t.Parallel()
	record, err := defects.ByID("CUFFT-0001")
	require.NoError(t, err)
	waive := func(w Waiver, run *baselines.Run) *Comparison {
		w.Defect, w.Reason, w.Expires = record, "why", toml.LocalDate{Year: 2100, Month: 1, Day: 1}
		require.NoError(t, w.Check())
		return Compare(Question{Old: builtinRun(t, "12.4"), New: run, Policy: Policy{Waivers: []Waiver{w}}})
	}
	run := builtinRun(t, "12.3")
	for _, k := range waive(Waiver{}, run).Cases {
		assert.Equal(t, k.Defect == record, k.Waiver != nil, k.Name)
	}
	assert.True(t, gapCaseOf(t, waive(Waiver{Cases: []string{"r2c-f64-*"}}, run)).Fails)
	assert.True(t, gapCaseOf(t, waive(Waiver{Versions: []model.Version{"11.0.2"}}, run)).Fails)

	result := run.ByName()[gapCase]
	result.Outputs[0].Errors.L2 = 15 // within tolerance, and far above the baseline's
	assert.Contains(t, gapCaseOf(t, waive(Waiver{}, run)).Reason, "does not cover degraded")
	result.Watch.Raise(model.GuardBytes, 8)
	assert.Nil(t, gapCaseOf(t, waive(Waiver{}, run)).Waiver)
}

func TestALossOfAccuracyThatTheBaselineHasExplainsNoFurtherLoss(t *testing.T) {
	t.Parallel()
	const name = "c2c-f64-5000-noise"
	named := func(old string) *defects.Record {
		run := builtinRun(t, "13.4")
		out := &run.ByName()[name].Outputs[0]
		out.Digest, out.Errors.L2 = model.Sum([]byte("other bits")), 1.7*out.Errors.L2
		all := Compare(Question{Old: builtinRun(t, old), New: run}).Cases
		k := all[slices.IndexFunc(all, func(k *Case) bool { return k.Name == name })]
		require.Equal(t, Degraded, k.Verdict, k.Reason)
		return k.Defect
	}
	assert.Equal(t, "CUFFT-0006", named("12.0").ID)
	assert.Nil(t, named("13.3"))
	assert.Nil(t, named("13.4"))
}

func TestARecordExplainsOnlyItsOwnSymptomsOnASharedPlan(t *testing.T) {
	t.Parallel()
	run := builtinRun(t, "13.4")
	r := run.ByName()["r2c-f16-32768-noise+batch=2+inplace"]
	require.NotNil(t, Alone(r, run.Environment).Defect)
	r.Shared = &baselines.Result{Case: r.Case, Status: model.Crashed, Detail: "died of SIGSEGV"}
	assert.Nil(t, Alone(r, run.Environment).Defect)
}

func TestARecordThatWasOnlyReadAboutNamesItsOwnErrorAndExcusesNone(t *testing.T) {
	t.Parallel()
	onAda := func(stop model.Stop) *Case {
		old, run := builtinRun(t, "11.7"), builtinRun(t, "11.7")
		run.Builtin, run.Environment.GPU.Architecture = false, "8.9"
		failed := run.ByName()[gapCase]
		*failed = baselines.Result{Case: failed.Case, Input: failed.Input, Status: model.Errored, Stop: stop}
		return gapCaseOf(t, Compare(Question{Old: old, New: run, Basis: Builtin}))
	}
	reported := onAda(model.Stop{Phase: model.Planning, Cause: "CUFFT_INTERNAL_ERROR"})
	assert.Equal(t, "CUFFT-0022", reported.Defect.ID)
	assert.True(t, reported.Fails)
	assert.Nil(t, onAda(model.Stop{Phase: model.Planning, Cause: "CUFFT_SETUP_FAILED"}).Defect)
	assert.Nil(t, onAda(model.Stop{Phase: model.Executing}).Defect)
}

func TestABaselineThatDidNotTryACaseLeavesItToTheCatalogue(t *testing.T) {
	t.Parallel()
	const large = "c2r-f32-16-noise+api=many64+odist=1+ostride=286331154"
	run, busy := builtinRun(t, "12.9"), without(builtinRun(t, "12.9"), large)
	busy.Recorded = run.Recorded.AddDate(0, 0, -1)
	busy.Results = append(busy.Results, baselines.Result{Case: cases.MustParse(large), Status: model.Skipped})
	assert.Equal(t, Passed, Compare(Question{Old: busy, New: run, Basis: Promoted}).Outcome)
	small := Compare(Question{Old: without(run, large), New: busy, Basis: Promoted})
	assert.Equal(t, Passed, small.Outcome)
	assert.Empty(t, small.Warnings, "a case that neither run tried needs no promotion")

	unmeasured := without(run, large)
	unmeasured.Environment.Library.Version = "11.2.3" // CUDA 12.5
	assert.Equal(t, Passed, Compare(Question{Old: unmeasured, New: run, Basis: Promoted}).Outcome)
}

func TestABusyGPUMaySkipALargeBuiltInCase(t *testing.T) {
	t.Parallel()
	const large = "c2r-f32-16-noise+api=many64+odist=1+ostride=286331154"
	skipping := func(named bool) *baselines.Run {
		run := builtinRun(t, "13.4")
		run.Builtin, run.Name, run.Environment.Host = false, "busy", "busy"
		*run.ByName()[large] = baselines.Result{Case: cases.MustParse(large), Named: named, Status: model.Skipped}
		return run
	}
	mended := builtinRun(t, "13.4")
	mended.Builtin = false
	sound := mended.ByName()[large]
	sound.Watch, sound.Outputs = nil, mended.ByName()["c2r-f32-16-noise"].Outputs
	for named, want := range map[bool]Outcome{false: Passed, true: CouldNotTell} {
		assert.Equal(t, want, Compare(Question{Old: mended, New: skipping(named), Basis: Promoted}).Outcome)
	}

	pair := []*Comparison{Compare(Question{New: mended}), Compare(Question{New: skipping(false)})}
	assert.Empty(t, Peers(pair)[0].Odd)

	withRoom := skipping(false)
	withRoom.ByName()[large].Watch.Raise(model.SkippedWithRoom, 1)
	assert.Equal(t, CouldNotTell, Compare(Question{Old: mended, New: withRoom, Basis: Promoted}).Outcome)
}

func TestWrongValuesMayNotSpreadToTheRepeats(t *testing.T) {
	t.Parallel()
	result := func(l2 float64, watch model.Metrics) *baselines.Result {
		outputs := []baselines.Output{{Errors: compare.Errors{L2: l2}}}
		return &baselines.Result{Case: cases.MustParse("c2c-f32-64-noise+batch=1000+period=7"), Status: model.Ran, Watch: watch, Outputs: outputs}
	}
	atTheStart := result(1e6, model.Metrics{model.RepeatsDiffer: 100})
	assert.False(t, One(atTheStart, atTheStart).Fails)
	assert.True(t, One(atTheStart, result(1e6, nil)).Fails)
	assert.False(t, One(atTheStart, result(1, nil)).Fails)
}

func TestPeersMustAgreeOnTheBitsOfRepeats(t *testing.T) {
	t.Parallel()
	signature := func(digest int64) string {
		c := cases.MustParse("c2c-f32-64-noise+batch=1000+period=7")
		r := &baselines.Result{Case: c, Status: model.Ran, Watch: model.Metrics{model.RepeatsDigest: digest}, Outputs: make([]baselines.Output, 1)}
		return vote{Case: One(nil, r)}.signature()
	}
	assert.NotEqual(t, signature(1), signature(2))
}

func TestWrongRepeatsMayChangeTheirBitsOnlyInABuiltInCasesCataloguedDefect(t *testing.T) {
	t.Parallel()
	library := builtinRun(t, "13.4").Environment.Library
	fails := func(name string, named bool, wrong, digest int64) bool {
		result := func(wrong, digest int64) *baselines.Result {
			watch := model.Metrics{model.RepeatsDiffer: wrong, model.RepeatsDigest: digest}
			return &baselines.Result{Case: cases.MustParse(name), Named: named, Status: model.Ran, Watch: watch, Outputs: make([]baselines.Output, 1)}
		}
		c := newCase(cases.MustParse(name), result(100, 1), result(wrong, digest))
		setting{library: library}.judge(c)
		return c.Fails
	}
	const catalogued, other = "r2c-f16-4096-noise+batch=524300+inplace+period=7", "r2c-f32-4096-noise+batch=524300+inplace+period=7"
	assert.False(t, fails(catalogued, false, 100, 2))
	assert.True(t, fails(catalogued, false, 101, 2))
	assert.True(t, fails(catalogued, true, 100, 2))
	assert.True(t, fails(other, false, 100, 2))
	assert.False(t, fails(other, true, 100, 1))
}

func TestARecordExplainsOnlyWhatItsCauseCanDoToTheCase(t *testing.T) {
	t.Parallel()
	suspects := func(name, release string) (ids []string) {
		for _, r := range defects.Suspects(cases.MustParse(name), builtinRun(t, release).Environment.Library, "8.0", true) {
			ids = append(ids, r.ID)
		}
		return ids
	}
	assert.Contains(t, suspects("c2c-f32-64x64x64-noise+batch=16+stream", "11.3"), "CUFFT-0023")
	assert.NotContains(t, suspects("c2c-f32-64x64x64-noise+batch=16", "11.3"), "CUFFT-0023", "it has no earlier work to wait for")
	assert.Contains(t, suspects("c2c-f32-8191-chirp", "10.2"), "CUFFT-0014", "on another GPU, the defect may start sooner")
	assert.NotContains(t, suspects("c2c-f32-65536-chirp", "10.2"), "CUFFT-0014", "a power of two is no Bluestein length on any GPU")

	r, err := defects.ByID("CUFFT-0019")
	require.NoError(t, err)
	assert.True(t, r.Gives(model.Stop{Phase: model.Executing}))
	assert.False(t, r.Gives(model.Stop{Phase: model.Planning, Cause: "CUFFT_INTERNAL_ERROR"}), "it names no status")
}
