package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/harness"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
)

const (
	// casesPerBatch makes the start of the workers a small part of a batch.
	casesPerBatch = 16384
	// shrunkAtOnce bounds a round of shrinking, so that several fit the time.
	shrunkAtOnce = 12
	// longestStall bounds how long a case must have been under way, when time runs out, to be a doubt.
	longestStall = 10 * time.Second
)

// HuntRequest says what to hunt through, and for how long.
type HuntRequest struct {
	Seed uint64
	// Budget bounds the whole hunt, shrinking included.
	Budget time.Duration
	// Cases, if positive, ends the search after that many draws.
	Cases int
}

// HuntResult is the result of a hunt.
type HuntResult struct {
	Outcome     judge.Outcome     `json:"outcome"`
	Target      string            `json:"target"`
	Environment model.Environment `json:"environment"`
	Seed        uint64            `json:"seed"`
	// Draws is the length of the seed's sequence up to the last case that ended.
	Draws   int `json:"draws"`
	Sound   int `json:"sound"`
	Failing int `json:"failing"`
	Refused int `json:"refused"`
	Skipped int `json:"skipped"`
	// Stalled holds the cases that had long been under way when time ran out, and may hang.
	Stalled []cases.Case `json:"stalled,omitempty"`
	// Unproven holds the cases that may have a defect, whatever else they showed.
	Unproven []cases.Case `json:"unproven,omitempty"`
	Findings []*Finding   `json:"findings"`
	// Catalogued holds the failures that a known defect explains. They are not findings, and not among Failing.
	Catalogued []Catalogued `json:"catalogued"`

	cutShort bool // time ran out before the number of draws that was asked for
}

// Catalogued is a known defect, and the cases that failed by it.
type Catalogued struct {
	Defect  *defects.Record `json:"defect"`
	Members []cases.Case    `json:"members"`
}

func (h *HuntResult) setAside(c cases.Case, defect *defects.Record) {
	at, found := slices.BinarySearchFunc(h.Catalogued, defect.ID, func(k Catalogued, id string) int { return strings.Compare(k.Defect.ID, id) })
	if !found {
		h.Catalogued = slices.Insert(h.Catalogued, at, Catalogued{Defect: defect})
	}
	h.Catalogued[at].Members = append(h.Catalogued[at].Members, c)
}

// tried counts the cases that ended.
func (h *HuntResult) tried() int {
	n := h.Sound + h.Failing + h.Refused + h.Skipped
	for _, k := range h.Catalogued {
		n += len(k.Members)
	}
	return n
}

// Finding is a group of failing cases that likely share a cause, and the smallest like them.
type Finding struct {
	Shrunk
	Members []cases.Case `json:"members"`
	// Program is the path of its standalone program, once that is written.
	Program string `json:"program,omitempty"`
}

// explains reports whether a failure has the finding's symptom, and all that the finding needs.
func (f *Finding) explains(other Shrunk) bool {
	return f.Symptom == other.Symptom && !slices.ContainsFunc(f.Needs, func(need string) bool { return !slices.Contains(other.Needs, need) })
}

