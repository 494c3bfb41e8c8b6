// Package wire is the protocol between fftdrift and its workers.
//
// It has to cross `docker run`, where only the standard streams are inherited and libraries
// print to them. So a message is a line of JSON after a magic word and a version, other lines
// are passed over, and arrays go through a file.
package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

const (
	magic   = "fftdrift-wire/"
	version = "5"
)

// Message is what crosses the wire.
type Message interface{ Request | Reply }

// Write sends one message, on a line of its own even if a library left one unfinished.
func Write[M Message](w io.Writer, m M) error {
	body, err := json.Marshal(m)
	if err == nil {
		_, err = fmt.Fprintf(w, "\n%s%s %s\n", magic, version, body)
	}
	return err
}

// Read returns the next message, and copies the lines before it to other.
func Read[M Message](r *bufio.Reader, other io.Writer) (m M, err error) {
	for {
		line, err := r.ReadBytes('\n')
		rest, ours := bytes.CutPrefix(line, []byte(magic))
		if !ours && len(bytes.TrimSpace(line)) > 0 {
			_, _ = other.Write(line) // It only explains a failure.
		}
		if err != nil {
			return m, err
		}
		if ours {
			theirs, body, _ := bytes.Cut(rest, []byte(" "))
			if string(theirs) != version {
				return m, fmt.Errorf("the other side speaks protocol %s and this one %s: build the worker from this fftdrift", theirs, version)
			}
			decoder := json.NewDecoder(bytes.NewReader(body))
			decoder.DisallowUnknownFields() // An older worker must not ignore a newer option.
			return m, decoder.Decode(&m)
		}
	}
}
