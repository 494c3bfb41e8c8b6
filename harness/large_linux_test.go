package harness_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
)

// layouts have a batch of 23, and between them every order of axes, size of element and kind of gap.
var layouts = []string{
	"c2c-f64-12-noise", "c2c-f32-4x6-noise+idist=1+istride=23+odist=1+ostride=24", "ic2c-f16-2x4x8-noise+iembed=2x5x9+ostride=2+ooffset=1",
	"r2c-f32-6x10-noise+inplace", "r2c-bf16-16-noise+ostride=2+idist=20+ioffset=2", "c2r-f64-3x1x7-noise+oembed=3x2x9+workarea",
	"r2c-f32-1-noise+odist=3", "c2r-f16-8-noise+inplace+graph+stream", "c2c-f32-10-tone+callback=both+threads=2+idist=13",
}

func TestRepeatedMembersGiveTheResultsOfTheDistinctOnes(t *testing.T) {
	t.Parallel()
	var names []string
	for _, layout := range layouts {
		names = append(names, layout+"+batch=23+period=9", layout+"+batch=9")
	}
	results := record(t, job(t, newLibrary(t), names...)).Results
	require.Len(t, results, len(names))
	for i := 0; i < len(results); i += 2 {
		repeated, plain := results[i], results[i+1]
		c := judge.One(nil, &repeated)
		require.Equal(t, judge.New, c.Verdict, "%s: %s", c.Name, c.Reason)
		assert.Equal(t, plain.Input, repeated.Input, c.Name)
		assert.Equal(t, plain.Outputs, repeated.Outputs, c.Name)
	}
}

// A period puts a case on the GPU, so its twin shows what the host's watches count.
func TestTheKernelsCountWhatTheHostDoes(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"gaps", "underrun", "work-overrun", "clobber", "copies-guard", "copies-work-guard"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			names := []string{"r2c-f32-60-noise+ostride=2+workarea+ooffset=1+batch=23", "c2c-f16-8-noise+ostride=2+workarea+ioffset=3+batch=23"}
			results := record(t, job(t, newLibrary(t, fault), append(names, names[0]+"+period=3", names[1]+"+period=7")...)).Results
			for i := range names {
				assert.NotEmpty(t, results[i].Watch)
				assert.Equal(t, results[i].Watch, results[i+len(names)].Watch)
			}
		})
	}
}

func TestAFaultInARepeatedMemberShows(t *testing.T) {
	t.Parallel()
	for fault, want := range map[string]model.Metrics{
		"last-member":    {model.RepeatsDiffer: 16},
		"last-unwritten": {model.Unwritten: 16, model.RepeatsDiffer: 16},
		"last-unstable":  {model.Unstable: 1, model.Wobbling: 1},
		"last-rounding":  {},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			var names []string
			for _, precision := range []string{"f32", "f64", "f16"} {
				names = append(names, fmt.Sprintf("c2c-%s-16-noise+batch=23+period=7", precision))
			}
			names = append(names, "c2c-f32-16-noise+batch=70001+period=7", "c2c-f32-16-noise+batch=70001+period=9+odist=1+ostride=70001")
			for _, r := range record(t, job(t, newLibrary(t, fault), names...)).Results {
				assert.Contains(t, r.Watch, model.RepeatsDigest, "%s", r.Case)
				delete(r.Watch, model.RepeatsDigest)
				assert.Equal(t, want, r.Watch, "%s", r.Case)
			}
		})
	}
}

// Each twin with no period shows what the judge makes of the same fault.
func TestAPeriodTurnsNoFailureIntoAPass(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		fault, name string
		want        judge.Outcome
	}{
		{"last-gain", "c2r-bf16-512-noise", judge.CouldNotTell},
		{"last-gain", "c2c-f32-64-noise", judge.CouldNotTell},
		{"last-elsewhere", "c2c-f32-64-noise+graph", judge.Regression},
		{"last-elsewhere", "c2c-f32-64-noise+threads=2", judge.Regression},
	} {
		results := record(t, job(t, newLibrary(t, row.fault), row.name+"+batch=23", row.name+"+batch=23+period=7")).Results
		assert.Equal(t, judge.Regression, outcomeOf(results[0]), row.name)
		assert.Equal(t, row.want, outcomeOf(results[1]), row.name)
	}
}

