package harness

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fftdrift/fftdrift/internal/sys/ranges"
	"github.com/fftdrift/fftdrift/internal/sys/scratch"
	"github.com/fftdrift/fftdrift/internal/worker/child"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

const (
	// startDeadline allows for a container's start, and for a driver that has to wake the GPU.
	startDeadline = 3 * time.Minute
)

var (
	errEnded = errors.New("the worker ended")
	errLate  = errors.New("the worker did not answer in time")
)

// process is one worker.
type process struct {
	launch   Launch
	requests io.WriteCloser
	replies  chan wire.Reply // closed once the process has ended
	garbled  error           // set before that, if it spoke another protocol
	late     *tickets
	printed  child.Tail
	exchange *os.File
	inUse    sync.RWMutex  // keeps that file open for the requests in flight
	space    *ranges.Space // of the exchange file
	beyond   sync.Mutex    // is held by the one request whose arrays are too large for that space
	hello    wire.Hello
	loaded   *loaded // by all the workers of its run
	stop     func()
	stopped  atomic.Bool

	// Only whoever has borrowed the worker may use these two.
	plans    int           // that it has been asked for
	answered chan struct{} // is closed once all of those have been answered
}

// startProcess returns a worker that is ready. It calls found, which may be nil, if the worker tells of its GPU before then.
func startProcess(ctx context.Context, target Target, all *loaded, found func(wire.Room)) (*process, error) {
	var once sync.Once
	for {
		p, err := launchProcess(ctx, target, all, func(room wire.Room) {
			if found != nil {
				once.Do(func() { found(room) })
			}
		})
		if !errors.Is(err, ErrLaunchAgain) {
			return p, err
		}
	}
}

func launchProcess(ctx context.Context, target Target, all *loaded, found func(wire.Room)) (*process, error) {
	// The file outlives its folder through the two open descriptors, so not even a kill leaves it behind.
	dir, remove, err := scratch.Dir()
	if err != nil {
		return nil, scratchError(err)
	}
	defer remove()
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &process{
		replies: make(chan wire.Reply, 2*wire.MostAhead), late: newTickets(), space: ranges.New(1, exchangeBytes),
		loaded: all, answered: make(chan struct{}),
	}
	close(p.answered)
	p.exchange, err = os.Create(filepath.Join(dir, "arrays"))
	if err != nil {
		return nil, scratchError(err)
	}
	p.launch, err = target.Launcher.Launch(ctx, dir, target.Device)
	if err != nil {
		p.exchange.Close()
		return nil, err
	}
	if err := p.start(); err != nil {
		if p.launch.Stop != nil {
			p.launch.Stop()
		}
		p.exchange.Close()
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	open := &wire.Open{Library: p.launch.Library, Device: target.Device, Exchange: p.exchange.Name(), Hashes: all.knownHashes(), Glance: target.glance}
	if p.launch.Only != nil {
		open.Device = 0
		found(p.launch.Only.Room()) // Containers are slow to start, so the others should not wait for this one.
	}
	p.send(wire.Request{Open: open})
	reply, err := p.receive(ctx, startDeadline)
	if err == nil && reply.Found != nil {
		found(*reply.Found)
		reply, err = p.receive(ctx, startDeadline)
	}
	if err != nil {
		p.stop()
		return nil, p.explainStart(err)
	}
	p.hello = *reply.Hello
	return p, nil
}

func scratchError(err error) error {
	return fmt.Errorf("scratch folder: %w: make room, or set TMPDIR to another folder", err)
}

func (p *process) start() (err error) {
	cmd := p.launch.Command
	cmd.Stderr, cmd.WaitDelay = &p.printed, time.Second
	Isolate(cmd)
	p.requests, err = cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	stopping, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		defer close(p.replies)
		defer p.late.end()
		defer cmd.Wait() //nolint:errcheck // ProcessState says how it ended.
		defer child.KillGroup(cmd.Process)
		for reader := bufio.NewReader(stdout); ; {
			reply, err := wire.Read[wire.Reply](reader, &p.printed)
			if err != nil {
				if !errors.Is(err, io.EOF) && !errors.Is(err, os.ErrClosed) {
					p.garbled = err
				}
				return
			}
			if reply.Ticket != 0 {
				p.late.deliver(reply)
			} else if !p.stopped.Load() {
				select {
				case p.replies <- reply:
				case <-stopping:
				}
			}
		}
	}()
	p.stop = sync.OnceFunc(func() {
		p.stopped.Store(true)
		close(stopping)
		p.requests.Close()
		if p.launch.Stop == nil {
			awaitEnd(ended, time.Second) // At the end of its input, a worker kills its descendants and exits.
		}
		stdout.Close() // The reader then kills whatever is left.
		// Waiting frees the GPU for the next worker, but a process stuck in the driver never ends.
		awaitEnd(ended, 10*time.Second)
		if p.launch.Stop != nil {
			p.launch.Stop()
		}
		go func() { // An earlier request may still be reading its output.
			p.inUse.Lock()
			defer p.inUse.Unlock()
			p.exchange.Close()
		}()
	})
	return nil
}

