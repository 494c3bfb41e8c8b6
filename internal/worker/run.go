package worker

import (
	"cmp"
	"fmt"
	"time"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// loadingPlan is less than any plan takes that loads one of the driver's compilers and runs it.
// Reading the mappings after every plan would slow the many that are quicker.
const loadingPlan = 10 * time.Millisecond

// livePlan is a plan that has been made and not yet destroyed.
type livePlan struct {
	plan      model.Plan
	transform Transform
}

func (s *server) closePlan() {
	if s.kept != nil {
		s.kept.transform.Close()
		s.kept = nil
	}
}

// makePlan sets s.kept, unless the request before left it.
func (s *server) makePlan(plan model.Plan) (*wire.Planned, error) {
	if s.kept != nil {
		return &wire.Planned{Workspace: int64(s.kept.transform.Workspace()), Reused: true}, nil
	}
	start, used := time.Now(), userTime()
	transform, err := s.library.Plan(plan)
	took, busy := time.Since(start), userTime()-used
	if _, remote := s.library.(Remote); remote {
		busy = took
	}
	if err == nil {
		s.kept = &livePlan{plan, transform}
	}
	if plan.Callback != 0 || plan.Patient || took >= loadingPlan {
		err = cmp.Or(addCompanions(&s.hello.Environment, s.library, s.hasher), err)
	}
	if err != nil {
		return nil, err
	}
	return &wire.Planned{Workspace: int64(transform.Workspace()), Time: took, Busy: min(busy, took)}, nil
}

// size makes a plan that leaves its work area to the caller, and so takes next to no memory.
func (s *server) size(plan model.Plan) (*wire.Planned, error) {
	plan.WorkArea, plan.Alive = true, 0
	defer s.closePlan()
	planned, err := s.makePlan(plan)
	return planned, s.blameShortage(plan, 0, err)
}

// run answers a Run. If that has a ticket, the last reply may follow once the host has looked at the executions.
func (s *server) run(t *task) (wire.Reply, error) {
	seen, err := s.execute(t)
	if err != nil {
		_, _ = t.read() // Its memory is in use until then.
		t.freeHost()
		return wire.Reply{}, err
	}
	finish := func() (wire.Reply, error) {
		defer t.freeHost()
		if _, err := s.exchange.WriteAt(seen.output(), t.At); err != nil {
			return wire.Reply{}, fmt.Errorf("%w: make room, or set TMPDIR to another folder", err)
		}
		return wire.Reply{Observation: &seen.Observation}, nil
	}
	if t.Ticket == 0 || t.Run.StaysOnGPU() { // Little is left to do for a large case, and a crash of the next would lose it.
		return finish()
	}
	s.finishing.Go(func() {
		reply := replyOf(finish)
		reply.Ticket = t.Ticket
		send(reply)
	})
	return wire.Reply{Executed: true}, nil
}

// execute does all the part of a Run that needs the library or the device.
func (s *server) execute(t *task) (_ *watched, err error) {
	plan := *t.Run
	if t.Large.Largest > 0 {
		s.arena.makeRoom(t.Large)
	} else {
		defer s.arena.trim()
	}
	planned, err := s.makePlan(plan)
	defer func() {
		if err != nil {
			if planned == nil || !planned.Reused { // A plan that has run before has all the memory that it needs.
				err = s.blameShortage(plan, t.Large.Workspace, err)
			}
			s.closePlan()
		}
	}()
	if err != nil {
		return nil, err
	}
	s.send(wire.Reply{Planned: planned})
	input, err := t.read()
	if err != nil {
		return nil, err
	}
	t.pin()
	start := time.Now()
	seen, err := t.observe(plan, s.kept.transform, input)
	if err != nil {
		return nil, err
	}
	if !t.Keep {
		s.closePlan() // A live plan could hold on to what later ones share, and so hide their leak.
	}
	again := repetition{library: s.library, plan: plan, input: input, first: seen}
	err = again.run(s.arena.device, &seen.Watch)
	seen.Took = planned.Time + time.Since(start)
	return seen, err
}
