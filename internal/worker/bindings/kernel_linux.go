package bindings

import (
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/sys/foreign"
	"github.com/fftdrift/fftdrift/internal/worker/kernels"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// loadKernels has the driver compile the worker's kernels. A failure is no fault of the library under test.
func (g *GPU) loadKernels() (module uintptr, err error) {
	var memory foreign.Memory
	defer memory.Free()
	if status := g.loadModule(&module, memory.String(kernels.PTX)); status != 0 {
		text := "the driver could not load the kernels that watch large cases: " + status.String()
		return 0, &wire.Fault{Status: model.Skipped, Retry: status == driverOutOfMemory, Text: text}
	}
	return module, nil
}

// Launch implements [worker.GPU].
func (g *GPU) Launch(kernel kernels.Kernel, job kernels.Job) error {
	module, err := g.module()
	if err != nil {
		return err
	}
	var memory foreign.Memory
	defer memory.Free()
	var function uintptr
	if err := g.getFunction(&function, module, memory.String(string(kernel))).Err("cuModuleGetFunction"); err != nil {
		return err
	}
	arguments := foreign.Put(&memory, foreign.Put(&memory, job))
	return g.launch(function, kernels.Blocks, 1, 1, kernels.Threads, 1, 1, 0, 0, arguments, 0).Err("cuLaunchKernel")
}
