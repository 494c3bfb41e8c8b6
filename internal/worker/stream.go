package worker

import (
	"cmp"
	"time"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/sys/foreign"
)

// inputDelay is far longer than a library takes to start its kernels.
const inputDelay = 3 * time.Millisecond

// observe is [buffers.watch] with the checks that the options of a plan add to its executions.
func (b *buffers) observe(p model.Plan, t Transform, input []byte) (*watched, error) {
	direct := t
	if p.Stream {
		direct = lateInput{t, b.device.(GPU), p.In.SpanBytes()}
	}
	seen, err := b.watch(p, direct, input)
	if inspecting, ok := t.(Inspecting); ok && err == nil {
		err = inspecting.Inspect(input, seen.output, &seen.Watch)
	}
	if err == nil && p.Graph {
		err = b.replay(p, t, input, seen)
	}
	return seen, err
}

// lateInput is a transform whose input arrives late on its stream. Work that the library puts
// on another stream runs too early, and reads poison.
type lateInput struct {
	Transform
	device GPU
	size   int
}

func (t lateInput) Execute(in, out, work Pointer) error {
	stream, err := t.device.Stream()
	if err != nil {
		return err
	}
	aside, err := t.device.Allocate(t.size)
	if err != nil {
		return err
	}
	err = InOrder(
		func() error { return t.device.Copy(stream, aside, in, t.size) },
		t.device.Synchronize,
		func() error { return t.device.Fill(in, nanByte, t.size) },
		t.device.Synchronize,
		func() error { return t.device.Delay(stream, inputDelay) },
		func() error { return t.device.Copy(stream, in, aside, t.size) },
		func() error { return t.Transform.Execute(in, out, work) },
	)
	return cmp.Or(err, t.device.Synchronize(), t.device.Free(aside))
}

// InOrder takes steps until one fails.
func InOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// replay captures an execution while the input is zero, and replays it on the real input, on zeros, and on
// the real input again, so that a fault of the first replay shows, and one of a later replay.
func (b *buffers) replay(p model.Plan, t Transform, input []byte, direct *watched) error {
	direct.output() // It reads the host's copies, which the rounds below overwrite.
	metrics := &direct.Watch
	device := b.device.(GPU)
	stream, err := device.Stream()
	if err != nil {
		return err
	}
	r, _, err := b.newRound(p, t, 1)
	if err != nil {
		return err
	}
	var memory foreign.Memory
	defer memory.Free()
	zeros := memory.Bytes(len(input))
	if err := cmp.Or(r.prepare(zeros, poisons[1:]), b.device.Synchronize()); err != nil {
		return err
	}
	graph, err := device.Capture(stream, func() error { return r.start(t.Execute, r.base) })
	if err != nil {
		return err
	}
	defer graph.Close()
	launch := func(_, _, _ Pointer) error { return graph.Launch() }
	for pass, data := range [][]byte{input, zeros, input} {
		one := poisons[pass%2:][:1]
		if _, err := r.run(launch, data, one); err != nil {
			return err
		}
		err := r.inspect(one, func(m image, _ poison) {
			if pass%2 == 0 {
				output := m.gather(p.Out, r.out)
				metrics.Raise(model.ReplayDiffers, direct.differing(p.Out, output, direct.period.tally(metrics, m, r.out)))
			}
			r.watchOthers(metrics, m, data, false)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
