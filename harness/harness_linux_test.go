package harness_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/harness"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/testkit/standin"
	"github.com/fftdrift/fftdrift/internal/worker"
	"github.com/fftdrift/fftdrift/internal/worker/bindings"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == harness.WorkerCommand {
		worker.Serve(bindings.Backends())
	}
	os.Exit(m.Run())
}

// library launches the real worker on a stand-in cuFFT, and counts its starts.
type library struct {
	path   string
	env    []string
	starts atomic.Int32
}

func newLibrary(t *testing.T, faults ...string) *library {
	t.Helper()
	return newRelease(t, "12.99.0", faults...)
}

func newRelease(t *testing.T, version string, faults ...string) *library {
	t.Helper()
	driver := standin.DriverDir(t)
	path, err := standin.Install(filepath.Join(t.TempDir(), "lib"), version, faults...)
	require.NoError(t, err)
	return &library{path: path, env: []string{"LD_LIBRARY_PATH=" + driver}}
}

func (l *library) Launch(ctx context.Context, scratch string, device int) (harness.Launch, error) {
	l.starts.Add(1)
	launch, err := harness.Native{Paths: []string{l.path}}.Launch(ctx, scratch, device)
	launch.Command.Env = l.env
	return launch, err
}

func job(t *testing.T, l *library, names ...string) harness.Job {
	t.Helper()
	selection, err := cases.Select(cases.Choice{Cases: names})
	require.NoError(t, err)
	return harness.Job{
		Targets: []harness.Target{{Name: "stand-in", Launcher: l}}, Cases: selection.Entries, Limits: harness.Limits{Workers: 1},
	}
}

func record(t *testing.T, j harness.Job) *baselines.Run {
	t.Helper()
	runs, err := harness.Record(t.Context(), j)
	require.NoError(t, err)
	return runs[0]
}

func assertAllSound(t *testing.T, l *library, names []string) {
	t.Helper()
	for _, r := range record(t, job(t, l, names...)).Results {
		c := judge.One(nil, &r)
		assert.Equal(t, judge.New, c.Verdict, "%s: %s", c.Name, c.Reason)
	}
}

func TestEveryOptionIsSoundOnASoundLibrary(t *testing.T) {
	t.Parallel()
	names := []string{
		"roundtrip-f64-6x5-ramp+inplace+batch=2", "roundtrip-f16-16x8-ones", "laplace-f64-5x4x3-noise+batch=2",
		"convolve-f32-9x30-noise+batch=2", "convolve-f64-12x3-blob+inplace", "r2c-f32-16-noise+batch=9+idist=4",
		"c2c-bf16-16-chirp+batch=3", "r2c-f16-4096-positive", "c2c-f64-5-tone+api=simple+batch=2", "r2c-f32-4x5x6-noise+api=simple",
	}
	for _, kind := range []string{"c2c", "ic2c", "r2c", "c2r"} {
		for _, options := range []string{
			"", "+inplace", "+istride=2+ostride=3", "+istride=3+idist=1+ostride=3+odist=1", "+iembed=7x12+oembed=6x11",
			"+ioffset=2+ooffset=4", "+explicit+inplace", "+api=many+ostride=2", "+api=many64", "+stream+workarea", "+managed",
			"+callback=both+istride=2+ostride=2", "+callback+inplace",
		} {
			names = append(names, kind+"-f32-6x10-noise+batch=3"+options, kind+"-f64-5x9-wide+batch=3"+options)
		}
	}
	assertAllSound(t, newLibrary(t, "print", "keeps-size"), names)
}

