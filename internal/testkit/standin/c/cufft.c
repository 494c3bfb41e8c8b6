// A stand-in for libcufft that computes on the CPU, and misbehaves as it is told to by
// standin.conf beside it: a line with its version, then a line "FAULT POINTS" for each fault.
// standin.go lists the faults.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dft.h"

typedef long long ll;
enum { F32, F64, F16, BF16 };
static const int scalar_size[] = {4, 8, 2, 2}, digits[] = {24, 53, 11, 8};

typedef struct { ll shape[3], embed[3], stride, dist; int is_complex, period; double weights[8]; } side;
typedef struct { ll n[3], points, batch; side in, out; int precision, runs, replays, own_work, gpus, patient, minimal, direction; char *work; void *stream, *first_out; size_t *size; } plan;

static plan plans[1024];
static int used[1024]; // It is apart from the plans, so that clearing a plan cannot free its place.
static int version[3], fault_count, first_thread;
static struct { char name[32]; ll points; } faults[64];

__attribute__((constructor)) static void configure(void) {
    first_thread = gettid();
    Dl_info self;
    char path[4200];
    if (!dladdr(plans, &self) || !realpath(self.dli_fname, path)) return;
    strcpy(strrchr(path, '/'), "/standin.conf");
    FILE *file = fopen(path, "r");
    if (!file || fscanf(file, "%d.%d.%d", version, version + 1, version + 2) != 3) return;
    while (fault_count < 64 && fscanf(file, "%31s %lld", faults[fault_count].name, &faults[fault_count].points) == 2) fault_count++;
    fclose(file);
}

static int fault(const char *name, const plan *p) {
    for (int i = 0; i < fault_count; i++)
        if (!strcmp(faults[i].name, name) && (!faults[i].points || (p && faults[i].points == p->points))) return 1;
    return 0;
}

static void *driver(const char *name) { return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name); }

int cufftGetProperty(int which, int *value) { *value = version[which]; return fault("stub", 0) ? 50 : 0; }
int cufftGetVersion(int *value) { *value = version[0] * 1000 + version[1] * 100 + version[2]; return fault("stub", 0) ? 50 : 0; }

int cufftCreate(int *handle) {
    for (*handle = 1; *handle < 1024; ++*handle)
        if (!__sync_lock_test_and_set(&used[*handle], 1)) {
            plans[*handle] = (plan){0};
            return 0;
        }
    return 2;
}

int cufftDestroy(int h) {
    static void *volatile lost;
    static int cached;
    if (fault("gpu-leak", plans + h)) *(size_t *)driver("standin_leaked") += 100000;
    if (fault("host-leak", plans + h) || (fault("cache", plans + h) && cached++ < 100)) lost = malloc(2000);
    __sync_lock_release(&used[h]);
    return 0;
}

int cufftSetPlanPropertyInt64(int h, int property, ll value) { plans[h].patient |= property == 1 && value; return fault("impatient", 0) ? 16 : 0; }
int cufftSetAutoAllocation(int h, int automatic) { plans[h].own_work = !automatic; return 0; }
int cufftSetWorkArea(int h, void *work) { if (!plans[h].runs || !fault("stale-work", plans + h)) plans[h].work = work; return 0; }
int cufftXtSetWorkAreaPolicy(int h, int policy, size_t *size) { plans[h].minimal = !policy; return plans[h].points > 4096 ? 8 : 0; }

int cufftSetStream(int h, void *stream) {
    if (!plans[h].runs || !fault("stale-stream", plans + h)) plans[h].stream = stream;
    return stream && fault("stream", plans + h) ? 5 : 0;
}

int __cufftXtSetJITCallback_12_7(int h, const char *symbol, char *code, size_t size, int kind, void *info) {
    side *s = kind < 4 ? &plans[h].in : &plans[h].out;
    char *at = strstr(code, "[] = {") + 5;
    while (*at != '}') s->weights[s->period++] = strtod(at + 1, &at);
    return 0;
}