// Hunt runs a seed's cases on a target, and groups the failures that the catalogue does not explain.
// It shrinks each group, and looks for a way round it.
func (l Runner) Hunt(ctx context.Context, target harness.Target, q HuntRequest) (*HuntResult, error) {
	start := time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, q.Budget, errTimeUp)
	defer cancel()
	h := &HuntResult{Target: target.Name, Seed: q.Seed, Findings: []*Finding{}, Catalogued: []Catalogued{}}
	// Shrinking needs seconds however long the search was. With nothing to shrink yet, the
	// search takes most of that time too.
	reserve := min(q.Budget/3, time.Minute)
	l.announce(fmt.Sprintf("searching %s with seed %d", target.Name, q.Seed))
	failures, err := l.search(ctx, target, q, h, deadlines{
		enough: start.Add(q.Budget - reserve), latest: start.Add(q.Budget - reserve/2), leaks: reserve / 4, stall: min(q.Budget/4, longestStall),
	})
	if err != nil {
		return nil, err
	}
	h.Failing = len(failures)
	if h.Failing > 0 {
		l.announce("shrinking " + judge.Count(h.Failing, "failing case"))
		h.Outcome = judge.Regression
	} else if h.Sound == 0 || h.Sound < h.Refused+h.Skipped || len(h.Stalled)+len(h.Unproven) > 0 || h.cutShort {
		h.Outcome = judge.CouldNotTell
	}
	shrinking, stop := context.WithDeadlineCause(ctx, start.Add(q.Budget-reserve/6), errTimeUp)
	defer stop()
	if err := l.group(shrinking, target, h, failures); err != nil {
		return h, err
	}
	var smallest []Shrunk
	for _, f := range h.Findings {
		smallest = append(smallest, f.Shrunk)
	}
	ways, err := l.waysRound(ctx, []harness.Target{target}, smallest...)
	for i, way := range ways {
		h.Findings[i].WayRound = way
	}
	return h, err
}

// deadlines ends a search: at enough if it has found a failure, and at latest in any event. The
// leak checks that it has drawn and not yet run then get the time in leaks. A case that has been under way
// for the time in stall by the end may hang.
type deadlines struct {
	enough, latest time.Time
	leaks, stall   time.Duration
}

// search counts results into h and returns the failures.
func (l Runner) search(ctx context.Context, target harness.Target, q HuntRequest, h *HuntResult, by deadlines) (failures []*shrinker, err error) {
	drawing, cancel := context.WithDeadlineCause(ctx, by.latest, errTimeUp)
	defer cancel()
	drawing, stop := context.WithCancelCause(drawing)
	defer stop(nil)
	var drawn []cases.Case
	var lastEnd time.Time
	position, ended := map[string]int{}, map[string]time.Time{}
	count := func(r *baselines.Result, on model.Environment) {
		name := r.Case.String()
		lastEnd = time.Now()
		h.Draws, ended[name] = max(h.Draws, position[name]), lastEnd
		if !r.Status.Stopped() && r.Status != model.Ran {
			ended[name] = declined
		}
		if unproven(r) {
			h.Unproven = append(h.Unproven, r.Case)
		}
		switch symptom, defect := symptomOf(nil, r), catalogued(r, on); {
		case isOldNews(defect):
			h.setAside(r.Case, defect)
		case symptom != Symptom{}:
			s := newShrinker(symptom, r)
			s.news, failures = true, append(failures, s)
		case r.Status == model.Refused:
			h.Refused++
		case !sound(r):
			h.Skipped++
		default:
			h.Sound++
		}
		if len(failures) > 0 && time.Now().After(by.enough) {
			stop(errTimeUp)
		}
	}
	next := 0
	for drawing.Err() == nil && (q.Cases <= 0 || next < q.Cases) {
		first := len(drawn)
		for end := next + casesPerBatch; next < end && (q.Cases <= 0 || next < q.Cases); next++ {
			if c := Draw(q.Seed, next); position[c.String()] == 0 {
				drawn, position[c.String()] = append(drawn, c), next+1
			}
		}
		// Leak checks run last, and stalled relies on the order in which cases start.
		slices.SortStableFunc(drawn[first:], func(a, b cases.Case) int { return a.Churn - b.Churn })
		b, err := l.try(drawing, []harness.Target{target}, drawn[first:], count)
		if err != nil {
			return nil, err
		}
		if first == 0 {
			h.Environment = b.environments[0]
		}
	}
	h.Stalled = stalled(drawn, ended, time.Now().Add(-by.stall))

	leakChecksLeft := func() []cases.Case {
		return slices.DeleteFunc(slices.Clone(drawn), func(c cases.Case) bool {
			return c.Churn == 0 || position[c.String()] > h.Draws || !ended[c.String()].IsZero()
		})
	}
	checking, cancel := context.WithTimeoutCause(ctx, by.leaks, errTimeUp)
	defer cancel()
	_, err = l.try(checking, []harness.Target{target}, leakChecksLeft(), count)
	left := leakChecksLeft()
	h.Skipped += len(left)
	h.cutShort = q.Cases > 0 && (next < q.Cases || len(ended) < len(drawn))
	if len(left) > 0 && time.Since(lastEnd) > by.leaks/2 && !slices.ContainsFunc(h.Stalled, func(c cases.Case) bool { return c.Churn > 0 }) {
		h.Stalled = append(h.Stalled, left[0]) // They run one by one, in order.
	}
	return failures, cmp.Or(err, interruption(ctx))
}

