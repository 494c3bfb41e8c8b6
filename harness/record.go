package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// Job is a list of cases to run on some targets.
type Job struct {
	Targets []Target
	Cases   []cases.Entry
	Files   cases.Files // for cases whose input is a user's file
	Limits  Limits
	// InOrder starts the cases in the order given, and not in a shuffle.
	InOrder bool
	// NoPostponing skips at once a large case that lacks memory, and does not try it last.
	NoPostponing bool
	// Cache, if set, is a folder in which to remember the measurements of outputs.
	Cache string
	// Started, if set, is called once for each target before its first case. It may return
	// results from earlier, by case name, which are then not run again.
	Started func(target int, hello wire.Hello) (map[string]*baselines.Result, error)
	// Finished, if set, is called as each case ends on each target, from many goroutines.
	// It may change the result, and must not change the outputs.
	Finished func(target int, result *baselines.Result, outputs []array.Array) error
	// Fails, if set, lets cases that differ only in their input share a plan. It is called from many goroutines
	// with what a case did on a plan that others had used, and says whether to run it again on a fresh one.
	Fails func(target int, result *baselines.Result) bool

	cache func() *measurementCache
}

var errCrowded = errors.New("more workers were started than the GPU has room for")

// Record runs a job, and returns a run for each target with its Environment and Results set.
// Targets go in waves, as many at once as there may be workers; within a wave, each input and
// exact answer is made once.
func Record(ctx context.Context, job Job) ([]*baselines.Run, error) {
	job.Limits = job.Limits.withDefaults()
	job.cache = sync.OnceValue(func() *measurementCache { return openCache(job.Cache) })
	queue := sync.OnceValue(func() []queued { return newQueue(job) })
	go job.cache() // These two are made while the first worker starts.
	go queue()
	defer func() { job.cache().save() }()
	var runs []*baselines.Run
	// crowded is set once the GPU has proved too full for workers to start before its free memory is known.
	for crowded := false; len(runs) < len(job.Targets); {
		more, err := recordWave(ctx, job, queue, len(runs), crowded)
		if errors.Is(err, errCrowded) {
			crowded = true
		} else if err != nil {
			return nil, err
		}
		runs = append(runs, more...)
	}
	return runs, nil
}

// targetRun is one target's part in a wave.
type targetRun struct {
	*pool
	index int
	done  map[string]*baselines.Result
	run   *baselines.Run
}

func recordWave(ctx context.Context, job Job, queue func() []queued, first int, crowded bool) ([]*baselines.Run, error) {
	ctx, cancel := context.WithCancel(ctx)
	targets, workers, err := openTargets(ctx, cancel, job, first, crowded)
	defer func() {
		cancel() // A worker that is still starting is not needed now.
		var closing sync.WaitGroup
		for _, t := range targets {
			closing.Go(func() { t.close(crowded || errors.Is(err, errCrowded)) })
		}
		closing.Wait()
	}()
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		if job.Started != nil {
			t.done, err = job.Started(t.index, t.hello)
			if err != nil {
				return nil, err
			}
		}
		t.run = &baselines.Run{Results: make([]baselines.Result, len(job.Cases))}
		ahead := slices.DeleteFunc(slices.Clone(job.Cases), func(e cases.Entry) bool { return t.done[e.Name] != nil })
		t.expect(ahead, workers, len(targets))
	}
	if err := newSchedule(job, queue(), targets).run(ctx, workers); err != nil {
		return nil, err
	}
	runs := make([]*baselines.Run, len(targets))
	for i, t := range targets {
		runs[i] = t.run
		t.run.Environment, err = t.environment(ctx)
		if err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// openTargets starts one worker first, since only a worker can tell how many the GPU has room for. To save
// time, the others start while that one makes its context, and so before it can read the GPU's free memory.
// If they then prove too many, the error is errCrowded. If the first fails, it calls cancel, so that the
// others are not waited for.
func openTargets(ctx context.Context, cancel func(), job Job, first int, crowded bool) (targets []*targetRun, workers int, err error) {
	laneOpen := make(chan struct{}, 1)
	add := func(index int) *targetRun {
		targets = append(targets, &targetRun{pool: newPool(ctx, job.Targets[index], job.Limits, newLane(laneOpen)), index: index})
		return targets[len(targets)-1]
	}
	leader := add(first)
	var opening errgroup.Group
	openOthers := func(room wire.Room) {
		workers = job.Limits.workersOn(room)
		for index := first + 1; index < min(first+workers, len(job.Targets)); index++ {
			t := add(index)
			opening.Go(func() error { return t.open(ctx, nil) })
		}
	}
	early := openOthers
	if crowded {
		early = nil
	}
	err = leader.open(ctx, early)
	startedEarly := len(targets)
	if err != nil {
		cancel()
	} else if workers == 0 {
		openOthers(leader.hello.Room())
	}
	err = cmp.Or(err, opening.Wait())
	workers = job.Limits.workersOn(leader.hello.Room())
	fault, _ := errors.AsType[*wire.Fault](err)
	if startedEarly > 1 && (err == nil && workers < startedEarly || fault != nil && fault.Retry) {
		err = errCrowded
	}
	return targets, workers, err
}