// Ranks below 3 are padded with leading sides of 1. A null embed leaves stride and dist unused.
static void place(side *s, const plan *p, int rank, int halved, const ll *embed, ll stride, ll dist) {
    for (int i = 0; i < 3; i++) s->embed[i] = s->shape[i] = i == 2 && halved ? p->n[i] / 2 + 1 : p->n[i];
    s->stride = embed ? stride : 1, s->dist = embed ? dist : -1;
    for (int i = 0; embed && i < rank; i++) s->embed[3 - rank + i] = embed[i];
}

static int make(int h, int rank, const ll *n, const ll *ie, ll is, ll id, const ll *oe, ll os, ll od,
                int precision, int in_complex, int out_complex, ll batch, size_t *work) {
    plan *p = plans + h;
    p->points = 1, p->batch = batch, p->precision = precision;
    p->in.is_complex = in_complex, p->out.is_complex = out_complex;
    for (int i = 0; i < 3; i++) p->points *= p->n[i] = i < 3 - rank ? 1 : n[i - 3 + rank];
    place(&p->in, p, rank, !out_complex, ie, is, id);
    place(&p->out, p, rank, !in_complex, oe, os, od);
    for (int i = 0; work && i < (p->gpus ?: 1); i++) work[i] = 8 * p->points * (version[0] - 9);
    if (fault("keeps-size", p)) p->size = work;
    if (fault("print", p)) { printf("a library's unfinished line"); fflush(stdout); }
    if (fault("plan-hang", p)) for (;;) pause();
    if (fault("plan-slow", p)) usleep(50000);
    if (fault("statuses", p)) {
        const char *digit = getenv("STANDIN_STATUSES");
        char mark[4200];
        while (digit[1] && snprintf(mark, sizeof mark, "%s/%s", getenv("STANDIN_MARK"), digit) && mkdir(mark, 0700)) digit++;
        if (*digit != '0') return *digit - '0';
    }
    if (fault("allocating", p) && !p->own_work) return 5;
    if (fault("setup", p)) return 7;
    static int failed;
    if (p->points * batch > 1L << 38) return failed = 1, 2;
    if ((failed && fault("spoilt", p)) || (h > 100 && fault("crowded", p))) return 5;
    if (precision >= F16 && p->points & (p->points - 1)) return 16;
    return fault("refuse", p) ? 8 : fault("internal", p) ? 5 : fault("no-memory", p) ? 2 : 0;
}

int cufftXtMakePlanMany(int h, int rank, ll *n, ll *ie, ll is, ll id, int in_type, ll *oe, ll os, ll od, int out_type,
                        ll batch, size_t *work, int type) {
    int precision = type == 4 ? F32 : type == 5 ? F64 : type == 6 ? F16 : BF16;
    return make(h, rank, n, ie, is, id, oe, os, od, precision, in_type == type, out_type == type, batch, work);
}

static int classic64(int h, int rank, ll *n, ll *ie, ll is, ll id, ll *oe, ll os, ll od, int type, ll batch, size_t *work) {
    return make(h, rank, n, ie, is, id, oe, os, od, type & 0x40 ? F64 : F32, (type & 15) != 10, (type & 15) != 12, batch, work);
}

static int classic(int h, int rank, int *n, int *ie, int is, int id, int *oe, int os, int od, int type, int batch, size_t *work) {
    ll wn[3], wi[3], wo[3];
    for (int i = 0; i < rank; i++) wn[i] = n[i], wi[i] = ie ? ie[i] : 0, wo[i] = oe ? oe[i] : 0;
    return classic64(h, rank, wn, ie ? wi : 0, is, id, oe ? wo : 0, os, od, type, batch, work);
}

