package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/releases"
)

// This file is step 2 of rules.go: what the contract, the baseline, the catalogue and the waivers each offer.

// ofContract excuses what cuFFT does not promise. A call of the user's own that breaks a rule has no
// such excuse, since their program is then broken.
func (s setting) ofContract(c *Case) (offers []Offer) {
	if c.exempt() {
		return wholeCase(ByContract)
	}
	offer := func(kind Kind, excused bool) {
		if excused {
			offers = append(offers, whole(ByContract, kind))
		}
	}
	offer(NotRun, s.need(c) == optional)
	offer(NotJudged, !c.named || c.Case.NonHermitian)
	offer(Degradation, s.unlike())
	return offers
}

// need is why a pass needs a case to run.
type need uint8

const (
	optional need = iota
	askedFor
	ordinary
	ranBefore
	withinReach
)

// NeedsSpareGPU reports whether a built-in case takes so much of the GPU that any other program may leave no room for it.
// That is no excuse for a case that was skipped for another reason.
func (c *Case) NeedsSpareGPU() bool {
	return !c.named && !c.Case.Small() && c.Case.StaysOnGPU() && (c.New == nil || c.New.Watch[model.SkippedWithRoom] == 0)
}

func (s setting) need(c *Case) need {
	switch {
	case c.named:
		return askedFor
	case c.NeedsSpareGPU():
		return optional
	case s.own && c.Old.rightValues():
		return ranBefore
	case cannotExpress(&s.environment, c.Case):
		return optional
	case c.Case.Ordinary():
		return ordinary
	case !c.New.tried() && c.Case.Small() && c.Case.Callback == 0 && !c.Case.Patient && c.Case.GPUs == 0:
		return withinReach // A library may refuse such a case, but every machine can try it.
	default:
		return optional
	}
}

// ofBaseline offers each of the baseline's defects.
func (s setting) ofBaseline(c *Case) (offers []Offer) {
	if c.Old == nil || c.New == nil {
		return nil
	}
	for _, o := range offersOf(ByBaseline, c.Old.Defects) {
		switch f := o.Finding; {
		case f.Kind == UnknownMetric: // Nobody can say that it has not grown.
			continue
		case f.Kind == Leak:
			offers = append(offers, unseenLeaks(c)...)
		case f.Kind == GuardWrite && f.Guards == 0: // An older baseline has only the total.
			o.Guards = allGuards
		case f.Kind == RepeatMismatch: // The wrong values of a catalogued defect have other bits in each release.
			o.anySite = !c.named && s.record(c) != nil
		case f.Kind != OverLimit && f.Kind != NonFinite:
		case c.sameOutput(f.Site): // An older run has only a bound on the extent.
			o.Extent = whole(ByBaseline, f.Kind).Extent
		case f.Counted && defects.Erratic(c.Case, s.library):
			offers = append(offers, erraticValues(f)...)
		}
		offers = append(offers, o)
	}
	spread := c.Old.Watch[model.RepeatsDiffer] > 0 && c.New.Watch[model.RepeatsDiffer] == 0 && c.New.ran() && !c.New.rightValues()
	return voided(offers, cmp.Or(
		when(spread, "the repeated members are now as wrong as the distinct ones"),
		when(s.builtin && c.named, "a built-in run excuses nothing in your own cases"),
		when(c.waivedBefore, "the run before has it too, but under a waiver"), // A waiver names versions.
		s.failsOnKnown()))
}

// unseenLeaks offers the leaks that are too small for the baseline to have measured beside the one that it has.
func unseenLeaks(c *Case) []Offer {
	least := model.Metrics{model.GPULeak: model.GPUPage / int64(max(c.Case.Churn, 1)), model.HostLeak: model.LeastHostLeak}
	return offersOf(ByBaseline, metricDefects(least))
}

// erraticValues offers any values in the batch members where the baseline's were wrong.
func erraticValues(f Finding) (offers []Offer) {
	for _, kind := range []Kind{OverLimit, NonFinite, PlanReuse} {
		o := whole(ByBaseline, kind)
		o.Extent, o.Extent.Bins = f.Extent, math.MaxInt
		offers = append(offers, o)
	}
	return offers
}

