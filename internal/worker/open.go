package worker

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// open loads the library, opens the device, and describes both in s.hello.
func (s *server) open(open wire.Open) (err error) {
	backend, ok := s.backends[open.Library.Backend]
	if !ok {
		return fmt.Errorf("this worker cannot load %s", open.Library.Backend.Title())
	}
	s.library, err = backend.OpenLibrary(open.Library)
	if err != nil {
		return err
	}
	env := &s.hello.Environment
	version, path := s.library.Identify()
	h := &hasher{known: wire.Hashes{}, files: map[string]model.File{}}
	s.hasher = h
	maps.Copy(h.known, open.Hashes)
	libraryFile := sync.OnceValues(func() (model.File, error) { return h.hash(path) })
	go libraryFile() //nolint:errcheck // It is waited for below, and hides behind the driver's start.
	env.Variables, s.hello.Cold = variables(), cold(open.Library.Backend, version)
	if open.Device != wire.NoDevice {
		s.exchange, err = os.OpenFile(open.Exchange, os.O_RDWR, 0)
		if err != nil {
			return fmt.Errorf("the worker cannot reach its scratch file: %w", err)
		}
		driver := sync.OnceValues(func() (model.Driver, error) { return describeDriver(s.library, h) })
		s.arena.device, err = backend.OpenDevice(open.Device, func(info DeviceInfo) {
			if open.Glance {
				send(wire.Reply{Hello: &wire.Hello{
					Environment: model.Environment{GPU: info.GPU}, Devices: info.Count, Exclusive: info.Exclusive, Free: info.GPU.Memory,
				}})
				exit()
			}
			go driver() //nolint:errcheck // It is waited for below, and hides behind the making of the context.
			send(wire.Reply{Found: &wire.Room{Memory: info.GPU.Memory, Exclusive: info.Exclusive}})
		})
		if err != nil {
			return err
		}
		if err := s.library.Attach(s.arena.device); err != nil {
			return err
		}
		info := s.arena.device.Info()
		env.GPU, s.hello.Devices, s.hello.Exclusive, s.hello.Free = info.GPU, info.Count, info.Exclusive, info.Free
		if info.CUDA != "" {
			env.Driver, err = driver()
			if err != nil {
				return err
			}
			env.Driver.CUDA = info.CUDA
			if env.Driver.Version == "" {
				env.Driver.Version = backend.DriverVersion()
			}
		}
	}
	env.Library = model.Library{Backend: open.Library.Backend, Version: version}
	if remote, ok := s.library.(Remote); ok {
		env.Library.CuFFT, env.Module = remote.CuFFT(), new(remote.Module())
		env.Companions = env.Companions.With(remote.Sources())
	}
	env.Library.File, err = libraryFile()
	s.hello.Hashes = h.known
	return err
}

func variables() map[string]string {
	found := map[string]string{}
	for _, entry := range os.Environ() {
		if key, value, _ := strings.Cut(entry, "="); strings.HasPrefix(key, "CUFFT_") {
			found[key] = value
		}
	}
	return found
}
