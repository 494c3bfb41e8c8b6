package harness_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/harness"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/testkit/standin"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

func (l *library) with(variables ...string) *library {
	l.env = append(l.env, variables...)
	return l
}

func TestAnErrorIsALackOfMemoryOnlyOnAFullGPU(t *testing.T) {
	t.Parallel()
	const small, large = "c2c-f32-64-noise", "c2c-f32-64-noise+batch=32768" // whose work area may take 128 MiB
	for _, test := range []struct {
		fault, freeMiB, name string
		want                 model.Status
	}{
		{"internal", "100", small, model.Skipped},
		{"internal", "300", small, model.Errored},
		{"internal", "300", large, model.Skipped},
		{"internal", "8000", large, model.Errored},
		{"managed", "100", small + "+managed", model.Skipped},
		{"managed", "300", large + "+managed", model.Errored},
		{"illegal", "100", small, model.Errored},
	} {
		l := newLibrary(t, test.fault).with("STANDIN_FREE=" + test.freeMiB)
		assert.Equal(t, test.want, record(t, job(t, l, test.name)).Results[0].Status, "%+v", test)
	}
}

func TestAnErrorThatDoesNotRepeatIsADoubt(t *testing.T) {
	t.Parallel()
	// 0 is success, 2 a lack of memory, and 1 and 5 are errors.
	for statuses, want := range map[string]judge.Outcome{
		"50": judge.CouldNotTell, "250": judge.CouldNotTell, "520": judge.CouldNotTell, "550": judge.Regression, "20": judge.Passed, "510": judge.Regression,
	} {
		r := record(t, job(t, newLibrary(t, "statuses").with("STANDIN_MARK="+t.TempDir(), "STANDIN_STATUSES="+statuses), "c2c-f32-8-noise")).Results[0]
		_, outcome := judge.Decide(judge.New, judge.One(nil, &r).Findings)
		assert.Equal(t, want, outcome, statuses)
		assert.Equal(t, statuses != "550" && statuses != "20", r.Watch[model.ErrorOnce] == 1, statuses)
	}
}

// launcherFunc is a [harness.Launcher] of one function.
type launcherFunc func(ctx context.Context, scratch string, device int) (harness.Launch, error)

func (f launcherFunc) Launch(ctx context.Context, scratch string, device int) (harness.Launch, error) {
	return f(ctx, scratch, device)
}

func TestAnErrorOrAHangIsADoubtIfItsSecondTryIsCutShort(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"internal", "hang"} {
		ctx, cancel := context.WithCancel(t.Context())
		l := newLibrary(t, fault)
		j := job(t, l, "c2c-f32-8-noise")
		j.Limits.Execute = 20 * time.Millisecond
		j.Targets[0].Launcher = launcherFunc(func(ctx context.Context, scratch string, device int) (harness.Launch, error) {
			if l.starts.Load() > 0 {
				cancel()
			}
			return l.Launch(ctx, scratch, device)
		})
		var watch model.Metrics
		j.Finished = func(_ int, r *baselines.Result, _ []array.Array) error {
			watch = r.Watch
			return nil
		}
		_, err := harness.Record(ctx, j)
		cancel()
		require.Error(t, err, fault)
		assert.Equal(t, model.Metrics{model.ErrorOnce: 1}, watch, fault)
	}
}

func TestALargeCaseLacksMemoryOnlyForItsMeasuredWorkArea(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "allocating").with("STANDIN_FREE=2000") // The worst work area would take 4 GiB.
	assert.Equal(t, model.Errored, record(t, job(t, l, "c2c-f32-64-noise+batch=1048576+period=7")).Results[0].Status)
}

func TestAnErrorThatTheCatalogueForeseesIsNotTriedAgain(t *testing.T) {
	t.Parallel()
	l := newRelease(t, "12.0.0", "error-first").with("STANDIN_MARK=" + filepath.Join(t.TempDir(), "mark"))
	assert.Equal(t, model.Errored, record(t, job(t, l, "r2c-f16-16384-noise+batch=2+inplace")).Results[0].Status)
}

