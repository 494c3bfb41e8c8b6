package worker

import (
	"github.com/fftdrift/fftdrift/internal/sys/foreign"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// keptBytes is the size up to which the arena is kept for the next plan.
const keptBytes = 66 << 20 // Two executions fit, each with two arrays of 16 MiB and their guards.

// arena is the device's memory that plans are executed in, since allocating costs more than most transforms.
type arena struct {
	device  Device
	base    Pointer
	size    int
	managed bool
	// brief marks an arena that serves one case, and so takes no more than it needs.
	brief bool
	// ample is what it takes if it has to grow, so that it need not grow again for the plans that follow.
	ample int
}

func (a *arena) reserve(size int, managed bool) (Pointer, error) {
	if a.size >= size && a.managed == managed {
		return a.base, nil
	}
	a.free()
	allocate := a.device.Allocate
	if managed {
		allocate = a.device.(GPU).AllocateManaged
	} else if !a.brief {
		size = max(size, keptBytes/2, a.ample)
	}
	base, err := allocate(size)
	if err == nil {
		a.base, a.size, a.managed = base, size, managed
	}
	return base, err
}

func (a *arena) free() {
	if a.size > 0 {
		_ = a.device.Free(a.base) // It fails only in a broken context, which ends the worker.
		a.size = 0
	}
}

// makeRoom fits a large arena into what the rest of a plan's memory leaves of the GPU.
func (a *arena) makeRoom(l wire.Large) {
	const guards = 1 << 20                // This is more than they and the kernels' tallies take.
	free, _ := a.device.(GPU).FreeBytes() // The plan meets any error again.
	room := int(free-l.Workspace-l.Beside) + a.size - kernelBytes
	if a.size > room {
		a.trim()
	}
	a.ample = int(l.Largest) + guards
	if a.ample > room {
		a.ample = 0
	}
}

// trim frees an arena that is too large to keep.
func (a *arena) trim() {
	a.ample = 0
	if a.size > keptBytes {
		a.free()
	}
}

// buffers is all the memory of one case. The host's part is its own, and so can be looked at while the next case runs.
type buffers struct {
	*arena
	input, image, output, gathered, tallies buffer
	// composed says that image is ready for the first round to upload.
	composed bool
}

// briefBuffers returns buffers that serve one case, and a function that frees them.
func briefBuffers(device Device) (*buffers, func()) {
	b := &buffers{arena: &arena{device: device, brief: true}}
	return b, func() {
		b.freeHost()
		b.free()
	}
}

func (b *buffers) freeHost() {
	for _, host := range []*buffer{&b.input, &b.image, &b.output, &b.gathered, &b.tallies} {
		host.free()
	}
}

// buffer is host memory, which the driver may read and write.
type buffer struct {
	data     []byte
	giveBack func()
}

// sized returns n bytes. Those that it returned before may be gone.
func (b *buffer) sized(n int) []byte {
	if len(b.data) < n {
		b.free()
		memory := new(foreign.Memory)
		*b = buffer{memory.Bytes(n), memory.Free}
	}
	return b.data[:n]
}

func (b *buffer) free() {
	if b.giveBack != nil {
		b.giveBack()
	}
	*b = buffer{}
}