extern __typeof(classic64) cufftMakePlanMany64 __attribute__((alias("classic64")));
extern __typeof(classic) cufftMakePlanMany __attribute__((alias("classic")));
int cufftMakePlan1d(int h, int x, int type, int batch, size_t *work) { return classic(h, 1, &x, 0, 0, 0, 0, 0, 0, type, batch, work); }
int cufftMakePlan2d(int h, int x, int y, int type, size_t *work) { return classic(h, 2, (int[]){x, y}, 0, 0, 0, 0, 0, 0, type, 1, work); }
int cufftMakePlan3d(int h, int x, int y, int z, int type, size_t *work) { return classic(h, 3, (int[]){x, y, z}, 0, 0, 0, 0, 0, 0, type, 1, work); }
int cufftPlan1d(int *h, int x, int type, int batch) { return cufftCreate(h) ?: cufftMakePlan1d(*h, x, type, batch, 0); }
int cufftPlan2d(int *h, int x, int y, int type) { return cufftCreate(h) ?: cufftMakePlan2d(*h, x, y, type, 0); }
int cufftPlan3d(int *h, int x, int y, int z, int type) { return cufftCreate(h) ?: cufftMakePlan3d(*h, x, y, z, type, 0); }

int cufftPlanMany(int *h, int rank, int *n, int *ie, int is, int id, int *oe, int os, int od, int type, int batch) {
    return cufftCreate(h) ?: classic(*h, rank, n, ie, is, id, oe, os, od, type, batch, 0);
}

static long double get(const void *data, int precision, ll i) {
    if (precision == BF16) return ((union { uint32_t bits; float value; }){((uint32_t)((uint16_t *)data)[i]) << 16}).value;
    return precision == F32 ? ((float *)data)[i] : precision == F64 ? ((double *)data)[i] : (float)((_Float16 *)data)[i];
}

static void put(void *data, int precision, ll i, long double v) {
    if (precision == BF16) ((uint16_t *)data)[i] = (((union { float value; uint32_t bits; }){v}).bits + 0x8000) >> 16;
    else if (precision == F16) ((_Float16 *)data)[i] = (float)v;
    else if (precision == F32) ((float *)data)[i] = v;
    else ((double *)data)[i] = v;
}

static ll offset(side s, int in_place, ll member, ll i, ll j, ll k) {
    if (s.dist < 0 && in_place && !s.is_complex) s.embed[2] = 2 * (s.shape[2] / 2 + 1);
    return member * (s.dist >= 0 ? s.dist : s.embed[0] * s.embed[1] * s.embed[2]) + ((i * s.embed[1] + j) * s.embed[2] + k) * s.stride;
}

static double weight(const side *s, ll at) { return s->period ? s->weights[at % s->period] : 1; }

// jitter is uniform with variance 1, and differs from version to version as real rounding does.
static double jitter(uint64_t i) {
    i = (i + 1) * 0x9e3779b97f4a7c15 + version[0] * 10000 + version[1] * 100 + version[2];
    for (int round = 0; round < 2; round++) i = (i ^ i >> 31) * 0xbf58476d1ce4e5b9;
    return (int64_t)i / 0x1p63 * sqrt(3);
}

#define EACH(s) for (ll i = 0; i < (s).shape[0]; i++) for (ll j = 0; j < (s).shape[1]; j++) for (ll k = 0; k < (s).shape[2]; k++)

