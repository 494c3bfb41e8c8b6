package repro_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/compare"
	"github.com/fftdrift/fftdrift/internal/command/repro"
	"github.com/fftdrift/fftdrift/internal/testkit/need"
	"github.com/fftdrift/fftdrift/internal/testkit/standin"
)

// built is a program compiled against the stand-ins.
type built struct {
	t           *testing.T
	dir, driver string
}

func write(t *testing.T, p repro.Program) (dir string) {
	dir = t.TempDir()
	_, err := p.Write(filepath.Join(dir, "repro.cu"))
	require.NoError(t, err)
	return dir
}

func compile(t *testing.T, dir, compiler string, args ...string) {
	cmd := exec.Command(compiler, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Empty(t, string(output), "warnings")
}

func build(t *testing.T, p repro.Program) built {
	b := built{t, write(t, p), standin.DriverDir(t)}
	_, err := standin.Install(filepath.Join(b.dir, "lib"), "12.0.0")
	require.NoError(t, err)
	include, err := filepath.Abs("testdata/include")
	require.NoError(t, err)
	compile(t, b.dir, need.Program(t, "g++"), "-std=c++11", "-Wall", "-Wextra", "-DPATIENCE=3", "-I", include, "-x", "c++", "repro.cu",
		"-o", "repro", "-Llib", "-l:libcufft.so.12", "-L", b.driver, "-l:libcuda.so.1", "-ldl", "-pthread")
	return b
}

// expect runs the program on a cuFFT with some faults. An item with a capital sets a variable.
func (b built) expect(status int, pattern string, items ...string) {
	b.t.Helper()
	cmd := exec.Command("./repro")
	cmd.Dir, cmd.Env = b.dir, []string{"LD_LIBRARY_PATH=lib:" + b.driver}
	var faults []string
	for _, item := range items {
		if item == strings.ToLower(item) {
			faults = append(faults, item)
		} else {
			cmd.Env = append(cmd.Env, item)
		}
	}
	_, err := standin.Install(filepath.Join(b.dir, "lib"), "12.0.0", faults...)
	require.NoError(b.t, err)
	output, _ := cmd.CombinedOutput()
	assert.Equal(b.t, status, cmd.ProcessState.ExitCode(), "%v: %s", items, output)
	assert.Regexp(b.t, pattern, string(output), "%v", items)
}

func named(name string) repro.Program { return repro.Program{Case: cases.MustParse(name)} }

func TestShowsEachKindOfDefect(t *testing.T) {
	t.Parallel()
	b := build(t, named("r2c-f32-60-noise+batch=4+managed+ostride=2+stream+workarea"))
	b.expect(0, `(?s)cuFFT 12.0.0 from lib/libcufft.so.12.*L2 error.*PASS`)
	for fault, seen := range map[string]string{
		"gaps":             "wrote 8 bytes between the elements, first at byte 8 from the output pointer",
		"copies-guard":     "wrote 4 bytes outside its buffers, first at byte -4 from the output pointer",
		"copies-far-guard": "wrote 4 bytes outside its buffers, first at byte -16384 from the output pointer",
		"underrun":         "wrote 4 bytes outside its buffers, first at byte -4 from the output pointer",
		"work-overrun":     "wrote 1 bytes outside its buffers, first at byte 1440 from the work area pointer",
		"clobber":          "changed 1 elements of an input that it must keep",
		"unwritten":        "left 4 of 124 outputs unwritten",
		"once":             "two executions differ in 124 of 124",
		"unstable":         "two executions differ in 4 of 124",
		"scale":            "wrong values",
		"bad-bin":          `wrong values: element 1 of member \d is \(.*\), expected`,
		"nan":              "4 outputs are NaN or infinite",
		"crash":            `died of SIGSEGV in cufftXtExec`,
		"hang":             `hung in cufftXtExec`,
		"internal":         "cufftXtMakePlanMany.* gave CUFFT_INTERNAL_ERROR",
		"illegal":          "cudaDeviceSynchronize.* gave cudaErrorIllegalAddress",
		"stream":           "cufftSetStream.* gave CUFFT_INTERNAL_ERROR",
		"managed":          "gave CUFFT_EXEC_FAILED",
	} {
		b.expect(1, "FAIL: .*"+seen, fault)
	}
	b.expect(3, "REFUSED: cufftXtMakePlanMany.* gave CUFFT_INVALID_SIZE", "refuse")
	b.expect(2, "CANNOT RUN: .*CUFFT_ALLOC_FAILED", "no-memory")
	b.expect(2, "CANNOT RUN: .*cudaErrorNoDevice", "STANDIN_INIT=100")
	b.expect(2, "CANNOT RUN: .*cudaErrorMemoryAllocation", "STANDIN_MEMORY=100")
}

// Between them, these have every kind, precision, API and option.
var everyOption = []string{
	"c2r-f16-64x1024-noise+inplace+seed=7",
	"r2c-f32-8-noise+batch=3+idist=0",
	"r2c-bf16-8-noise+batch=8+idist=2+ioffset=2+odist=1+ostride=8",
	"c2r-f64-6x5x131-noise+api=many+batch=2+callback=both+iembed=6x7x70+oembed=6x5x140+ooffset=2",
	"ic2c-f32-9x10-tone+api=many64+callback=store+explicit",
	"r2c-f32-8384-noise+api=simple+batch=3+callback+inplace",
	"laplace-f64-4x6x5-blob+api=simple",
	"convolve-f32-20x9-positive+batch=2",
	"roundtrip-f32-6x10-noise+api=many+gpus=2",
	"c2c-f64-6x5-noise+after=failure+alive=5+batch=40+callback+istride=40+idist=1+minimal+period=9",
	"c2r-f16-16-noise+after=placement+batch=9+graph+period=3",
	"r2c-f32-30-noise+callback+churn=50+graph+patient+threads=2+workarea",
}

func TestShowsTheDefectsOfAPlansLife(t *testing.T) {
	t.Parallel()
	b := build(t, named("c2c-f32-64-noise+churn=50+graph+patient+stream+threads=3"))
	b.expect(0, "PASS", "cache")
	for fault, seen := range map[string]string{
		"gpu-leak":     `each plan leaks \d{5,6} bytes of GPU memory`,
		"host-leak":    `each plan leaks 20\d\d bytes of host memory`,
		"uncaptured":   "replay differs from a direct call in 64 of 64",
		"first-replay": "replay differs from a direct call in 64 of 64",
		"other-stream": "64 outputs are NaN",
		"race":         "60 of the threads' 60 plans",
		"thread-crash": "died of SIGSEGV in the threads' calls",
		"thread-hang":  "hung in the threads' calls",
		"patient":      "wrong values",
	} {
		b.expect(1, "FAIL: .*"+seen, fault)
	}
	b.expect(1, "(?s)FAIL: a graph's replay wrote outside.*FAIL: 30 of the threads' 60 plans wrote outside", "underrun-elsewhere")
	b.expect(3, "REFUSED", "impatient")
	b.expect(2, "CANNOT RUN: another program", "STANDIN_NEIGHBOUR=1")

	b = build(t, named("ic2c-f32-8x8-noise+gpus=2"))
	b.expect(0, "on 2 distinct GPUs", "STANDIN_GPUS=3")
	b.expect(1, "(?s)one GPU, repeated 2 times.*FAIL: wrong values", "gpus")
	b.expect(2, "not 2 like GPUs", "distinct-only")
}

func TestShowsTheDefectsOfRepeatsAndOfAPlansHistory(t *testing.T) {
	t.Parallel()
	b := build(t, named("c2c-f32-64-noise+after=direction+alive=200+batch=20+period=7+workarea"))
	b.expect(0, "PASS", "last-rounding")
	b.expect(2, "perhaps by more than rounding", "last-gain")
	for fault, seen := range map[string]string{
		"last-member":     "64 outputs are far from .* first element 0 of member 19",
		"last-unwritten":  "64 outputs are far from",
		"last-unstable":   "two executions differ in the members that repeat",
		"stale-direction": "wrong values",
		"stale-work":      "to the memory of the plan's earlier use",
		"crowded":         "CUFFT_INTERNAL_ERROR",
	} {
		b.expect(1, "FAIL: .*"+seen, fault)
	}
	b = build(t, named("c2c-f32-64-noise+batch=20+graph+period=7+threads=2"))
	b.expect(0, "PASS", "last-rounding")
	b.expect(1, "(?s)FAIL: a graph's replay differs.*FAIL: 40 of the threads'", "last-elsewhere")
	b = build(t, named("c2c-f32-64-noise+after=failure+minimal"))
	b.expect(1, "FAIL: .*CUFFT_INTERNAL_ERROR", "spoilt")
	b.expect(1, "FAIL: wrong values", "minimal")
}

// The program checks its input against a hash of fftdrift's, so a pass also shows equal bits.
func TestPassesWhereSoundAndFailsWhereNot(t *testing.T) {
	t.Parallel()
	for _, name := range everyOption {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := build(t, named(name))
			b.expect(0, "PASS")
			b.expect(1, "FAIL: wrong values", "scale")
		})
	}
}

