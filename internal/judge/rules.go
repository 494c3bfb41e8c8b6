package judge

import (
	"cmp"
	"math"
	"slices"

	"github.com/fftdrift/fftdrift/internal/model"
)

// This file says why a case fails. There are three steps.
//
//  1. Findings. A result gives findings, each with a kind, a place and a size. A sound result has none.
//  2. Excuses. The contract, the baseline, the catalogue and the waivers offer excuses. One covers a finding
//     of its kind, within its place, up to that kind's slack in size.
//  3. Outcome. A finding that nothing covers fails, or is a doubt if it only says that nothing was tested.
//
// finding.go defines the kinds, places and sizes, and defects.go and values.go read them from what was
// measured. Step 2 is in excuses.go, and offer.go says when an offer covers a finding. coverage.go and
// policy.go add the doubts that belong to a whole comparison, and to no one case.

// kindRule is what the judge knows of a [Kind].
type kindRule struct {
	word    string
	verdict Verdict // zero if it depends on the finding
	// slack is how much larger than the baseline's a finding may be, as a share of it, and still be the same.
	slack float64
	// trigger, if set, is the value of --fail-on without which the finding does not count.
	trigger Trigger
	doubt   bool
}

const (
	// A count of stray bytes misses the one in 256 that is overwritten with the value that it had.
	uncountedBytes = 1.0 / 256
	// The size of an error depends on rounding, and GPU memory is counted in whole pages.
	twofold = 1
	anySize = math.MaxFloat64
)

var kinds = [...]kindRule{
	Crash:            {word: "crash", verdict: Failed},
	Hang:             {word: "hang", verdict: Failed},
	Error:            {word: "error", verdict: Failed},
	IntermittentHang: {word: "intermittent-hang", verdict: Failed},
	UnknownMetric:    {word: "unknown-metric", verdict: Failed},
	Unwritten:        {word: "unwritten", verdict: Wrong},
	NonFinite:        {word: "non-finite", verdict: Wrong},
	OverLimit:        {word: "inaccurate", slack: twofold},
	RepeatMismatch:   {word: "repeat-mismatch", verdict: Wrong},
	DefaultsMismatch: {word: "defaults-mismatch", verdict: Wrong},
	GuardWrite:       {word: "guard-write", verdict: Unsafe, slack: uncountedBytes},
	GapWrite:         {word: "gap-write", verdict: Unsafe, slack: uncountedBytes},
	InputWrite:       {word: "input-write", verdict: Unsafe, slack: uncountedBytes},
	Instability:      {word: "instability", verdict: Unstable},
	ReplayMismatch:   {word: "replay-mismatch", verdict: Unstable},
	ThreadMismatch:   {word: "thread-mismatch", verdict: Unstable, slack: anySize}, // The size of a race is chance.
	PlanReuse:        {word: "plan-reuse"},
	Leak:             {word: "leak", verdict: Leaks, slack: twofold},

	Absence:      {word: "missing", verdict: Missing},
	LostSupport:  {word: "lost-support", verdict: Failed},
	Degradation:  {word: "degraded", verdict: Degraded},
	Distance:     {word: "distance", verdict: Different},
	Disagreement: {word: "disagreement"},
	BadInput:     {word: "bad-input", verdict: Undefined},
	Fragile:      {word: "fragile", verdict: Failed},

	AnyLoss:  {word: "any-loss", verdict: Degraded, trigger: OnDegraded},
	Change:   {word: "change", trigger: OnChanged},
	Refusal:  {word: "refusal", verdict: Unsupported, trigger: OnUnsupported},
	Slowdown: {word: "slowdown", verdict: Slower, trigger: OnSlower},

	NotRun:    {word: "not-run", doubt: true},
	Unproven:  {word: "unproven", verdict: Skipped, doubt: true},
	NotJudged: {word: "not-judged", verdict: Undefined, doubt: true},
}

// setting is what the rules know of a comparison. The zero setting is the user's own baseline, under the
// default policy.
type setting struct {
	Policy
	library, oldLibrary model.Library
	environment         model.Environment
	// builtin marks a baseline that is a built-in run, and own one that the user recorded of this library.
	builtin, own bool
	// otherMake, otherGPU and laterRelease say how the baseline is unlike the run.
	otherMake, otherGPU, laterRelease bool
	// substitute marks a built-in run that stands in for one of this release on this GPU, since there is none.
	substitute bool
}

