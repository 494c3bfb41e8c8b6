package bindings

import (
	"bytes"
	"cmp"
	"fmt"
	"time"
	"unsafe"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// Context is a CUDA context. A GPU embeds it for the methods of the optional device interfaces.
type Context struct {
	handle uintptr
	events [2]uintptr
	// sleep is the C library's usleep. Its one argument fits the form of a CUDA host function.
	sleep uintptr
	// noGraphs is set on a driver from before CUDA 11.
	noGraphs error

	heapInfo     func() mallinfo
	register     func(start *byte, size int, flags uint32) DriverStatus
	setCurrent   func(uintptr) DriverStatus
	nameOf       func(*byte, int32, int32) DriverStatus
	memoryInfo   func(free, total *int64) DriverStatus
	copyOnStream func(dst, src worker.Pointer, size int, stream uintptr) DriverStatus
	callOnStream func(stream, function, argument uintptr) DriverStatus
	createEvent  func(*uintptr, uint32) DriverStatus
	recordEvent  func(event, stream uintptr) DriverStatus
	awaitEvent   func(event uintptr) DriverStatus
	elapsed      func(milliseconds *float32, start, end uintptr) DriverStatus
	beginCapture func(stream uintptr, mode int32) DriverStatus
	endCapture   func(stream uintptr, graph *uintptr) DriverStatus
	instantiate  func(ready *uintptr, graph, errorNode, log, logSize uintptr) DriverStatus
	launchGraph  func(ready, stream uintptr) DriverStatus
	destroyGraph func(graph uintptr) DriverStatus
	destroyReady func(ready uintptr) DriverStatus
}

// mallinfo is glibc's structure of that name. Unlike mallinfo2, every glibc has it.
type mallinfo struct {
	Arena, Ordblks, Smblks, Hblks, Hblkhd, Usmblks, Fsmblks, Uordblks, Fordblks, Keepcost uint32
}

// CurrentContext returns the context of the calling thread.
func CurrentContext() (*Context, error) {
	so, err := openFirst(driverLibrary)
	if err != nil {
		return nil, err
	}
	libc, err := openFirst("libc.so.6")
	if err != nil {
		return nil, err
	}
	c := &Context{sleep: libc.address("usleep")}
	var current func(*uintptr) DriverStatus
	bind(libc, &c.heapInfo, "mallinfo")
	bind(so, &current, "cuCtxGetCurrent")
	bind(so, &c.setCurrent, "cuCtxSetCurrent")
	bind(so, &c.register, "cuMemHostRegister_v2")
	bind(so, &c.nameOf, "cuDeviceGetName")
	bind(so, &c.memoryInfo, "cuMemGetInfo_v2")
	bind(so, &c.copyOnStream, "cuMemcpyDtoDAsync_v2")
	bind(so, &c.callOnStream, "cuLaunchHostFunc")
	bind(so, &c.createEvent, "cuEventCreate")
	bind(so, &c.recordEvent, "cuEventRecord")
	bind(so, &c.awaitEvent, "cuEventSynchronize")
	bind(so, &c.elapsed, "cuEventElapsedTime")
	if err := cmp.Or(so.missing, libc.missing); err != nil {
		return nil, fmt.Errorf("the driver's libcuda.so.1 or the C library is too old or damaged (%w): upgrade it", err)
	}
	bind(so, &c.beginCapture, "cuStreamBeginCapture_v2")
	bind(so, &c.endCapture, "cuStreamEndCapture")
	bind(so, &c.instantiate, "cuGraphInstantiate_v2")
	bind(so, &c.launchGraph, "cuGraphLaunch")
	bind(so, &c.destroyGraph, "cuGraphDestroy")
	bind(so, &c.destroyReady, "cuGraphExecDestroy")
	c.noGraphs = so.missing
	return c, current(&c.handle).StartErr("cuCtxGetCurrent")
}

// Enter implements [worker.SharedDevice].
func (c *Context) Enter() error { return c.setCurrent(c.handle).Err("cuCtxSetCurrent") }

// modelOf returns the model of the GPU with an index, or "" if the driver does not tell it.
func (c *Context) modelOf(index int) string {
	var name [deviceNameBufferBytes]byte
	c.nameOf(&name[0], int32(len(name)), int32(index))
	title, _, _ := bytes.Cut(name[:], []byte{0})
	return string(title)
}

// Pin implements [worker.PinningDevice]. Memory that the driver refuses is only slower to copy.
func (c *Context) Pin(data []byte) { c.register(unsafe.SliceData(data), len(data), 0) }

// FreeBytes implements [worker.MeteredDevice].
func (c *Context) FreeBytes() (free int64, err error) {
	err = c.memoryInfo(&free, new(int64)).Err("cuMemGetInfo")
	return free, err
}

// HeapBytes implements [worker.MeteredDevice]. Unlike the resident size, it leaves out Go's own
// heap, and it shows a leak that only fills memory which was freed earlier.
func (c *Context) HeapBytes() uint32 {
	info := c.heapInfo()
	return info.Uordblks + info.Hblkhd
}

// Delay implements [worker.StreamDevice].
func (c *Context) Delay(stream uintptr, d time.Duration) error {
	return c.callOnStream(stream, c.sleep, uintptr(d.Microseconds())).Err("cuLaunchHostFunc")
}

// Copy implements [worker.StreamDevice].
func (c *Context) Copy(stream uintptr, dst, src worker.Pointer, size int) error {
	return c.copyOnStream(dst, src, size, stream).Err("cuMemcpyDtoDAsync")
}

// Time implements [worker.TimedDevice].
func (c *Context) Time(stream uintptr, work func() error) (time.Duration, error) {
	for i := range c.events {
		if c.events[i] == 0 {
			if err := c.createEvent(&c.events[i], 0).Err("cuEventCreate"); err != nil {
				return 0, err
			}
		}
	}
	var milliseconds float32
	err := worker.InOrder(
		func() error { return c.recordEvent(c.events[0], stream).Err("cuEventRecord") },
		work,
		func() error { return c.recordEvent(c.events[1], stream).Err("cuEventRecord") },
		func() error { return c.awaitEvent(c.events[1]).Err("cuEventSynchronize") },
		func() error { return c.elapsed(&milliseconds, c.events[0], c.events[1]).Err("cuEventElapsedTime") },
	)
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), err
}

// graph is a CUgraphExec, and the stream that it runs on.
type graph struct {
	context       *Context
	ready, stream uintptr
}

// Capture implements [worker.GraphDevice].
func (c *Context) Capture(stream uintptr, work func() error) (worker.Graph, error) {
	if c.noGraphs != nil {
		return nil, wire.Faultf(model.Skipped, "the driver is too old for graphs (%v)", c.noGraphs)
	}
	const globalMode = 0 // the default of programs, in which a call that cannot be captured is an error
	if err := c.beginCapture(stream, globalMode).Err("cuStreamBeginCapture"); err != nil {
		return nil, err
	}
	var captured uintptr
	if err := cmp.Or(work(), c.endCapture(stream, &captured).Err("cuStreamEndCapture")); err != nil {
		return nil, wire.Faultf(model.Errored, "%v, in the capture of a graph", err)
	}
	defer c.destroyGraph(captured)
	g := graph{context: c, stream: stream}
	if err := c.instantiate(&g.ready, captured, 0, 0, 0).Err("cuGraphInstantiate"); err != nil {
		return nil, err
	}
	return g, nil
}

func (g graph) Launch() error { return g.context.launchGraph(g.ready, g.stream).Err("cuGraphLaunch") }

func (g graph) Close() { g.context.destroyReady(g.ready) }
