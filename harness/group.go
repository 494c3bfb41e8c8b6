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
		if o.result.Status == model.Skipped && (o.crowded || o.retry) && s.postpone(t, m) {
			return nil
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

// settle finishes a case, after the further tries that its first calls for. One that failed on a shared plan is
// tried on a fresh one.
func (s *schedule) settle(ctx context.Context, t *targetRun, m member, first outcome) (err error) {
	last := first
	s.measure(m, &last)
	shared := last.result
	failedOnShared := first.reused && shared.Status != model.Skipped && s.job.Fails(t.index, &shared)
	if shared.Status == model.Errored {
		t.ageChecked.Do(func() { t.tooOld = t.checkAge(ctx, s.turns.shared) })
		err = t.tooOld
	}
	if err == nil && failedOnShared && !first.retry {
		last, err = t.execute(ctx, m.c, m.in, s.turns.shared)
	}
	if err == nil {
		last, err = s.tryAlone(ctx, t, m, last)
	}
	if err != nil {
		if ctx.Err() != nil && last.retry && last.result.Status.Stopped() { // The end of a hunt must not lose it.
			doubt := baselines.Result{Status: model.Skipped, Detail: last.result.Detail, Watch: model.Metrics{model.ErrorOnce: 1}}
			return cmp.Or(s.finish(t, m.index, doubt, nil), err)
		}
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

// tryAlone tries a case with nothing else on the GPU, once for each way in which it may have lacked time or memory.
// A hang or an error that does not repeat is kept as a metric. If a try is cut short, it returns the one before.
func (s *schedule) tryAlone(ctx context.Context, t *targetRun, m member, last outcome) (outcome, error) {
	var once model.Metrics
	for tried := map[model.Status]bool{}; last.retry && !tried[last.result.Status]; {
		status := last.result.Status
		next, err := t.execute(ctx, m.c, m.in, s.turns.exclusive)
		switch {
		case err != nil:
			return last, err
		case last.reused || !status.Stopped() || next.result.Status == status && next.result.Stop == last.result.Stop:
		case status == model.Errored:
			once.Raise(model.ErrorOnce, 1)
		case last.alone:
			once.Raise(model.HangsAlone, 1)
		default:
			once.Raise(model.HangsShared, 1)
		}
		last, tried[status] = next, true
	}
	last.result.Watch.RaiseAll(once)
	return last, nil
}

func (s *schedule) measure(m member, o *outcome) {
	o.result.Case, o.result.Named = m.c, s.job.Cases[m.index].Named
	o.result.Input, o.result.Outputs = m.input(), m.measure(o.outputs)
}

func alike(a, b *baselines.Result) bool {
	return a.Status == b.Status && a.Stop == b.Stop && maps.Equal(a.Watch, b.Watch) &&
		slices.EqualFunc(a.Outputs, b.Outputs, func(x, y baselines.Output) bool { return x.Digest == y.Digest })
}
