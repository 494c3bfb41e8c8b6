package judge

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/compare"
	"github.com/fftdrift/fftdrift/internal/model"
)

// Defects returns the findings of a result on its own, the gravest first.
func Defects(r *baselines.Result) []Finding {
	found := metricDefects(r.Watch)
	if kind, ok := stopKinds[r.Status]; ok {
		f := Found(kind, r.Detail)
		f.Stop = r.Stop
		found = append(found, f)
	}
	if r.Status == model.Ran && !r.Case.NonHermitian {
		for i, stage := range r.Case.Stages() {
			found = append(found, valueDefects(stage.Name, stage.Problem, r.Outputs[i].Errors, allZero(stage, r.Outputs[i]))...)
		}
	}
	found = append(found, sharedPlanDefects(r, len(found) == 0)...)
	slices.SortStableFunc(found, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(b.gravity(), a.gravity()))
	})
	return found
}

// allZero reports whether a single transform lost its whole output: it is diagnosed as zeros, no bin is right, and the
// error is the answer itself, to the digits that a manifest keeps.
func allZero(stage cases.Stage, out baselines.Output) bool {
	e := out.Errors
	return slices.ContainsFunc(out.Diagnoses, func(d compare.Diagnosis) bool { return d.Code == compare.Zeros }) && stage.Batch <= 1 &&
		e.Extent != nil && e.Extent.Bins == array.Count(stage.Shape) && math.Abs(e.L2*stage.Precision.Unit()-1) < 5e-4
}

// gravity orders findings of one verdict. That a plan was shared is said before what happened on it.
func (f Finding) gravity() int {
	if f.Shared {
		return -int(f.Kind + Leak)
	}
	return -int(f.Kind)
}

var stopKinds = map[model.Status]Kind{model.Crashed: Crash, model.Hung: Hang, model.Errored: Error}

// sharedPlanDefects returns what a case did on a plan that other cases had used, beyond what it did on a fresh one.
func sharedPlanDefects(r *baselines.Result, soundOnFresh bool) (found []Finding) {
	if r.Shared == nil {
		return nil
	}
	fresh := *r
	fresh.Shared = nil
	shared := One(&fresh, r.Shared)
	if !soundOnFresh && !shared.Fails {
		return nil
	}
	text := "on a plan that other cases had used: " + cmp.Or(shared.Reason, "other bits") + when(soundOnFresh, "; on a fresh plan it has no defect")
	found = []Finding{Found(PlanReuse, text).as(max(shared.Verdict, Unstable))}
	for _, f := range shared.New.Defects {
		f.Shared, f.Text = true, ""
		found = append(found, f)
	}
	return found
}

// metricKinds says what each metric means. One with no kind is not a defect in itself.
var metricKinds = map[model.Metric]struct {
	kind   Kind
	format string // takes the count
}{
	model.Unwritten:       {Unwritten, "left %v of its outputs unwritten"},
	model.DefaultsDiffer:  {DefaultsMismatch, "called with its default arguments, it gives other values in %v of the outputs"},
	model.GuardBytes:      {GuardWrite, "wrote %v bytes outside its buffers"},
	model.GapBytes:        {GapWrite, "wrote %v bytes between the elements"},
	model.InputBytes:      {InputWrite, "changed %v bytes of an input that it must keep"},
	model.Unstable:        {Instability, "two executions differ in %v of the outputs"},
	model.HangsAlone:      {IntermittentHang, "hung in %v of 2 tries, with no other case running"},
	model.ReplayDiffers:   {ReplayMismatch, "a graph's replay differs from a direct call in %v of the outputs"},
	model.ThreadsDiffer:   {ThreadMismatch, "%v of the threads' plans gave another result than a plan alone"},
	model.RepeatsDiffer:   {RepeatMismatch, "%v outputs are far from those of an earlier member with the same input"},
	model.GPULeak:         {Leak, "each plan leaks %v of GPU memory"},
	model.HostLeak:        {Leak, "each plan leaks %v of host memory"},
	model.GPULeakUnknown:  {},
	model.RepeatsInDoubt:  {},
	model.RepeatsDigest:   {},
	model.DistinctGPUs:    {},
	model.HangsShared:     {},
	model.ErrorOnce:       {},
	model.Wobbling:        {},
	model.SkippedWithRoom: {},
}

// metricDefects returns the defects that metrics show. A metric from a newer release may be one, so it fails.
func metricDefects(metrics model.Metrics) (found []Finding) {
	for _, metric := range slices.Sorted(maps.Keys(metrics)) {
		n := metrics[metric]
		meaning, known := metricKinds[metric]
		f := Found(meaning.kind, fmt.Sprintf(meaning.format, n))
		switch {
		case n == 0 || known && meaning.kind == 0 || slices.Contains(guards, metric):
			continue
		case !known:
			f = Found(UnknownMetric, fmt.Sprintf("has the metric %q, which this fftdrift cannot judge: upgrade it", metric))
		case f.Kind == Leak:
			f.Text = fmt.Sprintf(meaning.format, humanize.Bytes(uint64(n)))
		case f.Kind == Instability:
			f.Extent.Bins = int(n - metrics[model.Wobbling])
		case f.Kind == RepeatMismatch:
			f.Digest = metrics[model.RepeatsDigest]
		case f.Kind == GuardWrite:
			for i, guard := range guards {
				f.Guards |= guardSet(min(metrics[guard], 1)) << i
			}
		}
		f.Size, f.Metric = float64(n), metric
		found = append(found, f)
	}
	return found
}

// sameMetrics reports whether two results misbehaved alike. The size of a race or a leak differs between like runs.
func sameMetrics(old, current model.Metrics) bool {
	steady := func(metrics model.Metrics) []Finding {
		return slices.CompactFunc(metricDefects(metrics), func(a, b Finding) bool { return a.Kind == Leak && b.Kind == Leak })
	}
	return old[model.RepeatsDigest] == current[model.RepeatsDigest] && slices.EqualFunc(steady(old), steady(current), func(a, b Finding) bool {
		a.Guards = cmp.Or(a.Guards, b.Guards) // An older baseline has only the total.
		return a == b || a.Kind == b.Kind && (a.Kind == Leak || a.Kind == ThreadMismatch)
	})
}