// unlike reports whether the baseline sets no standard of accuracy, or of what is supported.
func (s setting) unlike() bool { return s.otherMake || s.otherGPU || s.substitute && s.laterRelease }

// judge takes a case through the three steps.
func (s setting) judge(c *Case) {
	c.Findings = slices.DeleteFunc(s.findings(c), func(f Finding) bool {
		return kinds[f.Kind].trigger != 0 && !slices.Contains(s.FailOn, kinds[f.Kind].trigger)
	})
	if len(c.Findings) > 0 {
		c.excuses = slices.Concat(s.ofContract(c), s.ofBaseline(c), s.ofCatalogue(c), s.ofWaivers(c))
		excuse(c.Findings, c.excuses)
	}
	c.Defect = s.record(c)
	c.conclude()
}

// Step 1: findings.

// findings returns the defects of the result itself, and what it has lost or changed since the baseline.
func (s setting) findings(c *Case) []Finding {
	if c.New == nil {
		return []Finding{Found(Absence, "the baseline has it, and this run does not")}
	}
	found := slices.Clone(c.New.Defects)
	switch refused := "refused: " + c.New.Detail; {
	case c.New.Status == model.Skipped:
		found = append(found, Found(NotRun, c.New.Detail).as(Skipped))
	case c.New.Status == model.Refused && c.Old.rightValues() && s.owesSupport(c):
		found = append(found, Found(LostSupport, refused+", where the baseline ran"))
	case c.New.Status == model.Refused:
		found = append(found, Found(NotRun, refused).as(Unsupported), Found(Refusal, ""))
	case c.New.leakUnknown():
		found = append(found, Found(NotJudged, "only host memory was checked for a leak, since others change the GPU's free memory too").as(Skipped))
	}
	if c.New.Watch[model.RepeatsInDoubt] > 0 {
		found = append(found, Found(Unproven, "members with the same input differ, perhaps by more than rounding: run it with no period"))
	}
	if c.New.Watch[model.ErrorOnce]+c.New.Watch[model.HangsShared] > 0 {
		found = append(found, Found(Unproven, "gave an error or hung, as it may on a full or busy GPU, and no second try confirmed that: run it on an idle GPU"))
	}
	for _, stage := range c.Stages {
		found = append(found, stage.findings(stage.Name)...)
	}
	if c.lossSinceOrigin != "" {
		found = append(found, Found(Degradation, "over several runs, "+c.lossSinceOrigin))
	}
	if c.slower() {
		found = append(found, Found(Slowdown, ""))
	}
	if c.Changed {
		// A change in sound values is apart from any defect, so that a waiver of the defect does not cover it.
		verdict, _ := Decide(c.soundVerdict(), found)
		if trend, _ := c.trend(); trend != 0 && len(c.New.Defects) > 0 {
			verdict = trend
		}
		found = append(found, Found(Change, "").as(verdict))
	}
	return found
}

// owesSupport reports whether a library must compute a case because the baseline did. What is supported
// beyond the ordinary depends on the GPU, and two of the options came in later releases.
func (s setting) owesSupport(c *Case) bool {
	return c.Case.Ordinary() || !s.unlike() && (!s.laterRelease || !c.Case.Patient && !c.Case.Graph)
}

// Step 3: the outcome.

// Decide returns the verdict and the outcome of some findings. With none, the verdict is sound.
func Decide(sound Verdict, findings []Finding) (verdict Verdict, outcome Outcome) {
	for _, f := range findings {
		verdict, outcome = max(verdict, f.Verdict), outcome.And(f.Outcome())
	}
	return cmp.Or(verdict, sound), outcome
}

// Outcome returns what a finding alone leads to.
func (f Finding) Outcome() Outcome {
	switch {
	case f.Excuse != nil:
		return Passed
	case kinds[f.Kind].doubt:
		return CouldNotTell
	default:
		return Regression
	}
}
