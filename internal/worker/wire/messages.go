package wire

import (
	"fmt"
	"time"

	"github.com/fftdrift/fftdrift/internal/model"
)

// MostAhead is the most requests that a worker may have been sent and not yet have answered.
const MostAhead = 64

// Request is a message to a worker. One field is set, and Open comes first. A worker takes them in order,
// and answers each before it starts on the next, but for the last reply to one with a Ticket.
type Request struct {
	Open *Open `json:"open,omitempty"`
	// Run executes a plan on the values in the exchange file, and leaves the output there.
	Run *model.Plan `json:"run,omitempty"`
	// Keep goes with Run, and leaves the plan alive for the next request, which uses it if it runs an equal one.
	Keep bool `json:"keep,omitempty"`
	// At goes with Run, and is where the values lie in the exchange file.
	At int64 `json:"at,omitempty"`
	// Ticket, unless it is 0, goes with Run. The worker then answers Executed and starts on the next request, while
	// it looks at what this one did. The last reply carries the ticket, and may come after any other.
	Ticket int `json:"ticket,omitempty"`
	// Large goes with a Run whose plan stays on the GPU.
	Large Large `json:"large,omitzero"`
	// Release frees the memory that large plans have kept.
	Release bool `json:"release,omitempty"`
	// Size asks how much work area a plan needs, without allocating it.
	Size *model.Plan `json:"size,omitempty"`
	// Time measures how long a plan takes to execute.
	Time *model.Plan `json:"time,omitempty"`
	// Describe asks for the worker's environment again, with all that it has mapped since.
	Describe bool `json:"describe,omitempty"`
}

// Large lets a worker use one allocation for several large plans, since making it takes longer than most of them.
type Large struct {
	// Workspace is what the plan will allocate, and Beside what its options will. If there is no room for
	// them, the worker first frees what it has kept.
	Workspace int64 `json:"workspace"`
	Beside    int64 `json:"beside"`
	// Largest is the most that the buffers of this plan, or of one that follows, need. The worker allocates that much
	// if there is room, and keeps it until a Release.
	Largest int64 `json:"largest"`
}

// Open tells a worker what to load.
type Open struct {
	Library Library `json:"library"`
	// Device is the index of a visible GPU, or [NoDevice].
	Device   int    `json:"device"`
	Exchange string `json:"exchange"` // the file that arrays go through
	// Hashes are from an earlier worker of the same run, and save this one the reading.
	Hashes Hashes `json:"hashes,omitempty"`
	// Glance makes the worker describe its GPU and end, without the slow making of a context.
	Glance bool `json:"glance,omitempty"`
}

// Hashes holds the digests of libraries, each by its path and a stamp that changes when the file does.
type Hashes map[string]model.Digest

// NoDevice asks for the library alone, which needs no driver.
const NoDevice = -1

// Library says where a worker finds its FFT library.
type Library struct {
	Backend model.Backend `json:"backend"`
	// Paths are tried in order, and the first that loads is used. One with no slash is left to
	// the dynamic loader's own search.
	Paths []string `json:"paths"`
	// Compilers, if set, holds NVRTC and nvJitLink in place of the library's own folder.
	Compilers string `json:"compilers,omitempty"`
}

// Reply is a message from a worker. One field is set, and perhaps Hello or Ticket too.
type Reply struct {
	// Hello also comes with the next reply after a plan has loaded more files, in case the worker dies.
	Hello *Hello `json:"hello,omitempty"`
	// Found may come between an Open and its Hello, so that other workers need not wait for this one's context.
	Found *Room `json:"found,omitempty"`
	// Planned answers Size. It also comes between a Run and its last reply, so that execution has its own deadline.
	Planned *Planned `json:"planned,omitempty"`
	// Working says that a long request is getting on, and so renews its deadline.
	Working bool `json:"working,omitempty"`
	// Executed says that the library is done with a Run that has a ticket.
	Executed    bool         `json:"executed,omitempty"`
	Ticket      int          `json:"ticket,omitempty"`
	Observation *Observation `json:"observation,omitempty"`
	Timing      *Timing      `json:"timing,omitempty"`
	Fault       *Fault       `json:"fault,omitempty"`
}

// Hello answers Open and Describe.
type Hello struct {
	Environment model.Environment `json:"environment"`
	Devices     int               `json:"devices"`   // the number of visible GPUs
	Exclusive   bool              `json:"exclusive"` // the GPU serves one process at a time
	// Free is the GPU's free memory once the worker had its context.
	Free int64 `json:"free,omitempty"`
	// Cold says that the library has the driver compile kernels for its plans, and that the driver's cache held none.
	Cold   bool   `json:"cold,omitempty"`
	Hashes Hashes `json:"hashes,omitempty"`
}

// Room is what bounds the number of workers on a device.
type Room struct {
	Memory    int64 `json:"memory"` // what is free, or all of it if that is not known yet; 0 for the CPU
	Exclusive bool  `json:"exclusive"`
}

// Room returns that of the worker's device.
func (h Hello) Room() Room {
	return Room{min(h.Environment.GPU.Memory, max(h.Free, 1)), h.Exclusive}
}

// Planned says what a plan took.
type Planned struct {
	Workspace int64         `json:"workspace"`
	Time      time.Duration `json:"time"`
	// Busy is the part of Time that was spent on the CPU, and not waiting for the driver or for other workers.
	Busy   time.Duration `json:"busy,omitempty"`
	Reused bool          `json:"reused,omitempty"` // it was kept from the request before
}

// Timing answers Time.
type Timing struct {
	Planned
	Execute time.Duration `json:"execute"` // by the GPU's clock
}

// Observation is what a worker saw in the two executions of a plan.
type Observation struct {
	Watch model.Metrics `json:"watch"`
	Time  time.Duration `json:"time"` // of one execution
	// Took is how long the request kept the library's thread busy.
	Took time.Duration `json:"took"`
}

// Fault is why a request was not carried out. With a Status, it is the result of a case;
// without, the fault lies with the machine or the harness, and the run cannot go on.
type Fault struct {
	Status model.Status `json:"status,omitempty"`
	// Stop holds what the maker of the fault knows. The phase is that of executing, unless it says otherwise.
	Stop model.Stop `json:"stop,omitzero"`
	// Retry asks for a second try alone, since other cases or workers may have taken the memory or time.
	Retry bool   `json:"crowded,omitempty"`
	Text  string `json:"text"`
}

// Faultf returns a fault that is the result of a case.
func Faultf(status model.Status, format string, args ...any) *Fault {
	return &Fault{Status: status, Text: fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string { return f.Text }
