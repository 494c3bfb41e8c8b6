package defects

import (
	"slices"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/enum"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/releases"
)

// Answer says whether a defect touches a transform.
type Answer uint8

// The answers, from the best to the worst.
const (
	NoneKnown Answer = iota
	Possibly         // it is near transforms that were seen to fail
	Affected         // transforms like it were seen to fail
)

var answerWords = enum.Words[Answer]{NoneKnown: "none-known", Possibly: "possibly", Affected: "affected"}

func (a Answer) String() string { return answerWords.Of(a) }

// MarshalText implements [encoding.TextMarshaler].
func (a Answer) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (a *Answer) UnmarshalText(text []byte) error { return answerWords.Decode(a, "answer", text) }

// Answer says whether the record touches any transform of a case in a release. In a release that was
// not measured, what its neighbours have is possible.
func (r *Record) Answer(c cases.Case, release releases.Release) Answer {
	return r.answer(transformsOf(c, "", false), release)
}

// Near reports whether the record touches a case in a release, or would at half to twice its lengths.
func (r *Record) Near(c cases.Case, release releases.Release) bool {
	return r.answer(transformsOf(c, "", true), release) > NoneKnown
}

func (r *Record) answer(all []transform, release releases.Release) Answer {
	if release.Measured || !r.Measured() {
		return r.byRules(all, release)
	}
	for _, neighbour := range release.Neighbours() {
		if r.byRules(all, neighbour) > NoneKnown {
			return Possibly
		}
	}
	return NoneKnown
}

func (r *Record) byRules(all []transform, release releases.Release) (worst Answer) {
	if !r.Releases.Has(release) {
		return NoneKnown
	}
	for _, t := range all {
		if _, inScope := r.Scope.apply(t, release); !inScope {
			continue
		}
		for _, u := range r.Rules {
			if answer, applies := u.apply(t, release); applies {
				worst = max(worst, answer)
				break
			}
		}
	}
	return worst
}

// Affects reports whether a library is known to have the record's defect on a case, or lies between two that are.
func (r *Record) Affects(c cases.Case, library model.Library) bool {
	release := releases.Of(library)
	spared := func(in releases.Release) bool { return r.Answer(c, in) != Affected }
	return !spared(release) || !release.Measured && release.Known() && !slices.ContainsFunc(release.Neighbours(), spared)
}

// Gives reports whether the record's cause can give an error. Only one in planning has a status that repeats.
func (r *Record) Gives(stop model.Stop) bool {
	if stop.Phase != model.Planning {
		return !r.OnlyInPlanning
	}
	return slices.Contains(r.Statuses, stop.Cause)
}

// Has reports whether the record's cause can give a symptom in a library.
func (r *Record) Has(s Symptom, library model.Library) bool {
	span, limited := r.OnlyIn[s]
	return slices.Contains(r.Symptoms, s) && (!limited || mayBeIn(span, releases.Of(library)))
}

// SoundMembers returns how many members at the start of a case's batch the record leaves sound.
func (r *Record) SoundMembers(c cases.Case) int {
	if r.PastFirstRow && array.Count(c.Dims) == c.Dims[len(c.Dims)-1] && !c.Kind.Pipeline() {
		return 1
	}
	return 0
}

// Erratic reports whether a library's wrong values on a case depend on what the process ran before.
func Erratic(c cases.Case, library model.Library) bool {
	release := releases.Of(library)
	return slices.ContainsFunc(catalogue().Records, func(r *Record) bool {
		return r.Erratic != nil && r.Erratic.Has(release) && r.Answer(c, release) > NoneKnown
	})
}

// Match is a record that touches a case.
type Match struct {
	Record *Record
	Answer Answer
}

// Touching returns the worst answer for a case in a release, and the records that touch it, on a GPU of some
// compute capability. If that is "", what only some GPUs have is possible. A loss of accuracy that stays
// within tolerance is among the matches, and does not count in the answer.
func Touching(c cases.Case, release releases.Release, architecture string) (worst Answer, matches []Match) {
	all := transformsOf(c, architecture, false)
	for _, r := range catalogue().Records {
		answer := r.answer(all, release)
		if answer == NoneKnown || !r.On(architecture) && architecture != "" {
			continue
		} else if !r.On(architecture) {
			answer = Possibly
		}
		matches = append(matches, Match{r, answer})
		if !r.WithinTolerance() {
			worst = max(worst, answer)
		}
	}
	return worst, matches
}

// Suspects returns the records that touch a case in a library on a GPU, the surest first. On a GPU of another
// architecture than the measured one, the lengths at which a defect starts and ends may differ, so the
// records that touch a nearby length follow.
func Suspects(c cases.Case, library model.Library, architecture string, otherGPU bool) []*Record {
	release := releases.Of(library)
	all := transformsOf(c, architecture, false)
	var affected, possible, nearby []*Record
	for _, r := range catalogue().Records {
		switch answer := r.answer(all, release); {
		case !r.On(architecture), r.ShowsOnlyWith != nil && !slices.ContainsFunc(all, r.ShowsOnlyWith.holds):
		case answer == Affected:
			affected = append(affected, r)
		case answer == Possibly:
			possible = append(possible, r)
		case otherGPU && r.Near(c, release):
			nearby = append(nearby, r)
		}
	}
	return slices.Concat(affected, possible, nearby)
}
