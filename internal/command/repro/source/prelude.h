#include <cuda_runtime.h>
#include <cufftXt.h>
#include <dlfcn.h>
#include <glob.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <complex>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#ifndef PATIENCE
#define PATIENCE 600  // Seconds until a call counts as hung. A first plan may compile for minutes.
#endif

enum Status { DEFECT = 1, CANNOT_RUN = 2, REFUSED = 3 };
typedef std::vector<unsigned char> Bytes;

// One side of a transform, in its own elements. Callbacks multiply the element at offset i
// by weights[i % weights.size()].
struct Side {
    int parts;
    std::vector<size_t> shape, embed;
    size_t stride, dist, offset;
    std::vector<double> weights;
};

struct Transform {
    std::vector<size_t> n;
    size_t batch, distinct;  // The members after the distinct ones repeat them.
    int others;              // equal plans that are made around the one under test
    int sign;
    bool inPlace, ownWorkArea, managed, lateInput, inputsOverlap;
    Side in, out;
    double l2Limit, peakLimit;  // In units of the roundoff u = 2^-digits. Zero judges no values.
    double repeatLimit;         // The same, for the distance of an output from the one that it repeats.
    uint64_t inputHash;
    void (*makePlan)(cufftHandle, size_t* workSize);
    void (*execute)(cufftHandle, void* in, void* out);
    void (*useEarlier)(cufftHandle, char* memory);
    size_t earlierSize;  // of that memory, without the work area
};

static cudaStream_t stream;             // of the plans, if they have one
static std::atomic<const char*> doubt;  // why a check could not be made

#define CUFFT(call) (enter(#call), leaveCufft(call))
#define CUDA(call) (enter(#call), leaveCuda(call))
static void enter(const char* call);
static void leaveCufft(int status);
static void leaveCuda(cudaError_t status);
static void begin();
[[noreturn]] static void stop(Status status, const char* format, ...);
Bytes noise(const Transform& t, uint64_t seed);
Bytes readInput(const Transform& t, FILE* file);
static int check(const Transform& t, const Bytes& input);