func TestARepeatIsHeldToItsOwnScale(t *testing.T) {
	t.Parallel()
	// The last member repeats the third.
	for _, row := range []struct {
		fault, transform string
		values           array.Array
	}{
		{"last-member", "c2c-f32-2", array.Of([]complex64{1, 2, 3, 4, 1e-7, 2e-7})},
		{"last-member", "c2c-f64-2", array.Of([]complex128{1e175, 2e175, 3e175, 4e175, 1e159, 2e159})},
		{"last-zero", "r2c-f32-2", array.Of([]float32{1, 2, 3, 4, 1e-7, 2e-7})},
		{"last-rounding", "c2c-f64-2", array.Of([]complex128{1e-300, 2e-300, 3e-300, 4e-300, 5e-300, 6e-300})}, // It is sound, so must not fail.
	} {
		j := job(t, newLibrary(t, row.fault), "c2c-f32-8-noise")
		j.Files = oneFile(row.values.Data)
		j.Cases[0].Case = cases.MustParse(row.transform + "-data+batch=6+file=0000000000000000+period=3")
		assert.Equal(t, judge.CouldNotTell, outcomeOf(record(t, j).Results[0]), "%s in %s", row.fault, row.transform)
	}
}

func TestAKnownFaultInARepeatHidesNoOther(t *testing.T) {
	t.Parallel()
	const name = "c2c-f64-64-noise+batch=23+period=7"
	with := func(faults ...string) *baselines.Result {
		return &record(t, job(t, newLibrary(t, faults...), name)).Results[0]
	}
	old := with("tenth-member")
	assert.False(t, judge.One(old, with("tenth-member")).Fails)
	for _, faults := range [][]string{{"tenth-member", "last-gain"}, {"tenth-member", "last-unstable"}, {"last-member"}} {
		assert.True(t, judge.One(old, with(faults...)).Fails, "%v", faults)
	}
	assert.True(t, judge.One(with("last-member"), with("last-member", "last-negated")).Fails, "the same member is wrong in another way")

	rounded := judge.One(with(), with("last-rounding"))
	assert.True(t, rounded.Changed)
	assert.Equal(t, judge.Equivalent, rounded.Verdict)
}

// outcomeOf judges a result as that of a built-in case, which has the most excuses.
func outcomeOf(r baselines.Result) judge.Outcome {
	r.Named = false
	_, outcome := judge.Decide(judge.New, judge.One(nil, &r).Findings)
	return outcome
}

func TestAWideCaseNeedsLittleOfTheHost(t *testing.T) {
	t.Parallel()
	needs := cases.MustParse("r2c-f32-39-noise+batch=2+odist=4294967296").Needs(1, true)
	assert.Greater(t, needs.GPU, int64(32<<30))
	assert.Less(t, needs.Host, int64(16<<20))

	const wide = "r2c-f32-39-noise+batch=2+odist=34000000+ostride=2"
	assert.Equal(t, model.Metrics{model.GapBytes: 8}, record(t, job(t, newLibrary(t, "gaps"), wide)).Results[0].Watch)
}

func TestAnEarlierUseNeedsMemoryOfItsOwn(t *testing.T) {
	t.Parallel()
	plain, used := cases.MustParse("c2c-f32-65536-noise"), cases.MustParse("c2c-f32-65536-noise+after=direction")
	assert.GreaterOrEqual(t, used.Needs(1, true).GPU, 2*plain.Needs(1, true).GPU)
}

func TestACaseThatCannotBeWatchedOrHeldIsSkipped(t *testing.T) {
	t.Parallel()
	for variable, name := range map[string]string{
		"STANDIN_NO_JIT=1": "c2c-f32-8-noise+batch=9+period=3", "STANDIN_FREE=2000": "c2c-f32-8-noise+batch=2+odist=1000000000",
	} {
		l := newLibrary(t)
		l.env = append(l.env, variable)
		r := record(t, job(t, l, name)).Results[0]
		assert.Equal(t, model.Skipped, r.Status, variable)
		assert.Equal(t, variable == "STANDIN_NO_JIT=1", r.Watch[model.SkippedWithRoom] > 0, variable)
	}
}

