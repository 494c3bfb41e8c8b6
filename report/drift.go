package report

import (
	"fmt"
	"slices"

	"github.com/fftdrift/fftdrift/internal/judge"
)

// driftExample picks the sound output that best shows how results moved: the last comparison's first whose
// bins were compared, else the changed one that is nearest its limit, else the new one that is.
func driftExample(all []*judge.Comparison) (in *judge.Comparison, example *judge.Case, stage int) {
	var best float64
	for _, c := range slices.Backward(all) {
		for _, k := range c.Cases {
			for i, s := range k.Stages {
				merit := s.Assessment.Excess // at most 1
				switch {
				case !k.Tested() || !s.Assessment.Sound || StandingOf(k) != Ordinary:
					continue
				case s.Shift != nil && s.Distance != nil:
					return c, k, i
				case s.Shift != nil:
					merit += 2
				case OldOutput(k, i) != nil:
					continue
				}
				if example == nil || merit > best {
					in, example, stage, best = c, k, i, merit
				}
			}
		}
	}
	return in, example, stage
}

// drift gives the relative error and the ULPs of one output. There is none to give if no bit changed.
func drift(all []*judge.Comparison) []fact {
	_, k, i := driftExample(all)
	if k == nil {
		return nil
	}
	stage, errors := k.Stages[i], k.New.Outputs[i].Errors
	name := StageName(k.Name, stage.Name)
	if d := stage.Distance; d != nil && stage.Shift != nil {
		return []fact{{"Drift", fmt.Sprintf("%s moved by %s (relative L2): up to %s raw ULPs, but %s at the peak's scale, "+
			"where an FFT rounds. Its error against exact is %s.", name, Figure(d.RelativeL2), Figure(d.MaxULPs), Figure(d.Peak), relativeError(k, i))}}
	}
	title, which := "Accuracy", "case"
	if stage.Shift != nil {
		title, which = "Drift", "changed case"
	}
	return []fact{{title, fmt.Sprintf("the relative L2 error is %s, and at most %s ULPs at the peak's scale, in %s, the %s nearest its limit",
		relativeError(k, i), Figure(errors.Peak), name, which)}}
}

// relativeError spells the L2 error of an output as a plain ratio, with the baseline's and the limit.
func relativeError(k *judge.Case, stage int) string {
	unit := k.Case.Precision.Unit()
	was := ""
	if k.Stages[stage].Shift != nil {
		was = "was " + Figure(OldOutput(k, stage).Errors.L2*unit) + ", "
	}
	return fmt.Sprintf("%s (%slimit %s)", Figure(k.New.Outputs[stage].Errors.L2*unit), was, Figure(k.Stages[stage].Assessment.L2Limit*unit))
}

// losses names the largest loss of accuracy that passes.
func losses(all []*judge.Comparison) []fact {
	var worst *judge.Case
	var stage int
	for _, k := range casesOf(all) {
		for i, s := range k.Stages {
			if k.Verdict == judge.Degraded && StandingOf(k) == Ordinary && s.Shift != nil && (worst == nil || s.Shift.Ratio > worst.Stages[stage].Shift.Ratio) {
				worst, stage = k, i
			}
		}
	}
	if worst == nil {
		return nil
	}
	return []fact{{"Degraded", fmt.Sprintf("all within tolerance; the error grew most in %s, to %s",
		StageName(worst.Name, worst.Stages[stage].Name), relativeError(worst, stage))}}
}

// fixes names the causes of the baselines' defects that are gone.
func fixes(all []*judge.Comparison) []fact {
	var gone []*judge.Case
	for _, c := range all {
		for _, k := range c.Cases {
			if k.Verdict == judge.Fixed {
				gone = append(gone, judge.Alone(k.Old.Result, c.Old.Environment))
			}
		}
	}
	return joined("Fixed", inBrief(distinctCauses(gone, Failing)))
}
