// Package affected tells users which of cuFFT's catalogued defects touch their own transforms, and
// shows the catalogue. It runs no transform.
package affected

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/harness"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/releases"
)

// Result is the catalogue's answer for some cases. With several libraries, each answer is the worst of them.
type Result struct {
	// Outcome is [judge.Regression] unless Answer is [defects.NoneKnown].
	Outcome   judge.Outcome  `json:"outcome"`
	Answer    defects.Answer `json:"answer"`
	Libraries []Library      `json:"libraries"`
	// FirstGood is the first later CUDA release in which no case is touched, if some are now and there is one.
	FirstGood string `json:"first_good_release,omitempty"`
	// GPU is the model of this machine's first GPU, if it has one.
	GPU string `json:"gpu,omitempty"`
	// Doubts are the reasons that it could not tell, and Warnings the caveats that do not change the outcome.
	Doubts   []string   `json:"doubts,omitempty"`
	Warnings []string   `json:"warnings,omitempty"`
	Findings []*Finding `json:"defects"`
	// Losses holds the losses of accuracy that stay within tolerance. They do not change an answer, but may break a golden file.
	Losses []*Finding `json:"accuracy_losses,omitempty"`
	Cases  []Case     `json:"cases"`

	architecture string
}

// Case is the answer for one case.
type Case struct {
	Name    string            `json:"name"`
	Answer  defects.Answer    `json:"answer"`
	Defects []*defects.Record `json:"defects"`
	// Rule is the rule of cuFFT's contract that the case breaks, if it breaks one.
	Rule cases.Rule `json:"broken_rule,omitempty"`
}

// Finding is a record that touches some of the cases.
type Finding struct {
	*fullRecord
	// Affected and Possibly name those cases, by their answer.
	Affected []string `json:"affected,omitempty"`
	Possibly []string `json:"possibly,omitempty"`
}

// fullRecord is a record that JSON gives field by field, and not as its id.
type fullRecord defects.Record

func (f *Finding) record() *defects.Record { return (*defects.Record)(f.fullRecord) }

// LocalGPU returns this machine's first GPU, or zero.
func LocalGPU(ctx context.Context) model.GPU {
	hello, _ := harness.ProbeGPU(ctx, 0) // The answer needs no GPU.
	return hello.Environment.GPU
}

// Ask answers for some cases on some libraries. gpu is the one that will run them, or zero.
func Ask(selection *cases.Selection, libraries []Library, gpu model.GPU) *Result {
	r := &Result{Libraries: libraries, GPU: gpu.Model, architecture: gpu.Architecture, Findings: []*Finding{}, Cases: []Case{}}
	known := slices.DeleteFunc(slices.Clone(libraries), func(l Library) bool { return !l.Known() })
	entries := asRun(selection)
	var outside []cases.Entry
	for _, entry := range entries {
		c := r.answer(entry, known)
		if entry.Named && c.Rule != 0 && c.Answer == defects.NoneKnown {
			outside = append(outside, entry)
		}
		r.Cases, r.Answer = append(r.Cases, c), max(r.Answer, c.Answer)
	}
	r.addCaveats(outside)
	r.warnOfOtherGPUs(entries)
	// What a capture missed may be just what a defect touches, as with a program's own callbacks.
	r.Doubts = append(r.Doubts, selection.Caveats...)
	switch {
	case r.Answer > defects.NoneKnown:
		r.Outcome, r.FirstGood = judge.Regression, r.firstGood(entries)
	case len(r.Doubts) > 0:
		r.Outcome = judge.CouldNotTell
	}
	return r
}

// asRun returns the cases to answer for. In a captured suite, noise stands for data that may be anything.
func asRun(selection *cases.Selection) []cases.Entry {
	entries := slices.Clone(selection.Entries)
	for i, e := range entries {
		if len(selection.Libraries) > 0 && e.Named && e.Case.Signal == cases.Noise {
			entries[i].Case.Signal = cases.Data
		}
	}
	return entries
}