// oneFile is the input of every case.
type oneFile []byte

func (f oneFile) Input(string) ([]byte, error) { return f, nil }

func TestARepeatMayRoundToThePoisonsValue(t *testing.T) {
	t.Parallel()
	// The outputs are 203.125 in f16, which is 0x5a59. Rounding makes one of the last member's 0x5a5a.
	j := job(t, newLibrary(t, "last-rounding"), "c2c-f32-8-noise")
	j.Files = oneFile(bytes.Repeat([]byte{0x59, 0x5a, 0, 0, 0, 0, 0, 0}, 3))
	j.Cases[0].Case = cases.MustParse("c2r-f16-2-data+batch=5+file=0000000000000000+period=3")
	r := record(t, j).Results[0]
	assert.Equal(t, model.Ran, r.Status)
	assert.Equal(t, judge.Passed, outcomeOf(r))
}

func TestOtherWorkersCrowdOutNoLargeCase(t *testing.T) {
	t.Parallel()
	names := append(manySeeds("+callback"), manyLarge()[:4]...)
	j := job(t, newLibrary(t).with("STANDIN_FREE=1280"), names...) // Two other workers would take it all.
	j.Limits.Workers = 3
	for _, r := range record(t, j).Results {
		assert.Equal(t, model.Ran, r.Status, r.Detail)
	}

	j.InOrder, j.NoPostponing = true, true
	assert.Equal(t, model.Skipped, record(t, j).Results[len(names)-1].Status)
}

func manyLarge() (names []string) {
	for n := 2; n < 30; n++ {
		names = append(names, fmt.Sprintf("c2c-f32-%d-noise+batch=9+period=3", n))
	}
	return names
}

func TestAFaultInALargeCaseCostsNoneOfThoseBesideIt(t *testing.T) {
	t.Parallel()
	for workers := 1; workers <= 2; workers++ {
		j := job(t, newLibrary(t, "crash=7", "illegal=8", "last-member=20"), manyLarge()...)
		j.Limits.Workers = workers
		for _, r := range record(t, j).Results {
			faulty := slices.Contains([]int{7, 8, 20}, r.Case.Dims[0])
			assert.Equal(t, faulty, outcomeOf(r) != judge.Passed, "%s: %s", r.Case, r.Detail)
		}
	}
}

func TestACrashDoesNotHideWhatTheLargeCaseBeforeItDid(t *testing.T) {
	t.Parallel()
	var names []string
	for n := 11; n <= 15; n++ {
		names = append(names, fmt.Sprintf("c2c-f32-%d-noise+batch=23+period=7", n))
	}
	for range 10 {
		l := newLibrary(t, "crash=11", "crash=12", "underrun-first=13", "crash=14", "crash=15").with("STANDIN_MARK=" + filepath.Join(t.TempDir(), "mark"))
		assert.EqualValues(t, 4, record(t, job(t, l, names...)).Results[2].Watch[model.GuardBytes])
	}
}

func TestACrashInFreeingALargeCasesMemoryShows(t *testing.T) {
	t.Parallel()
	const name = "c2c-f32-8-noise+batch=2+odist=34000000"
	freeing := record(t, job(t, newLibrary(t).with("STANDIN_FREE_CRASH=1"), name)).Results[0]
	assert.Equal(t, judge.Regression, outcomeOf(freeing))
	executing := record(t, job(t, newLibrary(t, "crash"), name)).Results[0]
	assert.True(t, judge.One(&executing, &freeing).Fails, "a known crash of the case does not excuse it")
}

func TestAnAllocationForALaterCaseSkipsNoOther(t *testing.T) {
	t.Parallel()
	j := job(t, newLibrary(t).with("STANDIN_MEMORY=400000000"), append(manyLarge()[:4], "c2c-f32-8-noise+batch=2+odist=100000000")...)
	var statuses []model.Status
	for _, r := range record(t, j).Results {
		statuses = append(statuses, r.Status)
	}
	assert.Equal(t, []model.Status{model.Ran, model.Ran, model.Ran, model.Ran, model.Skipped}, statuses)
}
