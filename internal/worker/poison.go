package worker

import "github.com/fftdrift/fftdrift/internal/model"

// poison holds the bytes that fill the work area, the input and the output before an execution, each with its
// gaps and guards. A buffer that is transformed in place takes the output's.
type poison struct{ work, in, out byte }

// nanByte makes NaN in every format, so that reading a gap shows.
const nanByte = 0xff

// poisons are those of a plan's two executions. A stray write cannot hide by writing the value that was there,
// since the two differ. Nor can a copy from one buffer's gaps or guards to another's, since the second has a byte for each.
var poisons = [2]poison{{nanByte, nanByte, nanByte}, {0x58, 0x59, 0x5a}}

// zone is a range of an execution's memory, and the byte that poisons it.
type zone struct {
	from, to int
	value    byte
}

// zones divides the memory of an execution among its buffers, each with a guard on either side.
// A buffer that the plan lacks has an empty zone.
type zones [3]zone

func (f offsets) zones(p poison) zones {
	return zones{{0, f.inZone, p.work}, {f.inZone, f.outZone, p.in}, {f.outZone, f.size, p.out}}
}

// at returns the byte that poisons a place.
func (z zones) at(place int) (value byte) {
	for _, each := range z {
		if place >= each.from {
			value = each.value
		}
	}
	return value
}

// fill poisons an execution's memory on a device. It leaves out an input that has no gaps, which is written next.
func (z zones) fill(device Device, base Pointer, in model.Layout, at int) error {
	end := at
	if in.Gapless() {
		end += in.SpanBytes()
	}
	for _, each := range z {
		for _, part := range [][2]int{{each.from, min(each.to, at)}, {max(each.from, end), each.to}} {
			if from, to := part[0], part[1]; from < to {
				if err := device.Fill(base.Add(from), each.value, to-from); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