// ofCatalogue excuses a built-in case's catalogued defect where the baseline cannot say whether it is new.
// A record that was only read about has no measured edges, so it names a failure and excuses none.
func (s setting) ofCatalogue(c *Case) (offers []Offer) {
	if c.named || !s.environment.ComputesWithCuFFT() {
		return nil
	}
	unseen := !c.Old.tried() || c.Old.leakUnknown()
	// No record speaks of a release that is newer than all, so there the baseline is the standard, if its GPU is alike.
	release := releases.Of(s.library)
	standsIn := s.substitute && (s.otherGPU || s.laterRelease || release.Known())
	for _, r := range s.records(c) {
		// A Python module has no built-in run, and a loss of accuracy in its cuFFT breaks no promise.
		moduleLoss := s.oldLibrary.Backend == "" && s.library.Backend.Module() != "" && r.Class == defects.AccuracyLoss && r.Affects(c.Case, s.library)
		if r.Measured() && (standsIn || unseen && s.baselineHas(r, c) || moduleLoss) {
			offers = append(offers, s.ofRecord(r, c, ByCatalogue)...)
		}
	}
	return voided(offers, s.failsOnKnown())
}

// records returns those that may touch a case in this library, the surest first.
func (s setting) records(c *Case) []*defects.Record {
	if c.New == nil || c.breaksContract() {
		return nil
	}
	return defects.Suspects(c.Case, s.library, s.environment.GPU.Architecture, s.otherGPU)
}

func (s setting) baselineHas(r *defects.Record, c *Case) bool {
	return s.oldLibrary.Backend != "" && s.oldLibrary.String() == s.library.String() || r.Affects(c.Case, s.oldLibrary)
}

// ofRecord offers the symptoms of a record, in the places that it names.
func (s setting) ofRecord(r *defects.Record, c *Case, source Source) (offers []Offer) {
	has := func(kind Kind) bool { return r.Has(defects.Symptom(kind.String()), s.library) }
	for kind := Crash; kind <= AnyLoss; kind++ {
		o, offered := whole(source, kind), has(kind)
		o.record, o.Extent.Before = r, r.SoundMembers(c.Case)
		switch kind {
		case ReplayMismatch, ThreadMismatch: // What differs between two calls also differs in a replay or a thread.
			offered = offered || has(Instability)
		case RepeatMismatch: // Values that may be wrong by any amount may be so in any member.
			offered = has(OverLimit) && r.MostExcess == 0
		case Degradation, AnyLoss: // If the baseline has the record's loss already, this is another.
			offered = has(Degradation) && !s.baselineHas(r, c)
		case OverLimit:
			o.most = cmp.Or(r.MostExcess, anySize)
		case GuardWrite:
			if r.OnlyPastOutput {
				o.Guards = pastOutput
			}
		default:
		}
		if offered {
			offers = append(offers, o)
		}
	}
	return offers
}

// record returns the one that explains all of a case's defects or, if it has none, its loss of accuracy.
func (s setting) record(c *Case) *defects.Record {
	if c.New == nil {
		return nil
	}
	found := c.New.Defects
	if trend, _ := c.trend(); len(found) == 0 && trend == Degraded {
		found = []Finding{Found(AnyLoss, "")}
	}
	if len(found) > 0 {
		for _, r := range s.records(c) {
			if coverAll(s.ofRecord(r, c, ByCatalogue), found) {
				return r
			}
		}
	}
	return nil
}

// ofWaivers offers what the waivers that name a case say.
func (s setting) ofWaivers(c *Case) (offers []Offer) {
	for i := range s.Waivers {
		w := &s.Waivers[i]
		if c.New == nil || !w.names(c.Name, s.library) {
			continue
		}
		var own []Offer
		for _, v := range w.Verdicts {
			for _, o := range append(wholeCase(ByWaiver), whole(ByWaiver, Refusal)) {
				// A waiver of a call outside the contract covers all that the call leads to.
				if v != Undefined || !c.breaksContract() {
					o.Verdict = v
				}
				own = append(own, o)
			}
		}
		if w.Defect != nil && slices.Contains(s.records(c), w.Defect) {
			own = s.ofRecord(w.Defect, c, ByWaiver)
			for _, f := range c.New.Defects { // Wrong values that are waived may change.
				own = append(own, whole(ByWaiver, Change))
				own[len(own)-1].Verdict = f.Verdict
			}
		}
		for j := range own {
			own[j].waiver, own[j].waiverNumber = w, i+1
		}
		offers = append(offers, voided(own, when(w.expired(s.Now), fmt.Sprintf("waiver %d expired on %s", i+1, w.Expires)))...)
	}
	return offers
}
