package bindings

import (
	"bytes"
	"fmt"
	"strings"
	"unsafe"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker"
)

const driverLibrary = "libcuda.so.1"

// Constants of the driver API.
const (
	attributeComputeMode  = 20
	attributeMajor        = 75
	attributeMinor        = 76
	computeModeExclusive  = 3
	scheduleYield         = 2
	attachGlobal          = 1
	streamNonBlocking     = 1
	deviceNameBufferBytes = 256
)

// gpu is a [worker.Device] on the primary context, the one that cuFFT's own runtime uses.
type gpu struct {
	*Context
	info   worker.DeviceInfo
	stream uintptr

	init          func(flags uint32) DriverStatus
	driverVersion func(*int32) DriverStatus
	deviceCount   func(*int32) DriverStatus
	deviceGet     func(*int32, int32) DriverStatus
	deviceName    func(*byte, int32, int32) DriverStatus
	deviceMemory  func(*int64, int32) DriverStatus
	attribute     func(*int32, int32, int32) DriverStatus
	contextFlags  func(int32, uint32) DriverStatus
	retainContext func(*uintptr, int32) DriverStatus
	setContext    func(uintptr) DriverStatus
	synchronize   func() DriverStatus
	createStream  func(*uintptr, uint32) DriverStatus
	alloc         func(*worker.Pointer, int) DriverStatus
	allocManaged  func(*worker.Pointer, int, uint32) DriverStatus
	free          func(worker.Pointer) DriverStatus
	upload        func(worker.Pointer, *byte, int) DriverStatus
	download      func(*byte, worker.Pointer, int) DriverStatus
	memset        func(worker.Pointer, byte, int) DriverStatus
}

func openGPU(index int, found func(worker.DeviceInfo)) (worker.Device, error) {
	so, err := openFirst(driverLibrary)
	if err != nil {
		return nil, fmt.Errorf("no NVIDIA driver (%w): install one, or record on a machine with a GPU and compare the runs here", err)
	}
	g := new(gpu)
	bind(so, &g.init, "cuInit")
	bind(so, &g.driverVersion, "cuDriverGetVersion")
	bind(so, &g.deviceCount, "cuDeviceGetCount")
	bind(so, &g.deviceGet, "cuDeviceGet")
	bind(so, &g.deviceName, "cuDeviceGetName")
	bind(so, &g.deviceMemory, "cuDeviceTotalMem_v2")
	bind(so, &g.attribute, "cuDeviceGetAttribute")
	bind(so, &g.contextFlags, "cuDevicePrimaryCtxSetFlags")
	bind(so, &g.retainContext, "cuDevicePrimaryCtxRetain")
	bind(so, &g.setContext, "cuCtxSetCurrent")
	bind(so, &g.synchronize, "cuCtxSynchronize")
	bind(so, &g.createStream, "cuStreamCreate")
	bind(so, &g.alloc, "cuMemAlloc_v2")
	bind(so, &g.allocManaged, "cuMemAllocManaged")
	bind(so, &g.free, "cuMemFree_v2")
	bind(so, &g.upload, "cuMemcpyHtoD_v2")
	bind(so, &g.download, "cuMemcpyDtoH_v2")
	bind(so, &g.memset, "cuMemsetD8_v2")
	if so.missing != nil {
		return nil, fmt.Errorf("the driver's libcuda.so.1 is too old or damaged (%w): upgrade it", so.missing)
	}
	device, err := g.find(index)
	if err != nil {
		return nil, err
	}
	found(g.info)
	g.contextFlags(device, scheduleYield) // A worker that waits for the GPU then leaves its core to others.
	var context uintptr
	if err := g.retainContext(&context, device).StartErr("opening it"); err != nil {
		return nil, err
	}
	if err := g.setContext(context).StartErr("opening it"); err != nil {
		return nil, err
	}
	g.Context, err = CurrentContext()
	return g, err
}