func TestAFaultCostsOneCase(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		fault, options string
		verdict        judge.Verdict
		reason         string
	}{
		{"crash", "", judge.Failed, "the process died of SIGSEGV while executing"},
		{"exit", "", judge.Failed, "ended with exit status 3"},
		{"hang", "", judge.Failed, "hung while executing"},
		{"internal", "", judge.Failed, "cufftXtMakePlanMany gave CUFFT_INTERNAL_ERROR"},
		{"illegal", "", judge.Failed, "CUDA_ERROR_ILLEGAL_ADDRESS"},
		{"stream", "+stream", judge.Failed, "cufftSetStream"},
		{"managed", "+managed", judge.Failed, "CUFFT_EXEC_FAILED"},
		{"refuse", "", judge.Unsupported, "CUFFT_INVALID_SIZE"},
		{"no-memory", "", judge.Skipped, "out of GPU memory"},
		{"killed", "", judge.Skipped, "killed from outside"},
		{"scale", "", judge.Wrong, "L2 error"},
		{"bad-bin", "", judge.Wrong, "over the limit"},
		{"nan", "", judge.Wrong, "NaN"},
		{"unwritten", "+batch=3", judge.Wrong, "left 3 of its outputs unwritten"},
		{"idle", "+inplace", judge.Wrong, "L2 error"},
		{"once", "", judge.Unstable, "differ in 64"},
		{"unstable", "", judge.Unstable, "differ in 1 "},
		{"gaps", "+ostride=2", judge.Unsafe, "wrote 8 bytes between the elements"},
		{"gaps", "+ostride=2+istride=3000", judge.Unsafe, "wrote 8 bytes between the elements"}, // filled on the device
		{"unwritten", "+istride=40000", judge.Wrong, "left 1 of its outputs unwritten"},         // in two rounds
		{"underrun", "", judge.Unsafe, "wrote 4 bytes outside"},                                 // It writes the first poison's own value.
		{"underrun", "+inplace+ioffset=2", judge.Unsafe, "wrote 4 bytes outside"},
		{"work-overrun", "+workarea", judge.Unsafe, "wrote 1 bytes outside"},
		{"copies-gap", "+istride=2+ostride=2", judge.Unsafe, "wrote 8 bytes between the elements"},
		{"copies-gap", "+istride=3000+ostride=2", judge.Unsafe, "wrote 8 bytes between the elements"},
		{"copies-guard", "", judge.Unsafe, "wrote 4 bytes outside"},
		{"copies-guard", "+graph", judge.Unsafe, "wrote 4 bytes outside"},
		{"copies-far-guard", "", judge.Unsafe, "wrote 4 bytes outside"},
		{"underrun-elsewhere", "+graph", judge.Unsafe, "wrote 4 bytes outside"},
		{"copies-work-guard", "+workarea+inplace", judge.Unsafe, "wrote 4 bytes outside"},
		{"clobber", "+istride=2", judge.Unsafe, "changed 1 bytes of an input"},
	} {
		t.Run(test.fault+test.options, func(t *testing.T) {
			t.Parallel()
			j := job(t, newLibrary(t, test.fault+"=64"),
				"c2c-f32-32-noise", "c2c-f32-64-noise"+test.options, "c2c-f32-16-noise", "c2c-f32-8-noise")
			if test.fault == "hang" {
				j.Limits.Execute = time.Second
			}
			for i, r := range record(t, j).Results {
				if c := judge.One(nil, &r); i == 1 {
					assert.Equal(t, test.verdict, c.Verdict)
					assert.Contains(t, c.Reason, test.reason)
				} else {
					assert.Equal(t, judge.New, c.Verdict, c.Reason)
				}
			}
		})
	}
}

func TestAStopHoldsWhatRepeats(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "crash=2", "exit=3", "internal=4", "illegal=5", "refuse=6")
	var stops []model.Stop
	for _, r := range record(t, job(t, l, "c2c-f32-2-noise", "c2c-f32-3-noise", "c2c-f32-4-noise", "c2c-f32-5-noise", "c2c-f32-6-noise")).Results {
		stops = append(stops, r.Stop)
	}
	assert.Equal(t, []model.Stop{
		{Phase: model.Executing, Cause: "SIGSEGV"}, {Phase: model.Executing, Cause: "exit status 3"},
		{Phase: model.Planning, Cause: "CUFFT_INTERNAL_ERROR"}, {Phase: model.Executing}, {},
	}, stops)
}

func TestATimeoutIsRetriedOnce(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "plan-hang")
	j := job(t, l, "c2c-f32-8-noise")
	j.Limits.Plan = 20 * time.Millisecond
	r := record(t, j).Results[0]
	assert.Equal(t, model.Hung, r.Status)
	assert.Equal(t, model.Stop{Phase: model.Planning}, r.Stop)
	assert.EqualValues(t, 2, l.starts.Load())
}