// declined stands for the end of a case that was skipped or refused. Such a case may not have waited for its turn.
var declined = time.Unix(0, 0)

// stalled returns the cases that never ended, although they were due to start before the given time. Cases join
// their queue in order, and large ones have a queue of their own. So a case was due if a later one of its queue had
// ended by then, or if it is the first to wait in a queue where nothing has ended since.
func stalled(drawn []cases.Case, ended map[string]time.Time, since time.Time) (list []cases.Case) {
	drawn = slices.DeleteFunc(slices.Clone(drawn), func(c cases.Case) bool { return ended[c.String()].Equal(declined) })
	due, moving := map[bool]int{}, map[bool]bool{} // by whether the queue is that of large cases
	for i, c := range drawn {
		if at, ok := ended[c.String()]; ok && at.Before(since) {
			due[c.StaysOnGPU()] = i + 1
		} else if ok {
			moving[c.StaysOnGPU()] = true
		}
	}
	queued := max(due[false], due[true])
	if queued > 0 && !moving[false] {
		queued = len(drawn)
	}
	for i, c := range drawn[:queued] {
		if large := c.StaysOnGPU(); ended[c.String()].IsZero() && (i < due[large] || !moving[large]) {
			list, moving[large] = append(list, c), true
		}
	}
	return list
}

// group shrinks a few unlike failures at a time, and files under each result the others that
// it explains. Once time is up, the rest are grouped as they are.
func (l Runner) group(ctx context.Context, target harness.Target, h *HuntResult, failures []*shrinker) error {
	slices.SortFunc(failures, func(a, b *shrinker) int { return byName(a.Case, b.Case) })
	filed := func(s *shrinker) bool {
		at := slices.IndexFunc(h.Findings, func(f *Finding) bool { return f.explains(s.Shrunk) })
		if at >= 0 {
			h.Findings[at].Members = append(h.Findings[at].Members, s.From)
		}
		return at >= 0
	}
	for len(failures) > 0 {
		var wave []*shrinker
		failures = slices.DeleteFunc(failures, func(s *shrinker) bool {
			chosen := len(wave) < shrunkAtOnce && !slices.ContainsFunc(wave, func(other *shrinker) bool {
				return s.Symptom == other.Symptom && s.Case.Kind == other.Case.Kind && s.Case.Precision.Half() == other.Case.Precision.Half()
			})
			if chosen {
				wave = append(wave, s)
			}
			return chosen
		})
		if err := l.shrink(ctx, []harness.Target{target}, wave...); err != nil {
			return err
		}
		slices.SortStableFunc(wave, func(a, b *shrinker) int { return len(a.Needs) - len(b.Needs) })
		for _, s := range wave {
			if !filed(s) {
				h.Findings = append(h.Findings, &Finding{Shrunk: s.Shrunk, Members: []cases.Case{s.From}})
			}
		}
		failures = slices.DeleteFunc(failures, filed)
	}
	slices.SortStableFunc(h.Findings, func(a, b *Finding) int { return int(a.Symptom.Defect) - int(b.Symptom.Defect) })
	return nil
}
