// Package search looks for defects and pins them down: [Bisect] across versions, [Hunt] across
// cases, and in both, shrinking to the smallest case that still fails in the same way.
package search

import (
	"context"
	"errors"
	"sync"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/harness"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// Runner is where cases run. Nothing that it runs is stored.
type Runner struct {
	Limits harness.Limits
	Files  cases.Files // for a case whose input is a user's file
	// Progress, if set, is told of each phase as it starts.
	Progress func(phase string)

	record func(context.Context, harness.Job) ([]*baselines.Run, error) // replaces [harness.Record] in tests
}

// errTimeUp ends a batch because its time is up, which is no failure.
var errTimeUp = errors.New("the time is up")

// batch is what some targets did on some cases.
type batch struct {
	environments []model.Environment
	// results has a map for each target, by case name. It lacks the cases that time ran out on.
	results []map[string]*baselines.Result
}

// try runs each distinct case on each target, in one start of the workers, until they end or
// ctx does with [errTimeUp]. It calls seen, which may be nil, with one result at a time.
func (l Runner) try(ctx context.Context, targets []harness.Target, list []cases.Case, seen func(*baselines.Result, model.Environment)) (batch, error) {
	b := batch{environments: make([]model.Environment, len(targets))}
	for range targets {
		b.results = append(b.results, map[string]*baselines.Result{})
	}
	var selection cases.Selection
	for _, c := range list {
		selection.Add(c, true)
	}
	if len(list) == 0 || errors.Is(context.Cause(ctx), errTimeUp) {
		return b, nil
	}
	var mu sync.Mutex
	job := harness.Job{
		Targets: targets, Cases: selection.Entries, Files: l.Files, Limits: l.Limits, InOrder: true,
		NoPostponing: seen != nil, // Whoever watches the results come in would take a postponed case for one that hangs.
		Started: func(target int, hello wire.Hello) (map[string]*baselines.Result, error) {
			b.environments[target] = hello.Environment
			return nil, nil
		},
		Finished: func(target int, result *baselines.Result, _ []array.Array) error {
			mu.Lock()
			defer mu.Unlock()
			b.results[target][result.Case.String()] = result
			if seen != nil {
				seen(result, b.environments[target])
			}
			return nil
		},
	}
	record := harness.Record
	if l.record != nil {
		record = l.record
	}
	_, err := record(ctx, job)
	cutShort := errors.Is(err, errTimeUp) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	if cutShort && errors.Is(context.Cause(ctx), errTimeUp) {
		err = nil
	}
	return b, err
}

func (l Runner) announce(phase string) {
	if l.Progress != nil {
		l.Progress(phase)
	}
}

// interruption returns why ctx ended, unless it has not or its time was simply up.
func interruption(ctx context.Context) error {
	if err := context.Cause(ctx); !errors.Is(err, errTimeUp) {
		return err
	}
	return nil
}