func TestAHangThatDoesNotRepeatFails(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "hang-first")
	l.env = append(l.env, "STANDIN_MARK="+filepath.Join(t.TempDir(), "mark"))
	j := job(t, l, "c2c-f32-8-noise", "c2c-f32-8-ones") // The second waits on the same worker, and slows nothing.
	j.Limits.Execute = time.Second
	hung := slices.DeleteFunc(record(t, j).Results, func(r baselines.Result) bool { return len(r.Watch) == 0 })
	require.Len(t, hung, 1)
	assert.Equal(t, model.Ran, hung[0].Status)
	assert.Equal(t, model.Metrics{model.HangsAlone: 1}, hung[0].Watch)
	assert.True(t, judge.One(nil, &hung[0]).Fails)
}

func TestAKnownWriteExcusesNoneElsewhere(t *testing.T) {
	t.Parallel()
	result := func(fault string) *baselines.Result {
		return &record(t, job(t, newLibrary(t, fault), "c2c-f32-64-noise+workarea")).Results[0]
	}
	before, after := result("underrun"), result("work-overrun")
	assert.Equal(t, model.Metrics{model.GuardBytes: 4, model.BeforeOutput: 4}, before.Watch)
	assert.Equal(t, model.Metrics{model.GuardBytes: 1, model.AfterWorkArea: 1}, after.Watch)
	assert.True(t, judge.One(before, after).Fails)
	assert.False(t, judge.One(before, before).Fails)

	totalOnly := *before
	totalOnly.Watch = model.Metrics{model.GuardBytes: 4}
	c := judge.One(&totalOnly, before)
	assert.False(t, c.Fails || c.Changed, "an older baseline has no places")
}

func TestC2RMayOverwriteItsInput(t *testing.T) {
	t.Parallel()
	assert.Zero(t, record(t, job(t, newLibrary(t, "clobber"), "c2r-f32-8x8-noise")).Results[0].Watch)
}

func TestACaseTooLargeIsSkipped(t *testing.T) {
	t.Parallel()
	l := newLibrary(t)
	l.env = append(l.env, "STANDIN_MEMORY=40000000")
	results := record(t, job(t, l, "c2c-f64-2147483648-noise", "c2c-f32-8-noise+ostride=1000000", "c2c-f32-8-noise")).Results
	assert.Contains(t, results[0].Detail, "it needs 64.0 GiB of 16.0")
	assert.Contains(t, results[1].Detail, "cuMemAlloc gave CUDA_ERROR_OUT_OF_MEMORY")
	assert.Equal(t, []model.Status{model.Skipped, model.Skipped, model.Ran},
		[]model.Status{results[0].Status, results[1].Status, results[2].Status})
}

func TestTheEnvironmentIsWhatWasMapped(t *testing.T) {
	t.Parallel()
	l := newLibrary(t)
	file := l.path
	l.path, l.env = filepath.Join(t.TempDir(), "link.so"), append(l.env, "CUFFT_KNOB=1")
	require.NoError(t, os.Symlink(file, l.path))
	data, err := os.ReadFile(file)
	require.NoError(t, err)

	env := record(t, job(t, l, "c2c-f32-8-noise+callback")).Environment
	assert.Equal(t, model.Library{Version: "12.99.0", File: model.File{Path: file, SHA256: model.Sum(data)}}, env.Library)
	assert.Equal(t, standin.Driver, env.Driver.Version)
	assert.Equal(t, "Stand-in GPU", env.GPU.Model)
	assert.Equal(t, map[string]string{"CUFFT_KNOB": "1"}, env.Variables)
	assert.Contains(t, env.Compilers, filepath.Join(filepath.Dir(file), "libnvrtc.so.13"))
}

// lateStart makes each worker but the first take longer to start than a case takes to run.
type lateStart struct {
	*library
	started atomic.Int32
}

func (l *lateStart) Launch(ctx context.Context, scratch string, device int) (harness.Launch, error) {
	if l.starts.Load() > 0 {
		select {
		case <-ctx.Done():
			return harness.Launch{}, ctx.Err()
		case <-time.After(150 * time.Millisecond):
		}
	}
	l.started.Add(1)
	return l.library.Launch(ctx, scratch, device)
}

