package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/report"
)

// column is the cases of one run: as a comparison judged them or, for a baseline that no comparison
// judged, as they stand against the tolerance alone.
type column struct {
	// Section is zero for such a baseline.
	report.Section
	Name, Note string

	index int
	run   *baselines.Run
	cases []*judge.Case
}

// columnsOf returns a column for each comparison, after one for its baseline if no other shows that run.
func columnsOf(sections []report.Section) (columns []column) {
	var shown []*baselines.Run
	for _, c := range sections {
		shown = append(shown, c.New)
	}
	for _, c := range sections {
		if c.Old != nil && !slices.ContainsFunc(shown, func(r *baselines.Run) bool { return r.Is(c.Old) }) {
			shown = append(shown, c.Old)
			columns = append(columns, column{Name: shortName(c.Old), Note: "baseline", index: len(columns), run: c.Old, cases: baselineCases(c.Comparison)})
		}
		name, note := shortName(c.New), map[judge.Basis]string{judge.Reference: "against the reference"}[c.Basis]
		if c.Place != "" {
			name = c.New.Label + " on " + c.Place
		}
		columns = append(columns, column{c, name, cmp.Or(note, c.New.Environment.Library.String()), len(columns), c.New, c.Cases})
	}
	return columns
}

func shortName(run *baselines.Run) string {
	return strings.TrimPrefix(run.Name, baselines.BuiltinPrefix)
}

// baselineCases judges what the baseline did on a comparison's cases. None of it fails.
func baselineCases(c *judge.Comparison) (judged []*judge.Case) {
	for _, k := range c.Cases {
		if k.Old == nil {
			continue
		}
		old := judge.Alone(k.Old.Result, c.Old.Environment)
		old.Fails = false
		if old.Verdict == judge.New {
			old.Verdict = judge.Correct
		}
		judged = append(judged, old)
	}
	return judged
}
