package judge

import (
	"fmt"
	"slices"

	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/model"
)

// Coverage counts how much of a comparison was really tested.
type Coverage struct {
	// Tested counts the cases that ran to their end and had their values judged.
	Tested int `json:"tested"`
	// NoBaseline counts the tested cases that the baseline has no result for.
	NoBaseline int `json:"no_baseline"`
	Refused    int `json:"refused"`
	Skipped    int `json:"skipped"`
	// Undefined counts the cases whose values cuFFT's contract leaves open.
	Undefined int `json:"undefined"`
	// LeftOut counts the transforms of a captured program that no case stands for.
	LeftOut int `json:"left_out"`
}

// Tested reports whether the case ran to its end and had its values judged.
func (c *Case) Tested() bool {
	return c.New.ran() && !c.exempt() && !c.valuesUndefined()
}

func (c *Case) valuesUndefined() bool {
	return c.Case.NonHermitian || slices.ContainsFunc(c.Stages, func(s Stage) bool { return s.Assessment.Undefined })
}

func (c *Coverage) count(all []*Case) {
	*c = Coverage{LeftOut: c.LeftOut}
	for _, k := range all {
		switch {
		case k.Tested():
			c.Tested++
			if !k.Old.tried() {
				c.NoBaseline++
			}
		case k.Verdict == Unsupported:
			c.Refused++
		case k.Verdict == Skipped:
			c.Skipped++
		case k.Verdict == Undefined:
			c.Undefined++
		}
	}
}

// cannotExpress reports whether a case needs something that a library does not declare.
func cannotExpress(env *model.Environment, c cases.Case) bool {
	return slices.ContainsFunc(c.Plans(), func(p model.Plan) bool { return env.Lacks(p) != "" })
}

var needReasons = [...]string{
	askedFor: "you asked for it", ordinary: "it is an ordinary case", ranBefore: "the baseline ran it", withinReach: "it needs nothing unusual",
}

// coverageDoubts says why too little was tested for a pass, if that is so.
func (c *Comparison) coverageDoubts(s setting) (doubts []string) {
	if doubt := c.tooLittle(); doubt != "" {
		doubts = append(doubts, doubt)
	}
	what := func(k *Case) string {
		how := "not fully judged"
		if !k.New.ran() && !k.New.Status.Stopped() {
			how = k.New.Status.String()
		}
		return how + when(s.need(k) != optional, ", although "+needReasons[s.need(k)])
	}
	inDoubt := slices.DeleteFunc(slices.Clone(c.Cases), func(k *Case) bool { return k.outcome != CouldNotTell })
	for _, alike := range partition(inDoubt, what) {
		doubts = append(doubts, fmt.Sprintf("%s %s (%s)", subjectOf(alike[0].Name, len(alike)), what(alike[0]), alike[0].Reason))
	}
	if s.environment.Module != nil && slices.ContainsFunc(inDoubt, func(k *Case) bool { return k.Verdict == Unsupported && s.need(k) == ordinary }) {
		doubts = append(doubts, "if the module is meant for only some lengths, write a suite of those, and give it with --suite")
	}
	return doubts
}

// Up to this many cases, a check may consist of known defects alone.
const fewCases = 12

// tooLittle returns a doubt unless most cases were tested, and of many, most gave right values. It
// leaves out cases that fail, since those decide the outcome anyway, those that cuFFT leaves undefined,
// and those that a Python module cannot express, since a module may offer a single function.
func (c *Comparison) tooLittle() string {
	var tested, right int
	var untested, wrong []*Case
	for _, k := range c.Cases {
		switch {
		case k.Fails:
			return ""
		case k.Tested() && k.New.rightValues():
			tested, right = tested+1, right+1
		case k.Tested():
			tested, wrong = tested+1, append(wrong, k)
		case k.Verdict == Skipped && c.New.Environment.Module != nil && cannotExpress(&c.New.Environment, k.Case):
		case k.Verdict != Undefined:
			untested = append(untested, k)
		}
	}
	example := func(k *Case) string { return fmt.Sprintf(" (%s: %s)", k.Name, k.Reason) }
	switch {
	case len(c.Cases) == 0:
		return "no case could be judged"
	case tested == 0:
		return "no case could be judged" + example(c.Cases[0])
	case tested < len(untested):
		return fmt.Sprintf("only %d of %d cases could be judged%s", tested, tested+len(untested), example(untested[0]))
	case len(wrong) > max(right, fewCases):
		return fmt.Sprintf("only %d of %d cases gave right values, and the rest are excused%s", right, tested, example(wrong[0]))
	default:
		return ""
	}
}