// find starts the driver, sets g.info, and returns the CUdevice with an index.
func (g *gpu) find(index int) (device int32, err error) {
	if err := g.init(0).StartErr("cuInit"); err != nil {
		return 0, err
	}
	var cuda, count, major, minor, mode int32
	if err := g.deviceCount(&count).StartErr("cuDeviceGetCount"); err != nil {
		return 0, err
	}
	if err := CheckIndex(index, int(count)); err != nil {
		return 0, err
	}
	var (
		name   [deviceNameBufferBytes]byte
		memory int64
	)
	for _, step := range []func() DriverStatus{
		func() DriverStatus { return g.driverVersion(&cuda) },
		func() DriverStatus { return g.deviceGet(&device, int32(index)) },
		func() DriverStatus { return g.deviceName(&name[0], int32(len(name)), device) },
		func() DriverStatus { return g.deviceMemory(&memory, device) },
		func() DriverStatus { return g.attribute(&major, attributeMajor, device) },
		func() DriverStatus { return g.attribute(&minor, attributeMinor, device) },
		func() DriverStatus { return g.attribute(&mode, attributeComputeMode, device) },
	} {
		if err := step().StartErr("opening it"); err != nil {
			return 0, err
		}
	}
	title, _, _ := bytes.Cut(name[:], []byte{0})
	uuid, err := DeviceUUID(device, string(title))
	g.info = worker.DeviceInfo{CUDA: int(cuda), Count: int(count), Exclusive: mode == computeModeExclusive, GPU: model.GPU{
		Model: string(title), UUID: uuid, Architecture: fmt.Sprintf("%d.%d", major, minor), Memory: memory, Index: index,
	}}
	return device, err
}

// CheckIndex says why index is not one of count visible GPUs, if it is not.
func CheckIndex(index, count int) error {
	if count == 0 {
		return driverNoDevice.StartErr("cuDeviceGetCount")
	}
	if index >= count {
		return fmt.Errorf("there is no GPU %d: --device takes 0 to %d here", index, count-1)
	}
	return nil
}

// DeviceUUID returns the identity of a CUdevice, spelled as nvidia-smi and container runtimes do.
// The driver must have been started.
func DeviceUUID(device int32, model string) (string, error) {
	so, err := openFirst(driverLibrary)
	if err != nil {
		return "", err
	}
	function, kind := "cuDeviceGetUuid_v2", "GPU"
	switch {
	case so.address(function) == 0:
		// Drivers from before CUDA 11.4 have only this, which gives a MIG instance its whole GPU's UUID.
		function = "cuDeviceGetUuid"
	case strings.Contains(model, " MIG "):
		kind = "MIG"
	}
	var get func(*[16]byte, int32) DriverStatus
	bind(so, &get, function)
	if so.missing != nil {
		return "", fmt.Errorf("the driver's libcuda.so.1 is too old or damaged (%w): upgrade it", so.missing)
	}
	var id [16]byte
	if err := get(&id, device).StartErr(function); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s-%x-%x-%x-%x-%x", kind, id[:4], id[4:6], id[6:8], id[8:10], id[10:]), nil
}

func (g *gpu) Info() worker.DeviceInfo { return g.info }

func (g *gpu) Allocate(size int) (p worker.Pointer, err error) {
	err = g.alloc(&p, size).Err("cuMemAlloc")
	return p, err
}

func (g *gpu) AllocateManaged(size int) (p worker.Pointer, err error) {
	err = g.allocManaged(&p, size, attachGlobal).Err("cuMemAllocManaged")
	return p, err
}

func (g *gpu) Free(p worker.Pointer) error { return g.free(p).Err("cuMemFree") }

func (g *gpu) Upload(dst worker.Pointer, src []byte) error {
	return g.upload(dst, unsafe.SliceData(src), len(src)).Err("cuMemcpyHtoD")
}

func (g *gpu) Download(dst []byte, src worker.Pointer) error {
	return g.download(unsafe.SliceData(dst), src, len(dst)).Err("cuMemcpyDtoH")
}

func (g *gpu) Fill(dst worker.Pointer, value byte, size int) error {
	return g.memset(dst, value, size).Err("cuMemsetD8")
}

func (g *gpu) Synchronize() error { return g.synchronize().Err("cuCtxSynchronize") }

func (g *gpu) Stream() (stream uintptr, err error) {
	if g.stream == 0 {
		err = g.createStream(&g.stream, streamNonBlocking).Err("cuStreamCreate")
	}
	return g.stream, err
}
