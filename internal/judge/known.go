package judge

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/compare"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/model"
)

// worsening says how the defects of a case go beyond the baseline's, or returns "" if they do not.
// A known defect is excused only while it is the same kind of failure, and no larger.
func (c *Case) worsening(t baselineUse) string {
	// Erratic values are held only to the baseline's bad members, so the baseline must say which those were.
	hasExtent := func(out baselines.Output) bool { return out.Errors.Extent != nil }
	erratic := slices.ContainsFunc(c.Old.Outputs, hasExtent) && defects.Erratic(c.Case)
	for _, d := range c.New.Defects {
		if erratic && (d.Kind == OverLimit || d.Kind == NonFinite) {
			continue
		}
		at := slices.IndexFunc(c.Old.Defects, func(o Defect) bool { return o.Kind == d.Kind && o.Stage == d.Stage })
		if at < 0 {
			return "the baseline had no " + d.Kind.String() + " defect"
		}
		if how := d.beyond(c.Old.Defects[at]); how != "" {
			return how
		}
	}
	return cmp.Or(c.largerWobble(), c.worseOnSharedPlan(), c.largerLeak(t), movedWrite(c.Old.Watch, c.New.Watch), c.spread(erratic))
}

// beyond says how a defect exceeds the baseline's of the same kind, or returns "".
func (d Defect) beyond(old Defect) string {
	if d.Kind.varies() {
		return ""
	}
	most := old.Size
	switch d.Kind {
	case Crash, Hang, Error:
		if failureOf(d.Text) != failureOf(old.Text) {
			return "the baseline failed in another way: " + old.Text
		}
	case OverLimit:
		// The size of an error depends on rounding, so it is the bins and members that must not grow.
		if d.Verdict > old.Verdict || !(d.Size < 2*old.Size) {
			return fmt.Sprintf("%.3g times the baseline's error", d.Size/old.Size)
		}
		return ""
	case GuardWrite, GapWrite, InputWrite:
		most = withUncounted(old.Size)
	case UnknownMetric:
		return "it cannot be held against the baseline's"
	default:
	}
	if d.Size > most {
		return fmt.Sprintf("up from %.0f in the baseline", old.Size)
	}
	return ""
}

var signalName = regexp.MustCompile(`SIG[A-Z]+|exit status \d+`)

// failureOf reduces the detail of a case that did not finish to what repeats from run to run. An error
// in planning repeats word for word. One on the GPU is reported by whichever call comes next.
func failureOf(detail string) string {
	switch {
	case strings.Contains(detail, "while planning"):
		return signalName.FindString(detail) + " while planning"
	case strings.Contains(detail, "Plan"):
		return detail
	default:
		return signalName.FindString(detail) + " while executing"
	}
}

// largerWobble keeps outputs that differed by rounding from excusing as many that differ altogether.
func (c *Case) largerWobble() string {
	far := func(m model.Metrics) int64 { return m[model.Unstable] - m[model.Wobbling] }
	if old, current := far(c.Old.Watch), far(c.New.Watch); current > old {
		return fmt.Sprintf("%d by more than rounding, up from %d in the baseline", current, old)
	}
	return ""
}

// spread says how the bad values of a case reach further than the baseline's, or have another cause.
// Of erratic values, only the batch members that hold them count.
func (c *Case) spread(erratic bool) string {
	if !c.Old.ran() || !c.New.ran() {
		return ""
	}
	for i, stage := range c.Case.Stages() {
		old, current := c.Old.Outputs[i], c.New.Outputs[i]
		if old.Digest == current.Digest || c.Stages[i].Assessment.Sound || c.Case.NonHermitian {
			continue
		}
		p := stage.Problem
		before, now := compare.MaxExtent(p, old.Errors), compare.MaxExtent(p, current.Errors)
		switch {
		case now.Members > before.Members:
			return fmt.Sprintf("in %s, up from %d in the baseline", Count(now.Members, "batch member"), before.Members)
		case current.Errors.Extent != nil && (now.Before < before.Before || now.After < before.After):
			return "in a batch member that was sound in the baseline"
		case erratic:
		case now.Bins > before.Bins:
			return fmt.Sprintf("in %s, up from %d in the baseline", Count(now.Bins, "bin"), before.Bins)
		case !current.Errors.NoFiniteBin() && typicalError(current.Errors) >= 2*typicalError(old.Errors):
			return "the median error of its bins doubled"
		case !slices.Equal(causes(old.Diagnoses), causes(current.Diagnoses)):
			return "the baseline's values were wrong in another way"
		}
	}
	return ""
}

// typicalError returns the median error of the band with the most bins, in u of the peak, or the
// error of rounding once if that is more. A few bad bins or members do not move it.
func typicalError(e compare.Errors) float64 {
	if len(e.Bands) == 0 {
		return math.Inf(1)
	}
	largest := slices.MaxFunc(e.Bands, func(a, b compare.Band) int { return cmp.Compare(a.Count, b.Count) })
	return max(largest.Scaled.P50, 1/max(e.Texture.Crest, 1))
}

// causes returns the diagnoses that say what went wrong, and not merely where.
func causes(diagnoses []compare.Diagnosis) (codes []compare.Code) {
	for _, d := range diagnoses {
		if d.Code != compare.Outliers && d.Code != compare.NonFinite {
			codes = append(codes, d.Code)
		}
	}
	return codes
}
