package main

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/releases"
)

// judged yields each result of some runs, judged by the tolerance alone, with the release that gave it.
func judged(runs []*baselines.Run) iter.Seq2[releases.Release, *judge.Case] {
	return func(yield func(releases.Release, *judge.Case) bool) {
		for _, run := range runs {
			release := releases.Of(run.Environment.Library)
			for i := range run.Results {
				k := judge.Alone(&run.Results[i], run.Environment)
				if !yield(release, k) {
					return
				}
			}
		}
	}
}

// tally counts results by the catalogue's answer.
type tally [defects.Affected + 1]int

func (t tally) share(answers ...defects.Answer) string {
	part := 0
	for _, answer := range answers {
		part += t[answer]
	}
	whole := t[defects.NoneKnown] + t[defects.Possibly] + t[defects.Affected]
	return fmt.Sprintf("%.1f%% of %d", 100*float64(part)/float64(max(whole, 1)), whole)
}

// score is how well the catalogue predicts some runs.
type score struct {
	defective, sound tally
	cases            map[string]bool
	releases         []string
	// mistakes has a line for each sound result that is affected, and each defective one that no record explains.
	mistakes []string
}

func scoreRuns(runs []*baselines.Run) score {
	s := score{cases: map[string]bool{}}
	for release, k := range judged(runs) {
		if !k.Verdict.Judged() {
			continue
		}
		s.cases[k.Name] = true
		if !slices.Contains(s.releases, release.CUDA) {
			s.releases = append(s.releases, release.CUDA)
		}
		answer, _ := defects.Touching(k.Case, release, runs[0].Environment.GPU.Architecture)
		if k.Verdict.Defect() {
			s.defective[answer]++
		} else {
			s.sound[answer]++
		}
		if k.Verdict.Defect() && k.Defect == nil || !k.Verdict.Defect() && answer == defects.Affected {
			s.mistakes = append(s.mistakes, fmt.Sprintf("CUDA %s: %s has the answer %s, and the verdict %s. %s", release.CUDA, k.Name, answer, k.Verdict, k.Reason))
		}
	}
	slices.SortFunc(s.releases, model.CompareVersions)
	return s
}

// writeScore writes the rates as a row of the manual's table, and the mistakes to a log.
func writeScore(w, log io.Writer, set string, runs []*baselines.Run) error {
	s := scoreRuns(runs)
	for _, mistake := range s.mistakes {
		fmt.Fprintln(log, mistake)
	}
	_, err := fmt.Fprintf(w, "| %d `%s` | %s | %s | %s | %s | %s |\n", len(s.cases), set, strings.Join(s.releases, ", "),
		s.defective.share(defects.Affected, defects.Possibly), s.defective.share(defects.Affected), s.sound.share(defects.Affected), s.sound.share(defects.Possibly))
	return err
}
