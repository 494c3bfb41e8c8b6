package harness

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

const (
	// groupCases and groupShare, a part of the memory budget, bound a group.
	groupCases = 32
	groupShare = 4
)

// group is cases that differ only in their input. One worker of each target runs them all, on one plan.
type group struct {
	cases   []queued
	targets []*targetRun
	weight  int64 // the host memory that they need
	// obstacle, if set, is why the group's one target cannot run its one case.
	obstacle string
}

// sharesPlan reports whether a case may run on a plan that others have used. Options such as +stream are
// there to test a plan's first use, and a pipeline has several plans.
func sharesPlan(c cases.Case) bool {
	return c.Call == model.Call{API: c.API} && !c.Kind.Pipeline() && !c.StaysOnGPU()
}

// member is a case of a group, with what all targets need of it.
type member struct {
	index int
	in    array.Array
	*measurer
}

// runGroup runs a group on some of its targets at once. Outputs are measured while later groups run.
func (s *schedule) runGroup(ctx context.Context, g *group, together int) error {
	members := make([]member, len(g.cases))
	var making errgroup.Group
	for i, q := range g.cases {
		making.Go(func() error {
			in, err := q.Case.Input(s.job.Files)
			if err == nil {
				members[i] = member{q.index, in, newMeasurer(q.Case, in, s.job.cache())}
				go members[i].input() // Hash it while the GPU works.
			}
			return err
		})
	}
	if err := making.Wait(); err != nil {
		return err
	}
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.SetLimit(together)
	for _, t := range g.targets {
		tasks.Go(func() error { return s.runMembers(ctx, t, members) })
	}
	return tasks.Wait()
}

func (s *schedule) runMembers(ctx context.Context, t *targetRun, members []member) error {
	if m := members[0]; t.isLarge(m.c) {
		o, err := t.execute(ctx, m.c, m.in, s.turns.shared)
		if err != nil {
			return err
		}
		return s.settle(ctx, t, m, o)
	}
	outcomes := make([]*outcome, len(members))
	if err := s.runAll(ctx, t, members, outcomes); err != nil {
		return err
	}
	tasks, ctx := errgroup.WithContext(ctx)
	for i, m := range members {
		tasks.Go(func() error { return s.settle(ctx, t, m, *outcomes[i]) })
	}
	return tasks.Wait()
}

// runAll gives each member an outcome. They share a plan until one of them stops short, and the next starts a new
// plan. If the worker is lost to another case, those that shared a plan all run again, so that each still meets the
// plan as the ones before it left it. An outcome then stands, unless the member now stops short.
func (s *schedule) runAll(ctx context.Context, t *targetRun, members []member, outcomes []*outcome) error {
	tried, err := s.try(ctx, t, members)
	for first, i := 0, 0; i < len(members) && err == nil; i++ {
		stoppedShort := tried[i] != nil && tried[i].result.Status != model.Ran
		if outcomes[i] == nil || stoppedShort {
			outcomes[i] = tried[i]
		}
		if !stoppedShort && i < len(members)-1 {
			continue
		}
		end := i + 1
		for end > first && outcomes[end-1] != nil {
			end--
		}
		if end > first {
			err = s.runAll(ctx, t, members[first:end], outcomes[first:end])
		}
		first = i + 1
	}
	return err
}

// try takes members through one worker, on one plan. The outcome of one that was lost with the worker is nil.
func (s *schedule) try(ctx context.Context, t *targetRun, members []member) ([]*outcome, error) {
	outcomes := make([]*outcome, len(members))
	tasks, ctx := errgroup.WithContext(ctx)
	err := t.withWorker(ctx, func(w *process) error {
		for i, m := range members {
			if w.stopped.Load() {
				break
			}
			sent := make(chan struct{})
			handOn := sync.OnceFunc(func() { close(sent) })
			each := order{Request: wire.Request{Keep: i < len(members)-1}}
			if !m.c.Kind.Pipeline() { // A pipeline needs the worker again for its next plan.
				each.handOn = handOn
			}
			tasks.Go(func() error {
				defer handOn()
				o, err := t.runOn(ctx, w, m.c, m.in, each, s.turns.shared)
				if errors.Is(err, errBehind) {
					return nil
				}
				outcomes[i] = &o
				return err
			})
			<-sent
			w.late.awaitFewer(t.depth())
		}
		return nil
	})
	return outcomes, cmp.Or(tasks.Wait(), err)
}

// settle finishes a case, after the further tries that its first calls for. One that may have lacked time or
// memory is tried with nothing else on the GPU, and one that failed on a shared plan is tried on a fresh one.
func (s *schedule) settle(ctx context.Context, t *targetRun, m member, first outcome) (err error) {
	if first.result.Status == model.Errored {
		t.ageChecked.Do(func() { t.tooOld = t.checkAge(ctx, s.turns.shared) })
		if t.tooOld != nil {
			return t.tooOld
		}
	}
	last := first
	s.measure(m, &last)
	shared := last.result
	failedOnShared := first.reused && shared.Status != model.Skipped && s.job.Fails(t.index, &shared)
	if failedOnShared && !first.retry {
		last, err = t.execute(ctx, m.c, m.in, s.turns.shared)
	}
	if crowded := last; err == nil && crowded.retry {
		last, err = t.execute(ctx, m.c, m.in, s.turns.exclusive)
		switch status := crowded.result.Status; { // A hang or an error that does not repeat is kept as a metric.
		case crowded.reused || !status.Stopped() || last.result.Status == status:
		case status == model.Errored:
			last.result.Watch.Raise(model.ErrorOnce, 1)
		case crowded.alone:
			last.result.Watch.Raise(model.HangsAlone, 1)
		default:
			last.result.Watch.Raise(model.HangsShared, 1)
		}
	}
	if err != nil {
		return err
	}
	if failedOnShared || first.retry {
		s.measure(m, &last)
	}
	if failedOnShared && !alike(&shared, &last.result) {
		last.result.Shared = &shared
	}
	return s.finish(t, m.index, last.result, last.outputs)
}

func (s *schedule) measure(m member, o *outcome) {
	o.result.Case, o.result.Named = m.c, s.job.Cases[m.index].Named
	o.result.Input, o.result.Outputs = m.input(), m.measure(o.outputs)
}

func alike(a, b *baselines.Result) bool {
	return a.Status == b.Status && a.Stop == b.Stop && maps.Equal(a.Watch, b.Watch) &&
		slices.EqualFunc(a.Outputs, b.Outputs, func(x, y baselines.Output) bool { return x.Digest == y.Digest })
}
