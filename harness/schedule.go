package harness

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/sys/memory"
)

// schedule takes cases through the targets of a wave, overlapping the making of inputs and
// exact answers, the GPU's work, and hashing and measuring, within a budget of memory.
type schedule struct {
	job        Job
	queue      []queued
	targets    []*targetRun
	budget     int64
	memory     *semaphore.Weighted
	hostMemory memory.Room
	turns      turns

	mu sync.Mutex
	// postponed holds the large cases that lacked GPU memory. Each runs last, with no other worker on the GPU.
	postponed []*group
}

func newSchedule(job Job, queue []queued, targets []*targetRun) *schedule {
	s := &schedule{job: job, queue: queue, targets: targets, hostMemory: memory.Free(), turns: turns{open: map[*sharedTurn]bool{}}}
	s.budget = min(job.Limits.Memory, max(s.hostMemory.Bytes/2, 1))
	for _, t := range targets {
		if onGPU := t.hello.Room().Memory; onGPU > 0 {
			s.budget = min(s.budget, onGPU) // A case that is not large takes under half as much there as it does here.
		}
	}
	s.memory = semaphore.NewWeighted(s.budget)
	return s
}

// spareShare is the part of the budget that a large case leaves to others, which keep the GPU busy during its host work.
const spareShare = 8

// runsAlone reports whether a case reads the GPU's free memory, which any other work would change.
func runsAlone(c cases.Case) bool { return c.Churn > 0 }

func (s *schedule) run(ctx context.Context, workers int) error {
	if err := s.runCases(ctx, 8*workers, false); err != nil {
		return err
	}
	if slices.ContainsFunc(s.job.Cases, func(e cases.Entry) bool { return runsAlone(e.Case) }) {
		for _, t := range s.targets {
			t.starting.Wait()
		}
		if err := s.runCases(ctx, 1, true); err != nil {
			return err
		}
	}
	for _, g := range s.postponed {
		for _, t := range s.targets {
			if err := t.empty(ctx); err != nil {
				return err
			}
		}
		if err := s.runGroup(ctx, g, 1); err != nil {
			return err
		}
	}
	return nil
}

// postpone leaves a case for last, and reports whether it could.
func (s *schedule) postpone(t *targetRun, m member) bool {
	if t.emptied || s.job.NoPostponing {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.postponed = append(s.postponed, &group{cases: []queued{{Entry: s.job.Cases[m.index], index: m.index}}, targets: []*targetRun{t}})
	return true
}

// runCases runs either the cases that run alone or the others, up to limit groups of them at once.
func (s *schedule) runCases(ctx context.Context, limit int, alone bool) error {
	var stopped error
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.SetLimit(limit)
	for g := range s.groups(alone) {
		if g.obstacle != "" {
			tasks.Go(func() error {
				return s.finish(g.targets[0], g.cases[0].index, baselines.Result{Status: model.Skipped, Detail: g.obstacle}, nil)
			})
			continue
		}
		weight, together := g.weight, len(g.targets)
		if weight > s.budget || alone {
			weight, together = s.budget, 1
			if !alone && g.targets[0].isLarge(g.cases[0].Case) {
				weight -= s.budget / spareShare
			}
		}
		stopped = s.memory.Acquire(ctx, weight)
		if stopped != nil {
			break
		}
		tasks.Go(func() error {
			defer s.memory.Release(weight)
			if g.weight > s.budget { // It must not come on top of the garbage of earlier cases.
				debug.FreeOSMemory()
			}
			return s.runGroup(ctx, g, together)
		})
	}
	return cmp.Or(tasks.Wait(), stopped)
}

// groups yields the cases that have no result yet, either those that run alone or the others.
// Those that may share a plan are neighbours in the queue.
func (s *schedule) groups(alone bool) iter.Seq[*group] {
	return func(yield func(*group) bool) {
		var g *group
		for _, entry := range s.queue {
			if runsAlone(entry.Case) != alone {
				continue
			}
			var targets []*targetRun
			for _, t := range s.targets {
				if done := t.done[entry.Name]; done != nil {
					t.run.Results[entry.index] = *done
				} else if reason := s.obstacle(entry.Case, t); reason == "" {
					targets = append(targets, t)
				} else if !yield(&group{cases: []queued{entry}, targets: []*targetRun{t}, obstacle: reason}) {
					return
				}
			}
			if len(targets) == 0 {
				continue
			}
			weight := entry.Case.Needs(len(targets), !slices.ContainsFunc(targets, func(t *targetRun) bool { return onHost(t.hello) })).Host
			if g == nil || g.cases[0].plan != entry.plan || len(g.cases) == groupCases || g.weight+weight > s.budget/groupShare || !slices.Equal(g.targets, targets) {
				if g != nil && !yield(g) {
					return
				}
				g = &group{targets: targets}
			}
			g.cases, g.weight = append(g.cases, entry), g.weight+weight
		}
		if g != nil {
			yield(g)
		}
	}
}

// obstacle says why a target cannot run a case, or returns "".
func (s *schedule) obstacle(c cases.Case, t *targetRun) string {
	for _, p := range c.Plans() {
		if lacks := t.hello.Environment.Lacks(p); lacks != "" {
			return fmt.Sprintf("%s has no %s", t.hello.Environment.Library.Backend.Title(), lacks)
		}
	}
	needs := c.Needs(1, !onHost(t.hello))
	if err := checkRoom(needs.GPU, t.hello.Environment.GPU.Memory); err != nil {
		return err.Error()
	}
	if err := s.hostMemory.Check(needs.Host); err != nil {
		return err.Error()
	}
	return ""
}

func (s *schedule) finish(t *targetRun, i int, result baselines.Result, outputs []array.Array) error {
	result.Case, result.Named = s.job.Cases[i].Case, s.job.Cases[i].Named
	t.run.Results[i] = result
	if s.job.Finished == nil {
		return nil
	}
	return s.job.Finished(t.index, &t.run.Results[i], outputs)
}