type oneFile []byte

func (f oneFile) Input(string) ([]byte, error) { return f, nil }

func TestCarriesAUsersInput(t *testing.T) {
	t.Parallel()
	p := named("roundtrip-f32-5-data+file=0123456789abcdef")
	p.Files = oneFile(array.Of([]float32{3, 1, 4, 1, 5}).Data)
	p.Notes = "a label that ends in \\\n#error one\r#error two\n\\ "
	b := build(t, p)
	b.expect(0, `(?s)L2 error.*L2 error.*PASS`)

	input := filepath.Join(b.dir, "repro.cu"+repro.InputSuffix)
	require.NoError(t, os.WriteFile(input, make([]byte, 100), 0o666))
	b.expect(2, "the input is not the one")
	require.NoError(t, os.Remove(input))
	b.expect(2, "cannot open the input repro.cu.input")
}

func TestALimitOfItsOwnShowsADegradedResult(t *testing.T) {
	t.Parallel()
	p := named("c2c-f64-1000-noise")
	p.L2Limit = 2.5
	b := build(t, p)
	b.expect(0, "limit 2.5")
	b.expect(1, "wrong values", "noisy")
}

func TestJudgesNoValuesOutsideTheContract(t *testing.T) {
	t.Parallel()
	b := build(t, named("c2r-f32-16-noise+nonhermitian"))
	b.expect(0, "PASS", "scale")
	b.expect(1, "outside its buffers", "underrun")
}

