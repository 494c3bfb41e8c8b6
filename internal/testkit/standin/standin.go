// Package standin builds small C stand-ins for libcuda, libcufft and NVRTC, so that tests
// can drive the real loader and worker with no GPU. It is for tests only.
//
// A stand-in cuFFT computes real transforms, with rounding of its version's own. A fault,
// written FAULT or FAULT=POINTS, makes it misbehave on every plan or on those of that size:
//
//	stub                          answer as the toolkit's stub does
//	refuse, internal, no-memory   fail to plan with INVALID_SIZE, INTERNAL_ERROR, ALLOC_FAILED
//	setup                         fail to plan with SETUP_FAILED
//	plan-hang, hang, slow         never return from planning, or from executing; take 50 ms
//	plan-slow                     take 50 ms to plan
//	crash, exit, killed           die of SIGSEGV, call exit, die of SIGKILL
//	illegal                       poison the context
//	stream, managed               fail on another stream, or in managed memory
//	scale, bad-bin, nan, noisy    miscompute; noisy stays within tolerance, at 3 times the error
//	odd-gpu, first-member         as scale, on GPU 1 only, or in the first batch member only
//	last-member, last-unwritten   as scale and idle, in the last batch member only
//	last-unstable, last-rounding  give other bits in that member the second time; give it other bits than an equal member has
//	last-elsewhere, last-gain     give other bits there in a replay or another thread; make it 24 u too large
//	last-zero, last-negated       make that member zero; change its sign
//	tenth-member                  as scale, in the tenth member only
//	stale-stream, stale-work      keep the stream, or the work area, of a plan's first execution
//	stale-direction, stale-output keep its direction, or its output pointer
//	spoilt, crowded               fail to plan after another plan has failed, or with 100 plans alive
//	minimal                       as scale, in a plan with the minimal work area policy
//	unwritten, idle, once         skip one output, all of them, or all after the first execution
//	unstable                      give other bits the second time
//	gaps, underrun, work-overrun  write between outputs of stride 2, before them, after the work area
//	copies-gap, copies-guard      copy the input's first gap to the output's; that, with the bytes before each
//	copies-work-guard             copy the bytes before the output to those before the work area
//	copies-far-guard              copy the bytes 16 KiB before the input to those 16 KiB before the output
//	underrun-elsewhere            as underrun, in a replay or any thread but the first
//	clobber                       change the input
//	hang-first, crash-first       hang or crash in the first process to make the folder $STANDIN_MARK
//	error-first, underrun-first   give an internal error in that process; underrun once
//	statuses                      give each plan the next digit of $STANDIN_STATUSES, counted in the folder $STANDIN_MARK
//	allocating                    give an internal error in any plan that allocates its own work area
//	gpu-leak, host-leak, cache    keep 100 kB of GPU memory a plan; 2 kB of host memory; that, for 100 plans only
//	other-stream, uncaptured      ignore the order of the plan's stream, or that it is being captured
//	first-replay, later-replay    as scale, in the first replay of a graph, or in all the others
//	patient, gpus, race           as scale, in a patient plan, a multi-GPU plan, or any thread but the first
//	thread-crash, thread-hang     as crash and hang, in any thread but the first
//	host-overrun                  copy twice the data from a multi-GPU plan to the host
//	distinct-only, impatient      refuse a multi-GPU plan that repeats a device, or a patient plan
//	slower                        take 60 µs by the GPU's clock, in place of 50
//	slower-first                  that, in the first five processes to time a plan, counted in the folder $STANDIN_MARK
//	worn, worn-clobber            as scale and clobber, from a plan's third execution on
//	worn-crash                    die of SIGSEGV in a plan's tenth execution
//	keeps-size                    keep the pointer to the work area's size, and write past it when executing
//	print                         print to standard output
package standin

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/fftdrift/fftdrift/internal/testkit/need"
	"github.com/fftdrift/fftdrift/internal/worker/kernels"
)

// Driver is the version that the stand-in libcuda has in its file name.
const Driver = "580.1.2"

//go:embed c
var sources embed.FS

// build compiles the stand-ins once for each state of their sources, for all test processes.
var build = sync.OnceValues(func() (string, error) {
	hash := sha256.New()
	hash.Write([]byte(kernels.Source))
	names, _ := fs.Glob(sources, "c/*")
	for _, name := range names {
		text, _ := sources.ReadFile(name)
		hash.Write(text)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	dir := filepath.Join(cache, fmt.Sprintf("fftdrift-standin-%x", hash.Sum(nil)[:8]))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(cache, "fftdrift-standin-draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	err = cmp.Or(os.CopyFS(draft, sources), os.Mkdir(filepath.Join(draft, "driver"), 0o777),
		os.WriteFile(filepath.Join(draft, "kernels.c"), []byte(kernels.Source), 0o666))
	if err != nil {
		return "", err
	}
	for source, library := range map[string]string{"cuda": "driver/libcuda.so." + Driver, "cufft": "cufft.so", "nvrtc": "nvrtc.so"} {
		args := []string{"-O1", "-fcx-limited-range", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", library, "c/" + source + ".c", "-lm", "-ldl"}
		if source == "cuda" {
			args = append(args, "-Wl,-soname,libcuda.so.1", "kernels.c")
		}
		gcc := exec.Command("gcc", args...)
		gcc.Dir = draft
		if output, err := gcc.CombinedOutput(); err != nil {
			return "", fmt.Errorf("compiling the %s stand-in: %w\n%s", source, err, output)
		}
	}
	if err := os.Symlink("libcuda.so."+Driver, filepath.Join(draft, "driver", "libcuda.so.1")); err != nil {
		return "", err
	}
	_ = os.Rename(draft, dir) // Another process may have been first, which is as good.
	return dir, nil
})

// DriverDir returns a folder that holds libcuda.so.1, for LD_LIBRARY_PATH. It skips the test
// where the stand-ins cannot be built.
func DriverDir(t testing.TB) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the stand-ins need Linux")
	}
	need.Program(t, "gcc")
	dir, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "driver")
}

// Install makes dir hold one libcufft, of a version such as 11.0.8 and with the given faults,
// and NVRTC beside it. It returns the library's path. Call [DriverDir] first.
func Install(dir, version string, faults ...string) (string, error) {
	built, err := build()
	if err != nil {
		return "", err
	}
	conf := version + "\n"
	for _, fault := range faults {
		name, points, _ := strings.Cut(fault, "=")
		conf += name + " " + cmp.Or(points, "0") + "\n"
	}
	library, err := os.ReadFile(filepath.Join(built, "cufft.so"))
	if err != nil {
		return "", err
	}
	nvrtc, err := os.ReadFile(filepath.Join(built, "nvrtc.so"))
	if err != nil {
		return "", err
	}
	major, _, _ := strings.Cut(version, ".")
	path := filepath.Join(dir, "libcufft.so."+major)
	err = cmp.Or(os.RemoveAll(dir), os.MkdirAll(dir, 0o777))
	// The loader ignores what follows a library, and its hash then differs as a real one's would.
	files := map[string][]byte{path: append(library, conf...), filepath.Join(dir, "standin.conf"): []byte(conf)}
	for _, name := range []string{"libnvrtc.so.12", "libnvrtc.so.13", "libnvJitLink.so.12", "libnvJitLink.so.13"} {
		files[filepath.Join(dir, name)] = nvrtc
	}
	for name, data := range files {
		err = cmp.Or(err, os.WriteFile(name, data, 0o666))
	}
	return path, err
}
