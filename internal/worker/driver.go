package worker

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fftdrift/fftdrift/internal/model"
)

var driverVersion = regexp.MustCompile(`\d{3,}\.\d+(\.\d+)?`)

// describeDriver describes the libcuda that a library's process has mapped, if any. A container runtime
// or a compatibility package may have made it another than the kernel module's.
func describeDriver(library Library, h *hasher) (driver model.Driver, err error) {
	paths := mappedFiles(library, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "libcuda.so") })
	if len(paths) == 0 {
		return driver, nil
	}
	driver.File, err = h.hash(paths[0])
	module, _ := os.ReadFile("/proc/driver/nvidia/version") // Absent under WSL and in some sandboxes.
	driver.Kernel = string(driverVersion.Find(module))
	driver.Version = cmp.Or(driverVersion.FindString(filepath.Base(driver.Path)), driver.Kernel)
	return driver, err
}

// firstCompiling is the first cuFFT, that of CUDA 12.0, whose plans have the driver compile the kernels that they need.
// For an older one it compiles nothing, or else the whole library in each process.
const firstCompiling = "11.0.0"

// cold reports whether a library's plans have kernels compiled, and the driver's cache holds none.
func cold(backend model.Backend, version string) bool {
	if backend != model.CuFFT || model.CompareVersions(version, firstCompiling) < 0 {
		return false
	}
	entries, _ := os.ReadDir(cmp.Or(os.Getenv("CUDA_CACHE_PATH"), filepath.Join(os.Getenv("HOME"), ".nv", "ComputeCache")))
	return !slices.ContainsFunc(entries, os.DirEntry.IsDir) // Only the cache's index lies outside its subfolders.
}
