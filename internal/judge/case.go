package judge

import (
	"cmp"
	"slices"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/compare"
	"github.com/fftdrift/fftdrift/internal/model"
)

func side(r *baselines.Result) *Side {
	if r == nil {
		return nil
	}
	return &Side{Result: r, Times: r.Times, Defects: Defects(r)}
}

func (s *Side) ran() bool   { return s != nil && s.Status == model.Ran }
func (s *Side) tried() bool { return s != nil && s.Status != model.Skipped }
func (s *Side) sound() bool { return s.ran() && len(s.Defects) == 0 }

// rightValues reports whether the run gave an output within tolerance, whatever else it did.
func (s *Side) rightValues() bool {
	return s.ran() && !slices.ContainsFunc(s.Defects, func(f Finding) bool { return Wrong.includes(f.Verdict) })
}

// leakUnknown reports whether other programs kept the run from measuring the GPU's memory.
func (s *Side) leakUnknown() bool { return s.ran() && s.Watch[model.GPULeakUnknown] > 0 }

// One judges a result against its baseline's, which may be nil, under the default policy.
func One(old, current *baselines.Result) *Case {
	c := newCase(current.Case, old, current)
	setting{}.judge(c)
	return c
}

// Alone judges a result with no baseline, and names its defect if the catalogue has that for a library on a GPU.
func Alone(r *baselines.Result, on model.Environment) *Case {
	c := newCase(r.Case, nil, r)
	setting{library: on.Library, environment: on}.judge(c)
	return c
}

// newCase holds two results of a case side by side, ready to be judged. Either may be nil.
func newCase(of cases.Case, old, current *baselines.Result) *Case {
	c := &Case{Name: of.String(), Case: of, Rule: of.BrokenRule(), Old: side(old), New: side(current), named: current != nil && current.Named}
	c.Changed = c.Old.tried() && c.New.tried() && (old.Status != current.Status || !sameMetrics(old.Watch, current.Watch) ||
		!slices.EqualFunc(old.Outputs, current.Outputs, func(a, b baselines.Output) bool { return a.Digest == b.Digest }))
	if !c.New.ran() {
		return c
	}
	for i, stage := range of.Stages() {
		var before *compare.Errors
		out, changed := current.Outputs[i], false
		if c.Old.ran() && !of.NonHermitian {
			before = &old.Outputs[i].Errors
			changed = old.Outputs[i].Digest != out.Digest || old.Watch[model.RepeatsDigest] != current.Watch[model.RepeatsDigest]
		}
		c.Stages = append(c.Stages, Stage{Name: stage.Name, Values: valuesOf(stage.Problem, before, out.Errors, changed), Diagnoses: out.Diagnoses})
	}
	c.rank()
	return c
}

// breaksContract reports whether the call breaks a rule without which cuFFT promises nothing at all.
func (c *Case) breaksContract() bool { return c.Rule != 0 && !c.Rule.ValuesOnly() }

// exempt reports whether this is a built-in case that breaks the contract, so that nothing it does counts.
func (c *Case) exempt() bool { return c.breaksContract() && !c.named }

// sameOutput reports whether both runs gave the same bits at a site.
func (c *Case) sameOutput(at Site) bool {
	i := slices.IndexFunc(c.Stages, func(s Stage) bool { return s.Name == at.Stage })
	return i >= 0 && !at.Shared && c.Old.ran() && c.Old.Outputs[i].Digest == c.New.Outputs[i].Digest
}

// trend returns the verdict of the stage whose accuracy moved most for the worse, with its reason.
func (c *Case) trend() (verdict Verdict, reason string) {
	for _, s := range c.Stages {
		if s.Shift != nil && OfTrend(s.Shift.Trend) > verdict {
			verdict, reason = OfTrend(s.Shift.Trend), inStage(s.Name, s.Shift.Reason)
		}
	}
	return verdict, reason
}

// soundVerdict is the verdict of a case that has no finding.
func (c *Case) soundVerdict() Verdict {
	trend, _ := c.trend()
	switch {
	case c.Case.NonHermitian:
		return Undefined
	case c.Old != nil && len(c.Old.Defects) > 0:
		return Fixed
	case c.slower() && trend != Degraded:
		return Slower
	case !c.Old.ran():
		return New
	default:
		return cmp.Or(trend, Identical)
	}
}

// conclude fills in what follows from a case's findings and their excuses.
func (c *Case) conclude() {
	c.Verdict, c.outcome = Decide(c.soundVerdict(), c.Findings)
	if c.breaksContract() && c.New.tried() && c.Verdict != Unsupported {
		c.Verdict = Undefined // Whatever happened, it is not cuFFT's defect.
	}
	c.Fails, c.Waiver = c.outcome == Regression, nil
	var faults []Finding
	for _, f := range c.Findings {
		if f.Excuse != nil && f.Excuse.waiver != nil && !c.Fails {
			c.Waiver = f.Excuse.waiver
		}
		if f.Kind < AnyLoss && (f.Excuse == nil || f.Excuse.Source != ByContract) {
			faults = append(faults, f)
		}
	}
	known := slices.DeleteFunc(slices.Clone(c.excuses), func(o Offer) bool { return o.Source == ByWaiver })
	c.Known = len(faults) > 0 && coverAll(known, faults)
	c.explain()
}

func (c *Case) rank() {
	peaks := c.New.Outputs[0].Strongest
	if len(peaks) == 0 {
		return
	}
	var old []baselines.Peak
	if c.Old.ran() {
		old = c.Old.Outputs[0].Strongest
	}
	c.Ranking = new(Ranking)
	alike := true
	for i, peak := range peaks {
		oldRank := 1 + slices.IndexFunc(old, func(p baselines.Peak) bool { return p.Bin == peak.Bin })
		hertz := float64(peak.Bin) * float64(c.Case.Rate) / float64(c.Case.Dims[0])
		c.Ranking.Bins, alike = append(c.Ranking.Bins, RankedBin{peak, hertz, oldRank}), alike && oldRank == i+1
	}
	if old != nil {
		c.Ranking.Alike = &alike
	}
}

// NeedsAttention reports whether a reader should see the case even among a thousand.
func (c *Case) NeedsAttention() bool {
	switch c.Verdict {
	case Identical, Equivalent:
		return c.Fails || c.Waiver != nil
	case New, Unsupported, Undefined:
		return c.Fails || c.Waiver != nil || c.Changed
	default:
		return true
	}
}
