package worker

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/fftdrift/fftdrift/internal/sys/bulk"
	"github.com/fftdrift/fftdrift/internal/sys/foreign"
	"github.com/fftdrift/fftdrift/internal/sys/ranges"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// stagingBlocks is more than the buffers of one case can fill, so that it never waits for itself.
const stagingBlocks = 4

// staging is host memory for the cases in flight. It is kept, since fresh pages cost more than most transforms.
type staging struct {
	space  *ranges.Space
	blocks [stagingBlocks]*block // each is nil until it is needed
}

type block struct {
	data           []byte
	mapped, pinned sync.Once
}

func newStaging() *staging { return &staging{space: ranges.New(stagingBlocks, keptBytes)} }

// task is a request that waits for the library's thread.
type task struct {
	wire.Request
	buffers
	// read waits for the input of a Run.
	read func() ([]byte, error)
	// toPin lists the blocks in which it has so much to copy that locking their pages pays.
	toPin []*block
}

// stage waits for the host memory of a Run, and starts to read its input into place.
func (s *staging) stage(t *task, exchange *os.File, device Device) {
	plan := *t.Run
	_, isGPU := device.(GPU)
	take := func(b *buffer, n, most int) {
		if n > most {
			return // It gets memory of its own.
		}
		at, giveBack := s.space.Borrow(n)
		in := &s.blocks[at/keptBytes]
		if *in == nil {
			*in = &block{data: new(foreign.Memory).Bytes(keptBytes)}
		}
		*b = buffer{(*in).data[at%keptBytes:][:n], giveBack}
		if isGPU && n > copiedBytes {
			t.toPin = append(t.toPin, *in)
		}
	}
	f := layOut(plan, 0) // A caller's work area makes the images larger, and only the plan can say by how much.
	resident, images := isGPU && plan.StaysOnGPU(), f.together(len(poisons))*f.size
	if resident {
		images = plan.Out.ValueBytes()
	}
	take(&t.image, images, keptBytes)
	take(&t.input, plan.In.ValueBytes(), keptBytes/2)
	take(&t.output, plan.Out.ValueBytes(), keptBytes/2)
	t.read = sync.OnceValues(func() ([]byte, error) {
		for _, b := range t.toPin { // Pages that the driver had to fault in would hold up every worker on the GPU.
			b.mapped.Do(func() { bulk.Populate(b.data) })
		}
		input := t.input.sized(plan.In.ValueBytes())
		if err := bulk.Read(io.NewSectionReader(exchange, t.At, int64(len(input))), input); err != nil {
			return nil, fmt.Errorf("reading the scratch file: %w", err)
		}
		if !resident && !plan.WorkArea && f.size <= copiedBytes {
			f.compose(t.image.data, plan.In, input, poisons[:])
			t.composed = true
		}
		return input, nil
	})
	go t.read() //nolint:errcheck // The library's thread waits for it.
}

// pin page-locks the blocks that a task asks for. The GPU then copies them by itself, and several times faster.
func (t *task) pin() {
	for _, b := range t.toPin {
		b.pinned.Do(func() { t.device.(GPU).Pin(b.data) })
	}
}