func TestAFullGPUHidesNoErrorOfAPlanThatHasRun(t *testing.T) {
	t.Parallel()
	second := record(t, sharing(t, newLibrary(t, "worn-error").with("STANDIN_FREE=200"), "")).Results[1]
	require.NotNil(t, second.Shared)
	assert.Equal(t, model.Errored, second.Shared.Status)
}

func TestAFullGPUTakesTargetsInTurn(t *testing.T) {
	t.Parallel()
	first, second := newLibrary(t).with("STANDIN_FREE=1000"), newLibrary(t).with("STANDIN_FREE=1000")
	j := job(t, first, "c2c-f32-8-noise")
	j.Targets, j.Limits.Workers = append(j.Targets, harness.Target{Launcher: second}), 0
	var events []string
	j.Started = func(int, wire.Hello) (map[string]*baselines.Result, error) {
		events = append(events, "started")
		return nil, nil
	}
	j.Finished = func(int, *baselines.Result, []array.Array) error {
		events = append(events, "finished")
		return nil
	}
	record(t, j)
	assert.Equal(t, []string{"started", "finished", "started", "finished"}, events)
}

func TestAnIntegratedGPUIsCheckedOnTheHostAlone(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "gpu-leak", "host-leak").with("STANDIN_INTEGRATED=1")
	watch := record(t, job(t, l, "c2c-f32-64-noise+churn=50")).Results[0].Watch
	assert.Positive(t, watch[model.HostLeak])
	assert.Zero(t, watch[model.GPULeak])
	assert.EqualValues(t, 1, watch[model.GPULeakUnknown])
}

func TestALibraryIsTooOldOnlyIfNothingRuns(t *testing.T) {
	t.Parallel()
	run := func(version, architecture, fault string) error {
		j := job(t, newRelease(t, version, fault).with("STANDIN_ARCH="+architecture), "c2c-f32-64-noise")
		runs, err := harness.Record(t.Context(), j)
		if err == nil {
			assert.Equal(t, model.Errored, runs[0].Results[0].Status)
		}
		return err
	}
	require.ErrorContains(t, run("10.7.2", "89", "internal"), "use CUDA 11.8 or later")
	require.NoError(t, run("10.7.2", "90", "internal=64"))
	require.NoError(t, run("10.9.0", "89", "internal"))
}

func TestSetupFailedIsARefusalOfHalfPrecisionInOldReleases(t *testing.T) {
	t.Parallel()
	for version, want := range map[string]model.Status{"10.6.0": model.Refused, "10.7.2": model.Errored} {
		names := []string{"r2c-f16-1-noise", "c2c-f16-12-noise", "c2c-f16-16-noise", "c2c-f32-12-noise"}
		var statuses []model.Status
		for _, r := range record(t, job(t, newRelease(t, version, "setup"), names...)).Results {
			statuses = append(statuses, r.Status)
		}
		assert.Equal(t, []model.Status{want, want, model.Errored, model.Errored}, statuses, version)
	}
}

// Under WSL2, libcuda's name holds no version, and there is no kernel module to ask.
func TestNVMLTellsTheDriversVersion(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/driver/nvidia/version"); err == nil {
		t.Skip("this machine's kernel module tells its version")
	}
	dir := t.TempDir()
	driver, err := os.ReadFile(filepath.Join(standin.DriverDir(t), "libcuda.so.1"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "libcuda.so.1"), driver, 0o600))
	require.NoError(t, os.Symlink("libcuda.so.1", filepath.Join(dir, "libnvidia-ml.so.1")))
	l := newLibrary(t).with("LD_LIBRARY_PATH=" + dir)
	assert.Equal(t, "576.88", record(t, job(t, l, "c2c-f32-8-noise")).Environment.Driver.Version)
}
