package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fftdrift/fftdrift/baselines"
)

// subject says what was compared: "from CUDA 12.0 to CUDA 13.0", or "in cuFFT 12.99.0".
func (c *Comparison) subject() string {
	name := func(run *baselines.Run) string { return cmp.Or(cudaName(run), run.Environment.Library.String()) }
	switch {
	case c.Nearest():
		return "in " + name(c.New) + " against " + name(c.Old)
	case c.Old == nil || c.Basis == Builtin:
		return "in " + name(c.New)
	case name(c.Old) == name(c.New):
		return when(cudaName(c.New) != "", "in "+name(c.New)+" ") + "from " + c.Old.Name + " to " + c.New.Name
	default:
		return "from " + name(c.Old) + " to " + name(c.New)
	}
}

// cudaName returns "CUDA 12.0", or "" if the run's release is not known.
func cudaName(run *baselines.Run) string { return when(run.Release() != "", "CUDA "+run.Release()) }

// Nearest reports whether the baseline is the built-in run of another version, since the library's own has none.
func (c *Comparison) Nearest() bool {
	return c.Basis == Builtin && c.Old.Environment.Library.Version != c.New.Environment.Library.Version
}

// headline is one short answer. The counts and the caveats that qualify it are the rest of a report.
func (c *Comparison) headline() string {
	wouldFail := len(slices.DeleteFunc(slices.Clone(c.Cases), func(k *Case) bool { return !k.WouldFail }))
	switch all := Count(len(c.Cases), "case"); {
	case c.Informs:
		return fmt.Sprintf("For information, %s: %d of %s would fail.", c.subject(), wouldFail, all)
	case c.Outcome == CouldNotTell:
		return "Could not tell " + c.subject() + ": " + opening(c.Doubts[0]) + "."
	case c.Outcome == Regression:
		return fmt.Sprintf("Regression %s: %d of %s %s.", c.subject(), c.Failing, all, english.PluralWord(c.Failing, "fails", "fail"))
	default:
		return fmt.Sprintf("No regression %s: %s judged%s.", c.subject(), Count(c.Coverage.Tested, "case"), waivedClause(c))
	}
}

// opening returns a short doubt whole, and a long one without its details and advice.
func opening(doubt string) string {
	const longest = 90
	if len(doubt) <= longest {
		return doubt
	}
	head := doubt[:longest]
	if before, _, found := strings.Cut(head, " ("); found && strings.Count(head, "(") > strings.Count(head, ")") {
		return before
	}
	if end := max(strings.LastIndex(head, ": "), strings.LastIndex(head, "; "), strings.LastIndex(head, " (")); end > 0 {
		return doubt[:end]
	}
	return doubt
}

// waivedClause is the one caveat that a pass has in its headline, since without the waivers it would fail.
func waivedClause(comparisons ...*Comparison) string {
	waived := 0
	for _, c := range comparisons {
		waived = max(waived, c.Waived)
	}
	return when(waived > 0, ", with "+Count(waived, "failure")+" waived")
}

func (r *Result) headline() string {
	gating := r.Gating()
	deciding := slices.DeleteFunc(slices.Clone(gating), func(c *Comparison) bool { return c.Outcome != r.Outcome })
	var names []string
	for _, c := range deciding {
		names = append(names, cmp.Or(cudaName(c.New), c.New.Name))
	}
	switch runs := AtMost(slices.Compact(names), 3); {
	case r.Outcome == CouldNotTell && len(r.Doubts) > 0:
		return "Could not tell: " + opening(r.Doubts[0]) + "."
	case len(r.Groups) > 0:
		return r.groupsHeadline(deciding)
	case len(deciding) == 1 || r.Outcome == CouldNotTell:
		return deciding[0].Headline
	case r.Outcome == Passed:
		return fmt.Sprintf("No regression in any of %d comparisons%s: %s.", len(gating), waivedClause(gating...), runs)
	default:
		return fmt.Sprintf("Regression in %d of %d comparisons: %s.", len(deciding), len(gating), runs)
	}
}

// groupsHeadline names the GPUs to look at first, given the comparisons that have the result's outcome.
func (r *Result) groupsHeadline(deciding []*Comparison) string {
	var all, affected, odd []string
	for _, c := range deciding {
		affected = append(affected, Place(c.New))
	}
	for _, g := range r.Groups {
		all = append(all, g.Members...)
		for _, o := range g.Odd {
			odd = append(odd, o.Place)
		}
	}
	all, affected, odd = distinct(all), distinct(affected), distinct(odd)
	devices, suspects := Count(len(all), "device"), AtMost(affected, 3)
	switch {
	case r.Outcome == Passed:
		return fmt.Sprintf("No regression on %s%s, and no odd one out.", devices, waivedClause(deciding...))
	case len(odd) > 0 && (r.Outcome == CouldNotTell || slices.Equal(odd, affected)):
		suspects = english.PluralWord(len(odd), "the odd one out is ", "the odd ones out are ") + AtMost(odd, 3)
	case r.Outcome == CouldNotTell:
		return "Could not tell on " + Place(deciding[0].New) + ": " + opening(deciding[0].Doubts[0]) + "."
	case len(odd) == 0 && len(affected) == len(all) && len(all) > 1:
		suspects = "none is an odd one out, so suspect what they share"
	}
	if r.Outcome == CouldNotTell {
		return "Could not tell: " + suspects + "."
	}
	return fmt.Sprintf("Regression on %d of %s: %s.", len(affected), devices, suspects)
}
