package model

import "github.com/fftdrift/fftdrift/internal/enum"

// Stop says how a case crashed, hung or errored. It holds only what repeats from run to run, so two
// results with the same [Status] and equal stops failed in the same way.
type Stop struct {
	Phase Phase `json:"phase,omitzero"`
	// Cause is the signal's name or "exit status N" for a crash, and cuFFT's status for an error in
	// planning. An error on the GPU has none, since whichever call comes next reports it.
	Cause string `json:"cause,omitempty"`
}

// Phase is what the library was doing.
type Phase uint8

// The phases.
const (
	Planning Phase = iota + 1
	Executing
	Freeing // the memory that large cases have shared, which falls to the last of them
)

var phaseWords = enum.Words[Phase]{Planning: "planning", Executing: "executing", Freeing: "freeing"}

func (p Phase) String() string { return phaseWords.Of(p) }

// MarshalText implements [encoding.TextMarshaler].
func (p Phase) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Phase) UnmarshalText(text []byte) error { return phaseWords.Decode(p, "phase", text) }