func awaitEnd(ended <-chan struct{}, limit time.Duration) {
	select {
	case <-ended:
	case <-time.After(limit):
	}
}

// send ignores a broken pipe, since the next receive then finds that the worker ended.
func (p *process) send(request wire.Request) { _ = wire.Write(p.requests, request) }

// await waits for a reply. It counts the limit in steps, so that a job which was suspended meanwhile loses only one.
func await(ctx context.Context, replies <-chan wire.Reply, limit time.Duration) (wire.Reply, error) {
	const steps = 10
	for range steps {
		select {
		case reply, ok := <-replies:
			if !ok {
				return reply, errEnded
			}
			return reply, nil
		case <-ctx.Done():
			return wire.Reply{}, context.Cause(ctx)
		case <-time.After(limit / steps):
		}
	}
	return wire.Reply{}, errLate
}

func (p *process) receive(ctx context.Context, limit time.Duration) (wire.Reply, error) {
	reply, err := await(ctx, p.replies, limit)
	for reply.Working {
		reply, err = await(ctx, p.replies, limit)
	}
	if reply.Hello != nil {
		if err := p.takeIn(reply.Hello); err != nil {
			return reply, err
		}
	}
	switch {
	case errors.Is(err, errEnded) && p.garbled != nil:
		return reply, p.garbled
	case reply.Fault != nil:
		return reply, reply.Fault
	default:
		return reply, err
	}
}

// takeIn adds to a worker's account of itself what only the host knows, and holds it against those
// of the other workers.
func (p *process) takeIn(hello *wire.Hello) error {
	env := &hello.Environment
	env.Image = p.launch.Image
	env.Host, _ = os.Hostname() // A container's own name would say nothing.
	if only := p.launch.Only; only != nil {
		chosen := only.Environment.GPU
		if env.GPU.UUID != chosen.UUID {
			return fmt.Errorf("the worker was to get %s, and it got %s: check the container's GPU options", chosen.UUID, env.GPU.UUID)
		}
		env.GPU.Index, hello.Devices = chosen.Index, only.Devices
	}
	return p.loaded.add(*hello)
}

func (p *process) explainStart(err error) error {
	if !errors.Is(err, errEnded) && !errors.Is(err, errLate) {
		return err
	}
	if p.launch.Explain != nil {
		if better := p.launch.Explain(p.printed.String()); better != nil {
			return better
		}
	}
	if errors.Is(err, errLate) {
		return fmt.Errorf("the worker did not start within %s: check the GPU with nvidia-smi", startDeadline)
	}
	return fmt.Errorf("%s while loading the library: check that it and the driver are whole", p.ending("the worker").Text)
}

func (p *process) ending(subject string) *wire.Fault {
	return child.Ending(subject, p.launch.Command.ProcessState, &p.printed)
}
