package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/releases"
	"github.com/fftdrift/fftdrift/report"
)

// confirmRecords says, for each measured record, in which runs its smallest case fails by it and its
// way round is sound. It returns an error if a run contradicts a record.
func confirmRecords(w io.Writer, runs []*baselines.Run) error {
	var contradictions []error
	err := report.WriteText(w, func(p *report.Document) {
		for _, r := range defects.All() {
			var confirmed []string
			for _, run := range runs {
				release := releases.Of(run.Environment.Library)
				shown, err := confirm(r, release, run)
				if err != nil {
					contradictions = append(contradictions, fmt.Errorf("%s in CUDA %s: %w", r.ID, release.CUDA, err))
				} else if shown {
					confirmed = append(confirmed, release.CUDA)
				}
			}
			p.Line("%s (%s) confirmed in: %s", r.ID, r.Releases, strings.Join(confirmed, " "))
		}
	})
	return errors.Join(append(contradictions, err)...)
}

// confirm reports whether a run shows a record, if it holds the record's cases and should show it.
func confirm(r *defects.Record, release releases.Release, run *baselines.Run) (shown bool, err error) {
	results := run.ByName()
	if !r.Measured() || r.SoundCase == nil || results[r.Smallest.String()] == nil || results[r.SoundCase.String()] == nil {
		return false, nil
	}
	smallest, wayRound := judge.Alone(results[r.Smallest.String()], run.Environment), judge.One(nil, results[r.SoundCase.String()])
	named := smallest.Defect == r
	switch answer := r.Answer(*r.Smallest, release); {
	case answer == defects.NoneKnown && smallest.Verdict.Defect() && smallest.Defect == nil:
		return false, fmt.Errorf("%s fails in a release that the record leaves out: %s", smallest.Name, smallest.Reason)
	case answer == defects.NoneKnown, answer == defects.Possibly && !named:
		return false, nil
	case wayRound.Verdict != judge.New:
		return false, fmt.Errorf("the way round %s is %s", wayRound.Name, wayRound.Verdict)
	case named || smallest.Verdict == judge.Undefined || r.WithinTolerance() && largestError(smallest) > largestError(wayRound):
		return true, nil
	default:
		return false, fmt.Errorf("the record does not explain %s, which is %s", smallest.Name, smallest.Verdict)
	}
}

func largestError(k *judge.Case) (l2 float64) {
	for _, out := range k.New.Outputs {
		l2 = max(l2, out.Errors.L2)
	}
	return l2
}
