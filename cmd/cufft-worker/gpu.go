//go:build cuda && linux

package main

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker"
	"github.com/fftdrift/fftdrift/internal/worker/bindings"
)

// gpu is a [worker.Device] on the primary context, the one that cuFFT's own runtime uses.
type gpu struct {
	*bindings.Context // for what cu does not bind
	info              worker.DeviceInfo
	stream            cu.Stream
}

// status returns the CUresult of one of cu's errors, whose integer type is not exported.
func status(err error) bindings.DriverStatus {
	const unknown = 999
	switch value := reflect.ValueOf(err); {
	case err == nil:
		return 0
	case value.CanInt():
		return bindings.DriverStatus(value.Int())
	default:
		return unknown
	}
}

func openGPU(index int, _ func(worker.DeviceInfo)) (worker.Device, error) {
	count, err := cu.NumDevices()
	if err := cmp.Or(status(err).StartErr("cuDeviceGetCount"), bindings.CheckIndex(index, count)); err != nil {
		return nil, err
	}
	device, err := cu.GetDevice(index)
	if err != nil {
		return nil, status(err).StartErr("cuDeviceGet")
	}
	name, nameErr := device.Name()
	uuid, uuidErr := bindings.DeviceUUID(int32(device), name) // cu has only the call that knows no MIG.
	memory, memoryErr := device.TotalMem()
	major, majorErr := device.Attribute(cu.ComputeCapabilityMajor)
	minor, minorErr := device.Attribute(cu.ComputeCapabilityMinor)
	mode, modeErr := device.Attribute(cu.ComputeMode)
	context, err := device.RetainPrimaryCtx()
	if err == nil {
		err = cu.SetCurrentContext(context)
	}
	if err := cmp.Or(status(cmp.Or(nameErr, memoryErr, majorErr, minorErr, modeErr, err)).StartErr("opening it"), uuidErr); err != nil {
		return nil, err
	}
	current, err := bindings.CurrentContext()
	const exclusiveProcess = 3
	return &gpu{Context: current, info: worker.DeviceInfo{CUDA: cu.Version(), Count: count, Exclusive: mode == exclusiveProcess, GPU: model.GPU{
		Model: name, UUID: uuid, Architecture: fmt.Sprintf("%d.%d", major, minor), Memory: memory, Index: index,
	}}}, err
}

func (g *gpu) Info() worker.DeviceInfo { return g.info }

func (g *gpu) AllocateManaged(size int) (worker.Pointer, error) {
	p, err := cu.MemAllocManaged(int64(size), cu.AttachGlobal)
	return worker.Pointer(p), status(err).Err("cuMemAllocManaged")
}

func (g *gpu) Allocate(size int) (worker.Pointer, error) {
	p, err := cu.MemAlloc(int64(size))
	return worker.Pointer(p), status(err).Err("cuMemAlloc")
}

func (g *gpu) Free(p worker.Pointer) error {
	return status(cu.MemFree(cu.DevicePtr(p))).Err("cuMemFree")
}

func (g *gpu) Upload(dst worker.Pointer, src []byte) error {
	return status(cu.MemcpyHtoD(cu.DevicePtr(dst), unsafe.Pointer(unsafe.SliceData(src)), int64(len(src)))).Err("cuMemcpyHtoD")
}

func (g *gpu) Download(dst []byte, src worker.Pointer) error {
	return status(cu.MemcpyDtoH(unsafe.Pointer(unsafe.SliceData(dst)), cu.DevicePtr(src), int64(len(dst)))).Err("cuMemcpyDtoH")
}

func (g *gpu) Fill(dst worker.Pointer, value byte, size int) error {
	return status(cu.MemsetD8(cu.DevicePtr(dst), value, int64(size))).Err("cuMemsetD8")
}

func (g *gpu) Synchronize() error { return status(cu.Synchronize()).Err("cuCtxSynchronize") }

func (g *gpu) Stream() (_ uintptr, err error) {
	if g.stream == cu.NoStream {
		g.stream, err = cu.MakeStream(cu.NonBlocking)
	}
	return uintptr(unsafe.Pointer(g.stream.C())), status(err).Err("cuStreamCreate")
}