func TestOpensWithAReport(t *testing.T) {
	opening := func(name string) string {
		p := named(name)
		p.Defects = repro.DefectsOf(p.Case)
		text, err := os.ReadFile(filepath.Join(write(t, p), "repro.cu"))
		require.NoError(t, err)
		comment, _, _ := strings.Cut(string(text), "#include")
		return strings.Join(strings.Fields(strings.ReplaceAll(comment, "\n//", " ")), " ")
	}
	assert.Regexp(t, `The calls: .*cufftXtMakePlanMany\(.*cufftXtExec\(.* Expected: .* Contract: The call keeps .* power of two.*`+
		`CUFFT-0003: .* seen in CUDA 11.5.* on the H100.* gone in CUDA 13.1.* Run it:`, opening("c2c-f16-1-noise+batch=2+odist=1+ostride=2"))
	assert.Contains(t, opening("c2c-f32-8-noise+batch=2+idist=0"), "neither allows nor forbids")
	assert.Contains(t, opening("r2c-f16-8-noise+istride=2"), "Do not report")
	assert.NotContains(t, opening("c2c-f32-8-noise"), "CUFFT-0")
}

func TestCitesNoRecordOfAReleaseThatCannotRunTheCase(t *testing.T) {
	const gaps = "r2c-f32-65536-noise+batch=4+ostride=2" // CUDA 12.4 mended it.
	assert.NotEmpty(t, repro.DefectsOf(cases.MustParse(gaps)))
	assert.Empty(t, repro.DefectsOf(cases.MustParse(gaps+"+callback")))
	assert.Empty(t, repro.DefectsOf(cases.MustParse(gaps+"+patient")))
	assert.Len(t, repro.DefectsOf(cases.MustParse("r2c-f32-8384-noise+callback")), 1)
}

func TestLongNoiseHasTheLimitsOfItsExactAnswer(t *testing.T) {
	for _, name := range []string{"c2r-f32-1048576-noise", "c2c-f32-1048583-noise+batch=2"} {
		c := cases.MustParse(name)
		in, err := c.Input(nil)
		require.NoError(t, err)
		exact, problem := c.Answers(in)[0].Exact, c.Stages()[0].Problem
		out := array.New(c.Precision, exact.Complex, exact.Shape...)
		out.Store(exact.Hi, 0)
		text, err := os.ReadFile(filepath.Join(write(t, named(name)), "repro.cu"))
		require.NoError(t, err)
		want := compare.Assess(problem, compare.Measure(problem, out, exact, nil))
		assert.Contains(t, string(text), fmt.Sprintf("t.l2Limit = %.4g;\n        t.peakLimit = %.4g;", want.L2Limit, want.PeakLimit))
	}
}

func TestCompilesWithNVCC(t *testing.T) {
	nvcc := os.Getenv("FFTDRIFT_NVCC")
	if nvcc == "" {
		t.Skip("set FFTDRIFT_NVCC to the path of a toolkit's nvcc")
	}
	for _, name := range append(everyOption, "c2c-f32-8x8-noise+api=simple+managed+stream+workarea") {
		compile(t, write(t, named(name)), nvcc, "-Wno-deprecated-gpu-targets", "repro.cu", "-lcufft")
	}
}
