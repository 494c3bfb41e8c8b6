// The kernels that keep a large case on the GPU. `go generate` compiles them to kernels.ptx, which the driver
// compiles for any GPU. Tests compile them as C, with one thread in a block.

#ifdef __CUDA__
#define DEVICE static __attribute__((device, always_inline))
#define KERNEL extern "C" __attribute__((global, launch_bounds(256, 4)))
#define GLOBAL __attribute__((address_space(1)))
#define thread __nvvm_read_ptx_sreg_tid_x()
#define threads __nvvm_read_ptx_sreg_ntid_x()
#define block __nvvm_read_ptx_sreg_ctaid_x()
#define blocks __nvvm_read_ptx_sreg_nctaid_x()
#define ADD(total, n) __nvvm_atom_add_gen_ll((long long *)(total), n)
DEVICE float widen(unsigned short h) { float v; asm("cvt.f32.f16 %0, %1;" : "=f"(v) : "h"(h)); return v; }
#else
#define DEVICE static
#define KERNEL
#define GLOBAL
#define ADD(total, n) (*(total) += (n))
enum { thread = 0, threads = 1 };
__thread int block, blocks;
DEVICE float widen(unsigned short h) { return (union { unsigned short raw; _Float16 value; }){h}.value; }
#endif

typedef unsigned long long word;
typedef word pair __attribute__((vector_size(16)));

// kernels.go describes these.
enum operation { SCATTER, GATHER, ERASE, COMPARE };
struct tally { word bytes, far, poisoned, checksum; };
struct job {
    word memory, values, tallies, length;
    word count[4], step[4], value_step[4];
    word batch_axis, batch, tile, tile_step, period, element_size, digits, parts, poison;
    double scale;
};

// AHEAD is the number of loads that a thread has under way, which hides their latency.
enum { AHEAD = 4 };

DEVICE pair load(word at, int size) {
    if (size == 16) return *(GLOBAL pair *)at;
    pair element = {size == 8 ? *(GLOBAL word *)at : size == 4 ? *(GLOBAL unsigned *)at : *(GLOBAL unsigned short *)at, 0};
    return element;
}

DEVICE void store(word at, pair element, int size) {
    if (size == 16) *(GLOBAL pair *)at = element;
    else if (size == 8) *(GLOBAL word *)at = element[0];
    else if (size == 4) *(GLOBAL unsigned *)at = element[0];
    else *(GLOBAL unsigned short *)at = element[0];
}

DEVICE int differ(pair a, pair b) { return a[0] != b[0] || a[1] != b[1]; }

DEVICE int nonzero_bytes(word x) {
    const word low = 0x7f7f7f7f7f7f7f7f;
    return __builtin_popcountll((((x & low) + low) | x) & ~low);
}

// number decodes the low bits of raw, in the format whose significand has so many digits.
DEVICE double number(word raw, int digits) {
    union { word raw; double value; } wide = {raw};
    union { unsigned raw; float value; } narrow = {(unsigned)(digits == 8 ? raw << 16 : raw)};
    return digits == 53 ? wide.value : digits == 11 ? widen(raw) : narrow.value;
}

