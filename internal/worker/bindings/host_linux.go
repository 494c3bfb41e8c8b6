package bindings

import (
	"syscall"
	"unsafe"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// host is a [worker.Device] over the CPU's memory. It maps pages of its own, so that a library's
// stray write cannot reach the Go heap.
type host map[worker.Pointer][]byte

func openHost(int, func(worker.DeviceInfo)) (worker.Device, error) { return host{}, nil }

func (host) Info() worker.DeviceInfo { return worker.DeviceInfo{} }

func (h host) Allocate(size int) (worker.Pointer, error) {
	block, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return 0, &wire.Fault{Status: model.Skipped, Retry: true, Text: "out of host memory (" + err.Error() + ")"}
	}
	base := worker.Pointer(unsafe.Pointer(&block[0]))
	h[base] = block
	return base, nil
}

func (h host) Free(base worker.Pointer) error {
	defer delete(h, base)
	return syscall.Munmap(h[base])
}

// at returns the allocated bytes from p on.
func (h host) at(p worker.Pointer) []byte {
	for base, block := range h {
		if base <= p && p < base.Add(len(block)) {
			return block[p-base:]
		}
	}
	return nil
}

func (h host) Upload(dst worker.Pointer, src []byte) error {
	copy(h.at(dst)[:len(src)], src)
	return nil
}

func (h host) Download(dst []byte, src worker.Pointer) error {
	copy(dst, h.at(src)[:len(dst)])
	return nil
}

func (h host) Fill(dst worker.Pointer, value byte, size int) error {
	worker.Fill(h.at(dst)[:size], value)
	return nil
}

func (host) Synchronize() error { return nil }
