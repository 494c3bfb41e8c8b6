package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/harness"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/enum"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
)

// Bisection is the history of one case over some versions.
type Bisection struct {
	// Outcome is a regression if the case is bad in any version.
	Outcome   judge.Outcome `json:"outcome"`
	Case      cases.Case    `json:"case"`
	Versions  []Version     `json:"versions"`
	Crossings []Crossing    `json:"crossings"`
	// Culprit is nil if the case is bad nowhere.
	Culprit  *Culprit `json:"culprit,omitempty"`
	Headline string   `json:"headline"`
	// Files holds those of the culprit's program, once that is written.
	Files []string `json:"files,omitempty"`
}

// Version is what one target did on a case.
type Version struct {
	Target      string            `json:"target"`
	Environment model.Environment `json:"environment"`
	Status      model.Status      `json:"status"`
	// Symptom is set if the result is bad on its own, or against the last sound version.
	Symptom Symptom `json:"symptom,omitzero"`
	Detail  string  `json:"detail,omitempty"`
	// L2 is the error of the last stage, in u, if the case ran.
	L2 float64 `json:"l2"`
	// NoFiniteBin means that L2 is not a measurement. See [compare.Errors.NoFiniteBin].
	NoFiniteBin bool `json:"no_finite_bin,omitempty"`

	result *baselines.Result
}

// Bad reports whether the version has a symptom.
func (v Version) Bad() bool { return v.Symptom != Symptom{} }

func (v Version) skipped() bool {
	return judge.One(nil, v.result).Verdict == judge.Skipped || !v.Bad() && unproven(v.result)
}

// Crossing is a change between two versions, with none between them that could be tried.
type Crossing struct {
	Kind CrossingKind `json:"turn"`
	From string       `json:"from"`
	To   string       `json:"to"`
	Why  string       `json:"why,omitempty"`
}

// CrossingKind is the kind of a crossing.
type CrossingKind uint8

// The kinds.
const (
	Changed  CrossingKind = iota + 1 // other bits, as sound or as bad as before
	Improved                         // see [judge.Improved]
	Degraded                         // see [judge.Degraded]
	Broke                            // a defect, where there was none
	Altered                          // another defect, or a larger one
	Fixed                            // sound, where there was a defect
	Refused                          // where it had been taken
	Accepted                         // sound, where it had been refused
)

var crossingWords = enum.Words[CrossingKind]{
	Changed: "changed", Improved: "improved", Degraded: "degraded", Broke: "broke", Altered: "altered", Fixed: "fixed",
	Refused: "refused", Accepted: "accepted",
}

func (t CrossingKind) String() string { return crossingWords.Of(t) }

// MarshalText implements [encoding.TextMarshaler].
func (t CrossingKind) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Culprit is the failure that a bisection chose to report, in its smallest case.
type Culprit struct {
	Shrunk
	// Bad and Good index the versions that shrinking kept apart. Good is -1 if none is sound.
	Bad  int `json:"bad"`
	Good int `json:"good"`
	// Versions is what each target did on the smallest case.
	Versions []Version `json:"versions"`
	// Defect is the catalogue's record of the failure, if it has one.
	Defect *defects.Record `json:"defect,omitempty"`
}

// Bisect runs a case on every target, oldest first, since defects come and go. It then spends
// up to the budget on shrinking the latest failure.
func (l Runner) Bisect(ctx context.Context, c cases.Case, targets []harness.Target, budget time.Duration) (*Bisection, error) {
	l.announce("running the case on " + judge.Count(len(targets), "target"))
	versions, err := l.history(ctx, c, targets)
	if err != nil {
		return nil, err
	}
	b := &Bisection{Case: c, Versions: versions, Crossings: crossings(versions)}
	bad, good := suspects(versions)
	if bad < 0 {
		if slices.ContainsFunc(versions, Version.skipped) || good < 0 {
			b.Outcome = judge.CouldNotTell
		}
	} else {
		b.Outcome = judge.Regression
		b.Culprit, err = l.culprit(ctx, targets, versions, bad, good, budget)
	}
	b.Headline = b.headline()
	return b, err
}

