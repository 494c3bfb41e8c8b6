package search

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/fftdrift/fftdrift/internal/command/repro"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/report"
)

// Describe gives the counts of a hunt, and each finding.
func (h *HuntResult) Describe(p *report.Document) {
	tried := judge.Count(h.tried(), "case")
	switch h.Outcome {
	case judge.Regression:
		p.Line("%s in %s on %s.", judge.Count(len(h.Findings), "finding"), tried, h.Target)
	case judge.Passed:
		but := ""
		if len(h.Catalogued) > 0 {
			but = ", apart from " + judge.Count(len(h.Catalogued), "catalogued defect")
		}
		p.Line("No finding in %s on %s%s.", tried, h.Target, but)
	case judge.CouldNotTell:
		switch {
		case len(h.Unproven) > 0:
			p.Line("Could not tell on %s: %d of %s may have a defect.", h.Target, len(h.Unproven), tried)
		case h.Sound < h.Refused+h.Skipped:
			p.Line("Could not tell on %s: only %d of %s ran.", h.Target, h.Sound, tried)
		default:
			p.Line("Could not tell after %s on %s: give it a larger --budget.", tried, h.Target)
		}
	}
	if h.Draws == 0 {
		return
	}
	p.Line("Ran on:   %s, %s", h.Environment.Library, machineOf(h.Environment))
	p.Line("Cases:    %d sound, %d failing, %d refused, %d skipped", h.Sound, h.Failing, h.Refused, h.Skipped)
	for _, k := range h.Catalogued {
		p.Line("Known:    %s, in %s", k.Defect, judge.Count(len(k.Members), "more case"))
	}
	p.Line("Again:    --seed %d --cases %d", h.Seed, h.Draws)
	for _, c := range h.Stalled {
		p.Line("Doubt:    %s was still running at the end, and may hang: try it with --case", c)
	}
	for _, c := range h.Unproven {
		p.Line("Doubt:    %s may have a defect: try it with `check --case`", c)
	}
	for i, f := range h.Findings {
		p.Line("\n== %d. %s, in %s", i+1, f.Symptom, judge.Count(len(f.Members), "case"))
		writeShrunk(p, f.Shrunk)
		p.Line("From:     %s", f.From)
		p.Line("Program:  %s", cmp.Or(f.Program, "none"))
	}
}

// WritePrograms writes the program of each finding into a folder, and returns the last error.
func (h *HuntResult) WritePrograms(folder string) (err error) {
	if h.Environment.Library.Backend != model.CuFFT {
		return nil // A program that calls cuFFT need not show another library's fault.
	}
	for _, f := range h.Findings {
		notes := fmt.Sprintf("Seen on %s:\n  %s (%s): FAIL %s: %s\nShrunk from %s.",
			machineOf(h.Environment), h.Target, h.Environment.Library, f.Symptom, f.Detail, f.From)
		if f.WayRound != nil {
			notes += fmt.Sprintf("\nInstead: %s.", f.WayRound)
		}
		program, path := repro.Program{Case: f.Case, Notes: notes}, filepath.Join(folder, f.Case.String()+".cu")
		if _, failed := program.Write(path); failed != nil {
			err = failed
		} else {
			f.Program = path
		}
	}
	return err
}