// mix lets each bit of x change all bits of the result, so that changes do not cancel in a sum.
DEVICE word mix(word x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

// note adds to a tally an element that differs from its value.
DEVICE void note(const struct job *j, struct tally *t, word at, pair got, pair want, pair poison, int size) {
    double re = (number(got[0], j->digits) - number(want[0], j->digits)) * j->scale, im = 0;
    if (j->parts == 2) {
        int shift = size == 16 ? 0 : 4 * size;
        im = (number(got[size == 16] >> shift, j->digits) - number(want[size == 16] >> shift, j->digits)) * j->scale;
    }
    int far = !(re * re + im * im <= 1), poisoned = far && !differ(got, poison);
    word place = mix(at - j->memory + 1);
    t->checksum += poisoned ? place : mix(mix(place + got[0]) + got[1]);
    if (!far) return;
    t->far++, t->poisoned += poisoned;
    t->bytes += nonzero_bytes(got[0] ^ want[0]) + nonzero_bytes(got[1] ^ want[1]);
}

// walk does an operation on each element of a layout. The threads share out a tile, which is the first members of
// the batch, in the order of memory. Each then follows its element through the later tiles, where it has the same value.
DEVICE void walk(const struct job *j, enum operation operation, struct tally *t, int size) {
    word mask = size >= 8 ? ~0ull : (1ull << 8 * size) - 1, filled = j->poison * 0x0101010101010101 & mask;
    pair poison = {filled, size == 16 ? filled : 0};
    word tile = j->tile, tile_step = j->tile_step * size;
    for (word i = (word)block * threads + thread; i < j->length; i += (word)blocks * threads) {
        word rest = i, at = j->memory, value = j->values, member = 0;
#pragma unroll
        for (int axis = 0; axis < 4; axis++) {
            word index = rest;
            if (rest < j->count[axis]) rest = 0;
            else rest /= j->count[axis], index -= rest * j->count[axis];
            at += index * j->step[axis] * size;
            if (axis == j->batch_axis) member = index, index %= j->period;
            value += index * j->value_step[axis] * size;
        }
        if (operation == GATHER) {
            store(value, load(at, size), size);
            continue;
        }
        pair want = operation == ERASE ? poison : load(value, size);
        if (operation != COMPARE) {
            for (; member < j->batch; member += tile, at += tile_step) store(at, want, size);
            continue;
        }
        for (; member < j->batch; member += AHEAD * tile, at += AHEAD * tile_step) {
            pair got[AHEAD];
#pragma unroll
            for (int k = 0; k < AHEAD; k++) got[k] = member + k * tile < j->batch ? load(at + k * tile_step, size) : want;
#pragma unroll
            for (int k = 0; k < AHEAD; k++)
                if (differ(got[k], want)) note(j, t, at + k * tile_step, got[k], want, poison, size);
        }
    }
}

DEVICE void report(const struct job *j, const struct tally *t) {
    struct tally *total = (struct tally *)j->tallies + block;
    if (t->bytes) ADD(&total->bytes, t->bytes);
    if (t->far) ADD(&total->far, t->far);
    if (t->poisoned) ADD(&total->poisoned, t->poisoned);
    if (t->checksum) ADD(&total->checksum, t->checksum);
}

KERNEL void scatter(struct job j) { walk(&j, SCATTER, 0, j.element_size); }
KERNEL void gather(struct job j) { walk(&j, GATHER, 0, j.element_size); }
KERNEL void erase(struct job j) { walk(&j, ERASE, 0, j.element_size); }

// With a constant for the size of an element, no load waits for the one before.
KERNEL void compare(struct job j) {
    struct tally t = {0, 0, 0, 0};
    if (j.element_size == 2) walk(&j, COMPARE, &t, 2);
    else if (j.element_size == 4) walk(&j, COMPARE, &t, 4);
    else if (j.element_size == 8) walk(&j, COMPARE, &t, 8);
    else walk(&j, COMPARE, &t, 16);
    report(&j, &t);
}

KERNEL void count(struct job j) {
    struct tally t = {0, 0, 0, 0};
    word filled = j.poison * 0x0101010101010101, me = (word)block * threads + thread, all = (word)blocks * threads;
    word end = j.memory + j.length, first = (j.memory + 15) / 16 * 16, last = end / 16 * 16;
    if (first > last) first = last = end;
    for (word at = j.memory + me; at < first; at += all) t.bytes += *(GLOBAL unsigned char *)at != j.poison;
    for (word at = last + me; at < end; at += all) t.bytes += *(GLOBAL unsigned char *)at != j.poison;
    for (word at = first + 16 * me; at < last; at += 16 * all) {
        pair got = load(at, 16);
        if (got[0] != filled || got[1] != filled) t.bytes += nonzero_bytes(got[0] ^ filled) + nonzero_bytes(got[1] ^ filled);
    }
    report(&j, &t);
}