func TestSlowWorkGetsMoreWorkers(t *testing.T) {
	t.Parallel()
	var names []string
	for n := range 60 {
		names = append(names, fmt.Sprintf("c2c-f32-%d-noise", n+1))
	}
	l := &lateStart{library: newLibrary(t, "slow")}
	j := job(t, l.library, names...)
	j.Targets[0].Launcher, j.Limits.Workers = l, 8
	record(t, j)
	assert.Greater(t, l.started.Load(), int32(1))
	assert.LessOrEqual(t, l.started.Load(), int32(8))
}

func TestAnExclusiveGPUTakesTargetsInTurn(t *testing.T) {
	t.Parallel()
	sound, scaled := newLibrary(t), newLibrary(t, "scale")
	sound.env = append(sound.env, "STANDIN_MODE=3")
	j := job(t, sound, "r2c-f32-8-noise")
	j.Targets, j.Limits.Workers = append(j.Targets, harness.Target{Launcher: scaled}), 0
	j.Finished = func(target int, _ *baselines.Result, _ []array.Array) error {
		assert.EqualValues(t, target, scaled.starts.Load())
		return nil
	}
	runs, err := harness.Record(t.Context(), j)
	require.NoError(t, err)
	assert.Equal(t, judge.Wrong, judge.One(&runs[0].Results[0], &runs[1].Results[0]).Verdict)
}

func TestRememberedFiguresNeverStandInForAnExecution(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	outputs := func(l *library) []baselines.Output {
		j := job(t, l, "roundtrip-f32-64-noise")
		j.Cache = cache
		return record(t, j).Results[0].Outputs
	}
	first := outputs(newLibrary(t))
	files, err := filepath.Glob(filepath.Join(cache, "*"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	text, err := os.ReadFile(files[0])
	require.NoError(t, err)

	assert.Equal(t, first, outputs(newLibrary(t)))
	after, err := os.ReadFile(files[0])
	require.NoError(t, err)
	assert.Equal(t, text, after, "nothing was measured again")

	assert.Greater(t, outputs(newLibrary(t, "scale"))[0].Errors.L2, 1e6)

	require.NoError(t, os.WriteFile(files[0], bytes.ReplaceAll(text, []byte(`"l2":`), []byte(`"l2":9`)), 0o600))
	assert.Equal(t, first, outputs(newLibrary(t)), "a damaged line is not believed")
}

// manySeeds returns enough cases with some options for three workers, if each of their plans compiles.
func manySeeds(options string) (names []string) {
	for seed := range 16 {
		names = append(names, fmt.Sprintf("c2c-f32-4-noise+seed=%d%s", seed+2, options))
	}
	return names
}

func TestWorkersStartAtOnceForPlansThatAreSureToCompile(t *testing.T) {
	t.Parallel()
	for _, each := range []struct {
		version, options, mode string
		want                   int32
	}{
		{"12.99.0", "", "0", 3},
		{"10.9.0", "+callback", "0", 3},
		{"12.99.0", "+callback", "3", 1}, // The GPU is exclusive.
	} {
		l := newRelease(t, each.version).with("CUDA_CACHE_PATH="+t.TempDir(), "STANDIN_MODE="+each.mode)
		j := job(t, l, manySeeds(each.options)...)
		j.Limits.Workers = 3
		record(t, j)
		assert.Equal(t, each.want, l.starts.Load(), each)
	}
}

// firstHasNoRoom launches workers of which the first finds its GPU, and then gets no context.
type firstHasNoRoom struct{ *library }

func (l firstHasNoRoom) Launch(ctx context.Context, scratch string, device int) (harness.Launch, error) {
	first := l.starts.Load() == 0
	launch, err := l.library.Launch(ctx, scratch, device)
	if first {
		launch.Command.Env = append(slices.Clone(l.env), "STANDIN_CONTEXT=2")
	}
	return launch, err
}

func TestWorkersThatCrowdEachOtherOutStartAgainInTurn(t *testing.T) {
	t.Parallel()
	l := newLibrary(t)
	j := job(t, l, "c2c-f32-4-noise")
	j.Targets = []harness.Target{{Name: "first", Launcher: firstHasNoRoom{l}}, {Name: "second", Launcher: newLibrary(t)}}
	j.Limits.Workers = 2
	assert.Equal(t, model.Ran, record(t, j).Results[0].Status)
	l.starts.Store(0)
	j.Limits.Workers = 1
	_, err := harness.Record(t.Context(), j)
	assert.Error(t, err)
}
