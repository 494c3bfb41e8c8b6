// Package worker is the process that loads one FFT library and executes plans under watch.
// It knows nothing of cases, and reaches the hardware only through [Device] and [Library].
package worker

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"sync"
	"time"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/child"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// Serve answers requests on the standard streams. It ends the process when its input ends,
// even in the middle of a call that hangs, so neither a worker nor its descendants outlive its parent.
func Serve(backends map[model.Backend]Backend) {
	runtime.LockOSThread() // A CUDA context belongs to a thread.
	signal.Ignore(os.Interrupt)
	child.AdoptOrphans()
	requests := make(chan wire.Request, 2*wire.MostAhead) // It never fills, so the end of the input is always seen.
	go func() {
		for in := bufio.NewReader(os.Stdin); ; {
			request, err := wire.Read[wire.Request](in, io.Discard)
			if err != nil {
				if !errors.Is(err, io.EOF) {
					send(wire.Reply{Fault: &wire.Fault{Text: err.Error()}})
				}
				exit()
			}
			requests <- request
		}
	}()
	s := &server{backends: backends, staging: newStaging()}
	s.serve(&task{Request: <-requests}) // It opens what the others are staged for.
	tasks := make(chan *task, cap(requests))
	go func() {
		for request := range requests {
			t := &task{Request: request, buffers: buffers{arena: &s.arena}}
			if t.Run != nil {
				s.staging.stage(t, s.exchange, s.arena.device)
			}
			tasks <- t
		}
	}()
	for t := range tasks {
		s.serve(t)
	}
}

// serve takes a task through the library's thread.
func (s *server) serve(t *task) {
	reply := replyOf(func() (wire.Reply, error) { return s.answer(t) })
	if reply.Fault != nil {
		if t.Run == nil && t.Size == nil && t.Time == nil {
			reply.Fault.Status = 0 // Only a case has a status.
		}
		s.finishing.Wait() // The parent may stop this worker for it, and what the earlier cases did would be lost.
	}
	s.send(reply)
}

// replyOf returns what some work gives, or its fault.
func replyOf(work func() (wire.Reply, error)) (reply wire.Reply) {
	// A panic is a fault of ours, and must not pass for a crash of the library.
	defer func() {
		if cause := recover(); cause != nil {
			reply = wire.Reply{Fault: wire.Faultf(0, "fault in fftdrift's worker; please report it: %v", cause)}
		}
	}()
	reply, err := work()
	if err != nil {
		reply = wire.Reply{Fault: &wire.Fault{}}
		if fault, ok := errors.AsType[*wire.Fault](err); ok {
			*reply.Fault = *fault
		}
		reply.Fault.Text = err.Error()
	}
	return reply
}

func send(reply wire.Reply) {
	if wire.Write(os.Stdout, reply) != nil {
		exit() // The parent has gone.
	}
}

func exit() {
	child.KillDescendants()
	os.Exit(0)
}

type server struct {
	backends map[model.Backend]Backend
	library  Library
	exchange *os.File
	hello    wire.Hello
	hasher   *hasher
	reported int // the number of companions that the parent knows of
	arena    arena
	staging  *staging
	// finishing counts the cases that the host is still looking at.
	finishing sync.WaitGroup
	kept      *livePlan
	awake     time.Time // from when the GPU is ready to be timed
}

// send adds the environment to a reply, if that has grown.
func (s *server) send(reply wire.Reply) {
	if n := len(s.hello.Environment.Companions); n > s.reported {
		reply.Hello, s.reported = &s.hello, n
	}
	send(reply)
}

func (s *server) answer(request *task) (reply wire.Reply, err error) {
	if s.kept != nil && !reflect.DeepEqual(request.Run, &s.kept.plan) {
		s.closePlan()
	}
	switch {
	case request.Run != nil:
		return s.run(request)
	case request.Size != nil:
		reply.Planned, err = s.size(*request.Size)
		return reply, err
	case request.Time != nil:
		reply.Timing, err = s.time(*request.Time)
		return reply, err
	case request.Release:
		s.arena.trim()
		return reply, nil
	case request.Open != nil:
		if err := s.open(*request.Open); err != nil {
			return reply, err
		}
	}
	return wire.Reply{Hello: &s.hello}, addCompanions(&s.hello.Environment, s.library, s.hasher)
}