static void transform(plan *p, char *in, char *out, int sign, ll member, wide *x) {
    ll *n = p->n;
    int in_place = in == out, format = p->precision;
    EACH(p->in) {
        ll at = offset(p->in, in_place, member, i, j, k);
        wide v = p->in.is_complex ? CMPLXL(get(in, format, 2 * at), get(in, format, 2 * at + 1)) : get(in, format, at);
        v *= weight(&p->in, at);
        if (!p->out.is_complex && k && 2 * k != n[2]) x[((n[0] - i) % n[0] * n[1] + (n[1] - j) % n[1]) * n[2] + n[2] - k] = conjl(v);
        x[(i * n[1] + j) * n[2] + k] = v;
    }
    for (ll axis = 2, step = 1; axis >= 0; step *= n[axis--]) if (n[axis] > 1) dft_axis(x, p->points, n[axis], step, sign);
    long double power = 0;
    for (ll i = 0; i < p->points; i++) power += creall(x[i] * conjl(x[i])) / p->points;
    int odd = fault("odd-gpu", p) && *(int *)driver("standin_device") == 1;
    long double noise = ldexpl(sqrtl(power), -digits[format]) * (fault("noisy", p) ? 1.1 : 0.3) * sqrt(log2(p->points));
    int special = (fault("patient", p) && p->patient) || (fault("gpus", p) && p->gpus) || (fault("race", p) && gettid() != first_thread);
    special |= (fault("first-replay", p) && p->replays == 1) || (fault("later-replay", p) && p->replays > 1);
    int last = member == p->batch - 1;
    special |= (fault("minimal", p) && p->minimal) || (fault("last-member", p) && last);
    if (last && fault("last-unwritten", p)) return;
    int elsewhere = fault("last-elsewhere", p) && (p->replays || gettid() != first_thread);
    if (last) x[0] += 4 * noise * (fault("last-rounding", p) + fault("last-unstable", p) * p->runs + elsewhere);
    long double gain = fault("scale", p) || odd || special || (fault("worn", p) && p->runs > 1) || (fault("first-member", p) && !member) ? 2 : 1;
    if (last && fault("last-gain", p)) gain = 1 + ldexpl(24, -digits[format]);
    if (last && fault("last-negated", p)) gain = -gain, noise = -noise;
    if (last && fault("last-zero", p)) gain = noise = 0;
    if (member == 9 && fault("tenth-member", p)) gain = 2;
    if (fault("bad-bin", p)) x[p->points > 1] += sqrtl(power) / 100;
    if (fault("unstable", p)) x[0] += 8 * noise * p->runs;
    int skip_first = fault("unwritten", p), nan_first = fault("nan", p);
    EACH(p->out) {
        ll at = offset(p->out, in_place, member, i, j, k), index = (i * n[1] + j) * n[2] + k;
        wide v = (x[index] * gain + noise * CMPLXL(jitter(2 * index), jitter(2 * index + 1))) * weight(&p->out, at);
        if (!index && skip_first) continue;
        if (!index && nan_first) v = NAN;
        put(out, format, p->out.is_complex ? 2 * at : at, creall(v));
        if (p->out.is_complex) put(out, format, 2 * at + 1, cimagl(v));
    }
}

// Reports whether this process is one of the first five to ask.
static int among_first(void) {
    static int place = -1;
    char path[4200];
    if (place < 0) do snprintf(path, sizeof path, "%s/%d", getenv("STANDIN_MARK"), ++place); while (place < 5 && mkdir(path, 0700));
    return place < 5;
}

static int execute(int h, void *in, void *out, int direction);
static int replay(int h, void *in, void *out, int direction) { return plans[h].replays++, execute(h, in, out, direction); }