// culprit shrinks the failure of one version, apart from a good one unless that is -1.
func (l Runner) culprit(ctx context.Context, targets []harness.Target, versions []Version, bad, good int, budget time.Duration) (*Culprit, error) {
	pair := []harness.Target{targets[bad]}
	if good >= 0 {
		pair = append(pair, targets[good])
	}
	s := newShrinker(versions[bad].Symptom, versions[bad].result)
	l.announce("trying equivalent calls on " + targets[bad].Name)
	ways, err := l.waysRound(ctx, pair, s.Shrunk)
	if err != nil {
		return nil, err
	}
	shrinking, cancel := context.WithTimeoutCause(ctx, budget, errTimeUp)
	defer cancel()
	l.announce("shrinking it on " + targets[bad].Name)
	if err := l.shrink(shrinking, pair, s); err != nil {
		return nil, err
	}
	s.WayRound = ways[0] // The user's program makes the first case, not the smallest.
	c := &Culprit{s.Shrunk, bad, good, versions, catalogued(versions[bad].result, versions[bad].Environment)}
	if s.Case.String() != s.From.String() {
		l.announce("running the smallest case on every target")
		c.Versions, err = l.history(ctx, s.Case, targets)
		if err != nil {
			return nil, err
		}
		again := c.Versions[bad].Symptom == s.Symptom
		c.Repeated, c.Flaky = s.Repeated || again, s.Flaky || !again
	}
	c.Detail = cmp.Or(c.Detail, c.Versions[bad].Detail)
	return c, nil
}

func (l Runner) history(ctx context.Context, c cases.Case, targets []harness.Target) ([]Version, error) {
	b, err := l.try(ctx, targets, []cases.Case{c}, nil)
	if err != nil {
		return nil, err
	}
	versions := make([]Version, len(targets))
	var lastGood *baselines.Result
	for i, target := range targets {
		r := b.results[i][c.String()]
		v := Version{Target: target.Name, Environment: b.environments[i], Status: r.Status, Symptom: symptomOf(lastGood, r), Detail: describe(r), result: r}
		if len(r.Outputs) > 0 {
			last := r.Outputs[len(r.Outputs)-1].Errors
			v.L2, v.NoFiniteBin = last.L2, last.NoFiniteBin()
		}
		if v.Symptom.Verdict == judge.Degraded {
			v.Detail = judge.One(lastGood, r).Reason
		} else if sound(r) && judge.One(lastGood, r).Verdict != judge.Degraded { // Small losses add up.
			lastGood = r
		}
		versions[i] = v
	}
	return versions, nil
}

func crossings(versions []Version) []Crossing {
	tried := slices.DeleteFunc(slices.Clone(versions), Version.skipped)
	list := []Crossing{}
	for i := 1; i < len(tried); i++ {
		c := judge.One(tried[i-1].result, tried[i].result)
		if turn := crossingKindOf(c); turn != 0 {
			list = append(list, Crossing{turn, tried[i-1].Target, tried[i].Target, c.Reason})
		}
	}
	return list
}

func crossingKindOf(c *judge.Case) CrossingKind {
	wasBad, isBad := len(c.Old.Defects) > 0, len(c.New.Defects) > 0
	wasRefused, isRefused := c.Old.Status == model.Refused, c.New.Status == model.Refused
	switch {
	case isBad && !wasBad:
		return Broke
	case isBad && (!c.Known || len(c.New.Defects) < len(c.Old.Defects)):
		return Altered
	case isRefused && !wasRefused:
		return Refused
	case wasBad && !isBad:
		return Fixed
	case wasRefused && !isRefused:
		return Accepted
	case c.Verdict == judge.Degraded:
		return Degraded
	case c.Verdict == judge.Improved:
		return Improved
	case c.Changed:
		return Changed
	default:
		return 0
	}
}

// suspects returns the newest version with a defect, else with any symptom, and a good one to
// hold it against: that which fixed a defect, else the last before it. Either may be -1.
func suspects(versions []Version) (bad, good int) {
	last := func(list []Version, is func(Version) bool) int {
		for i, v := range slices.Backward(list) {
			if is(v) {
				return i
			}
		}
		return -1
	}
	isGood := func(v Version) bool { return sound(v.result) && !v.Bad() }
	bad = last(versions, func(v Version) bool { return v.Symptom.Defect != 0 })
	if bad >= 0 {
		if after := slices.IndexFunc(versions[bad:], isGood); after >= 0 {
			return bad, bad + after
		}
	} else {
		bad = last(versions, Version.Bad)
	}
	if bad < 0 {
		return bad, last(versions, isGood)
	}
	return bad, last(versions[:bad], isGood)
}
