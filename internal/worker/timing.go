package worker

import (
	"fmt"
	"slices"
	"time"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

const (
	// A sample is up to sampleExecutions executions, or as many as fill sampleLength.
	samples          = 5
	sampleExecutions = 8
	sampleLength     = time.Millisecond
	// queueDelay holds up the stream while a sample is put on it, so that the host's pace is not timed.
	queueDelay = 200 * time.Microsecond
	// wakeUp is how long a worker keeps the GPU busy before its first sample, for the clocks to rise.
	wakeUp = 30 * time.Millisecond
)

// time measures a plan on zeros, which stay finite however often it runs in place.
func (s *server) time(plan model.Plan) (*wire.Timing, error) {
	a := &s.arena
	device, ok := a.device.(GPU)
	if !ok {
		return nil, wire.Faultf(model.Skipped, "%s cannot be timed with CUDA events", s.hello.Environment.Library.Backend.Title())
	}
	defer a.trim()
	start := time.Now()
	t, err := s.library.Plan(plan)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	timing := &wire.Timing{Planned: wire.Planned{Workspace: int64(t.Workspace()), Time: time.Since(start)}}
	f := layOut(plan, t.Workspace())
	base, err := a.reserve(f.size, plan.Managed)
	var stream uintptr
	if err == nil && plan.Stream {
		stream, err = device.Stream()
	}
	if err == nil {
		err = InOrder(func() error { return a.device.Fill(base, 0, f.size) }, a.device.Synchronize)
	}
	if err != nil {
		return nil, err
	}
	sample := func(executions int) (time.Duration, error) {
		if err := device.Delay(stream, queueDelay); err != nil {
			return 0, err
		}
		execute := func() error { return f.start(t.Execute, base) }
		took, err := device.Time(stream, func() error { return InOrder(slices.Repeat([]func() error{execute}, executions)...) })
		return took / time.Duration(executions), err
	}
	if s.awake.IsZero() {
		s.awake = time.Now().Add(wakeUp)
	}
	timing.Execute, err = medianSample(sample, s.awake)
	if err != nil {
		return nil, fmt.Errorf("timing it: %w", err)
	}
	return timing, nil
}

// medianSample returns the time of one execution. It warms up twice, and until a moment has come.
func medianSample(sample func(executions int) (time.Duration, error), warmUntil time.Time) (time.Duration, error) {
	executions := 1
	var times []time.Duration
	for n := 0; len(times) < samples; n++ {
		took, err := sample(executions)
		if err != nil {
			return 0, err
		}
		if n < 2 || time.Now().Before(warmUntil) {
			executions = min(int(sampleLength/max(took, 1))+1, sampleExecutions)
		} else {
			times = append(times, took)
		}
	}
	slices.Sort(times)
	return times[samples/2], nil
}