static int execute(int h, void *in, void *out, int direction) {
    plan *p = plans + h;
    struct { int (*run)(int, void *, void *, int), handle, direction; void *in, *out; } **capture = driver("standin_capture");
    if (capture && *capture && p->stream && !fault("uncaptured", p)) return **capture = (__typeof(**capture)){replay, h, direction, in, out}, 0;
    if (capture && p->stream && !fault("other-stream", p)) ((void (*)(void))driver("standin_drain"))();
    if (capture) *(double *)driver("standin_clock") += fault("slower", p) || (fault("slower-first", p) && p->runs > 8 && among_first()) ? 60 : 50;
    if (p->runs > 1 && fault("worn-error", p)) return 6;
    if (p->runs > 8 && fault("worn-crash", p)) *(volatile int *)8 = 0;
    ll size = scalar_size[p->precision] * (p->out.is_complex ? 2 : 1);
    if (((uintptr_t)in | (uintptr_t)out) % (2 * scalar_size[p->precision])) return 4;
    if (p->own_work && !p->work) return 13;
    if (p->size) memset(p->size + 16, 0xff, 1024);
    if (fault("crash", p)) *(volatile int *)8 = 0;
    if (fault("thread-crash", p) && gettid() != first_thread) *(volatile int *)8 = 0;
    if (fault("thread-hang", p) && gettid() != first_thread) for (;;) pause();
    if (fault("exit", p)) _exit(3);
    if (fault("killed", p)) raise(SIGKILL);
    if (fault("hang", p)) for (;;) pause();
    // Only the first process to make the folder hangs.
    if (fault("crash-first", p) && !mkdir(getenv("STANDIN_MARK"), 0700)) *(volatile int *)8 = 0;
    if (fault("hang-first", p) && !mkdir(getenv("STANDIN_MARK"), 0700)) for (;;) pause();
    if (fault("error-first", p) && !mkdir(getenv("STANDIN_MARK"), 0700)) return 5;
    if (fault("slow", p)) usleep(50000);
    if (fault("illegal", p)) *(int *)driver("standin_sticky") = 700;
    if (fault("managed", p) && (size_t)((char *)in - *(char **)driver("standin_managed")) < *(size_t *)driver("standin_managed_bytes")) return 6;
    if (fault("idle", p) || (fault("once", p) && p->runs)) return 0;
    if (!p->runs) p->direction = direction, p->first_out = out;
    if (fault("stale-direction", p)) direction = p->direction;
    if (fault("stale-output", p)) out = p->first_out;
    wide *x = malloc(p->points * sizeof(wide));
    int sign = !p->in.is_complex ? -1 : !p->out.is_complex ? 1 : direction;
    for (ll member = 0; member < p->batch; member++) transform(p, in, out, sign, member, x);
    free(x);
    p->runs++;
    if (p->own_work) memset(p->work, 0, 8 * p->points * (version[0] - 9) + fault("work-overrun", p));
    if (fault("underrun", p)) memset((char *)out - 4, 0xff, 4);
    if (fault("copies-guard", p)) memcpy((char *)out - 4, (char *)in - 4, 4);
    if (fault("copies-far-guard", p)) memcpy((char *)out - 16384, (char *)in - 16384, 4);
    if (fault("underrun-elsewhere", p) && (p->replays || gettid() != first_thread)) memset((char *)out - 4, 0xff, 4);
    if (fault("underrun-first", p) && !mkdir(getenv("STANDIN_MARK"), 0700)) memset((char *)out - 4, 1, 4);
    if (fault("copies-work-guard", p)) memcpy((char *)p->work - 4, (char *)out - 4, 4);
    if (fault("copies-gap", p)) memcpy((char *)out + size, (char *)in + size, size);
    if (fault("gaps", p) && p->out.stride == 2) memset((char *)out + size, 0, size);
    if ((fault("clobber", p) || (fault("worn-clobber", p) && p->runs > 2)) && in != out) *(char *)in ^= 1;
    return 0;
}

#define EXECUTES(name) extern __typeof(execute) name __attribute__((alias("execute")));
EXECUTES(cufftXtExec) EXECUTES(cufftExecC2C) EXECUTES(cufftExecR2C) EXECUTES(cufftExecC2R)
EXECUTES(cufftExecZ2Z) EXECUTES(cufftExecD2Z) EXECUTES(cufftExecZ2D)

// A descriptor of a multi-GPU plan is one block, in natural order.
static size_t descriptor_bytes(int h) {
    const plan *p = plans + h;
    const ll *shape = p->in.is_complex ? p->in.shape : p->out.shape;
    return p->batch * shape[0] * shape[1] * shape[2] * 2 * scalar_size[p->precision];
}

int cufftXtSetGPUs(int h, int count, int *devices) {
    plans[h].gpus = count;
    return fault("distinct-only", 0) && devices[0] == devices[1] ? 11 : 0;
}

int cufftXtMalloc(int h, void **descriptor, int format) { *descriptor = malloc(descriptor_bytes(h)); return plans[h].gpus ? 0 : 1; }
int cufftXtFree(void *descriptor) { free(descriptor); return 0; }
int cufftXtMemcpy(int h, void *to, void *from, int way) {
    memcpy(to, from, descriptor_bytes(h));
    if (way == 1 && fault("host-overrun", &plans[h])) memset((char *)to + descriptor_bytes(h), 1, descriptor_bytes(h));
    return 0;
}
EXECUTES(cufftXtExecDescriptor) EXECUTES(cufftXtExecDescriptorC2C) EXECUTES(cufftXtExecDescriptorR2C) EXECUTES(cufftXtExecDescriptorC2R)
EXECUTES(cufftXtExecDescriptorZ2Z) EXECUTES(cufftXtExecDescriptorD2Z) EXECUTES(cufftXtExecDescriptorZ2D)