// answer answers for one case, and adds it to the findings.
func (r *Result) answer(entry cases.Entry, libraries []Library) Case {
	c := Case{Name: entry.Name, Defects: []*defects.Record{}, Rule: entry.Case.BrokenRule()}
	answers := map[*defects.Record]defects.Answer{}
	for _, l := range libraries {
		worst, matches := defects.Touching(entry.Case, l.Release, r.architecture)
		c.Answer = max(c.Answer, worst)
		for _, m := range matches {
			answers[m.Record] = max(answers[m.Record], m.Answer)
		}
	}
	for _, record := range slices.SortedFunc(maps.Keys(answers), func(a, b *defects.Record) int { return strings.Compare(a.ID, b.ID) }) {
		if record.WithinTolerance() {
			r.Losses = withCase(r.Losses, record, c.Name, answers[record])
		} else {
			r.Findings, c.Defects = withCase(r.Findings, record, c.Name, answers[record]), append(c.Defects, record)
		}
	}
	return c
}

// withCase adds a case to a record's finding, among some that are in order of id.
func withCase(findings []*Finding, record *defects.Record, name string, answer defects.Answer) []*Finding {
	at, found := slices.BinarySearchFunc(findings, record.ID, func(f *Finding, id string) int { return strings.Compare(f.ID, id) })
	if !found {
		findings = slices.Insert(findings, at, &Finding{fullRecord: (*fullRecord)(record)})
	}
	if f := findings[at]; answer == defects.Affected {
		f.Affected = append(f.Affected, name)
	} else {
		f.Possibly = append(f.Possibly, name)
	}
	return findings
}

// firstGood looks from the release that mends the last of the findings on, since a release before it may only refuse the plan.
func (r *Result) firstGood(entries []cases.Entry) string {
	for _, release := range releases.All() {
		unmended := func(f *Finding) bool {
			return f.FirstGood == "" || model.CompareVersions(release.CUDA, f.FirstGood) < 0
		}
		touched := func(e cases.Entry) bool {
			answer, _ := defects.Touching(e.Case, release, r.architecture)
			return answer > defects.NoneKnown
		}
		if release.Measured && !slices.ContainsFunc(r.Findings, unmended) && !slices.ContainsFunc(entries, touched) {
			return release.CUDA
		}
	}
	return ""
}

// addCaveats says what the answer does not cover. outside holds the user's cases that break a rule of the contract.
func (r *Result) addCaveats(outside []cases.Entry) {
	for _, l := range r.Libraries {
		if doubt := l.doubt(); doubt != "" {
			r.Doubts = append(r.Doubts, doubt)
		}
		if l.Unmapped {
			r.Warnings = append(r.Warnings, fmt.Sprintf("CUDA %s ran fewer cases, so the edges of its defects are less sure.", l.CUDA))
		}
		if l.Caveat != "" {
			r.Warnings = append(r.Warnings, l.Caveat)
		}
	}
	if len(outside) > 0 {
		r.Doubts = append(r.Doubts, fmt.Sprintf("The catalogue cannot answer for %s. In %s, %s.",
			judge.Count(len(outside), "transform"), outside[0].Name, outside[0].Case.BrokenRule().Blame()))
	}
	measured := defects.MeasuredGPUs()
	where := "The catalogue was measured on the " + strings.Join(measured, " and ")
	switch {
	case r.GPU == "":
		r.Warnings = append(r.Warnings, where+". Other GPUs take other kernels, and may differ.")
	case !slices.ContainsFunc(measured, func(model string) bool { return strings.Contains(r.GPU, model) }):
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s, and not on this machine's %s, which may take other kernels.", where, r.GPU))
	}
}

// warnOfOtherGPUs names the records that would touch a named case on a GPU of another architecture.
func (r *Result) warnOfOtherGPUs(entries []cases.Entry) {
	for _, record := range defects.All() {
		touched := func(e cases.Entry) bool {
			return e.Named && slices.ContainsFunc(r.Libraries, func(l Library) bool { return record.Answer(e.Case, l.Release) > defects.NoneKnown })
		}
		if r.architecture != "" && !record.On(r.architecture) && slices.ContainsFunc(entries, touched) {
			r.Warnings = append(r.Warnings, otherGPUs(record))
		}
	}
}

// doubt says why the catalogue cannot clear a transform in the library, or returns "".
func (l Library) doubt() string {
	switch {
	case !l.Known():
		return fmt.Sprintf("The catalogue knows nothing about %s: it covers %s to %s.", l.Release, releases.All()[0], releases.Newest())
	case !l.Measured:
		return fmt.Sprintf("%s was not measured, so the answer rests on public reports and on the releases on either side of it.", l.Release)
	default:
		return ""
	}
}
