static const size_t guardBytes = 16384;
static size_t afterGuard(size_t end) { return (end + guardBytes + 511) / 512 * 512; }

// A plan that lives as long as this object.
struct Plan {
    std::vector<cufftHandle> handles;  // its own, and those of the plans that were made after it
    cufftHandle handle;
    size_t workSize[16] = {0};  // one for each GPU
    char* earlier = nullptr;    // the memory of its earlier use, which it must not touch again
    size_t earlierSize = 0;

    explicit Plan(const Transform& t) : handles(t.others + 1) {
        for (cufftHandle& each : handles) {
            CUFFT(cufftCreate(&each));
            t.makePlan(each, workSize);
        }
        for (int i = 0; i < t.others / 2; i++) CUFFT(cufftDestroy(handles[i]));
        handles.erase(handles.begin(), handles.begin() + t.others / 2);
        handle = handles[0];
        if (!t.useEarlier) return;
        earlierSize = t.earlierSize + workSize[0];
        CUDA(cudaMalloc((void**)&earlier, earlierSize));
        CUDA(cudaMemset(earlier, 0, earlierSize));
        CUDA(cudaDeviceSynchronize());
        executed = true;
        t.useEarlier(handle, earlier);
        CUDA(cudaMemset(earlier, 0xff, earlierSize));
    }
    ~Plan() {
        for (cufftHandle each : handles) CUFFT(cufftDestroy(each));
        if (earlier) CUDA(cudaFree(earlier));
    }
};

// The bytes that fill the work area, the input and the output, each with its gaps and guards. The first poison is NaN in
// every format. With the second, a write cannot hide by matching the first, nor by copying one buffer's guard to another's.
struct Poison { unsigned char work, in, out; };
static const Poison poisons[2] = {Poison{0xff, 0xff, 0xff}, Poison{0x58, 0x59, 0x5a}};

// The one allocation that a transform runs in: the work area, the input and the output, each between two guards of its own.
// Room for the kernels follows it.
struct Memory {
    const Transform& t;
    size_t inSpan, outSize, outSpan, work, workEnd, in, out, total;
    size_t inZone, outZone;  // where the input's poison starts, and the output's
    char* device;

    size_t spanOf(const Side& s) const { return (place(placesOf(s), t.batch * product(s.shape) - 1) + 1) * elementSize(s); }
    size_t valueBytes(const Side& s) const { return t.distinct * product(s.shape) * elementSize(s); }

    Memory(const Transform& transform, const Plan& plan) : t(transform) {
        inSpan = spanOf(t.in), outSize = elementSize(t.out), outSpan = spanOf(t.out);
        work = t.ownWorkArea ? afterGuard(0) : 0, workEnd = t.ownWorkArea ? work + plan.workSize[0] : 0;
        inZone = t.ownWorkArea ? workEnd + guardBytes : 0, in = afterGuard(inZone) + t.in.offset * elementSize(t.in);
        outZone = t.inPlace ? inZone : in + inSpan + guardBytes, out = t.inPlace ? in : afterGuard(outZone) + t.out.offset * outSize;
        total = afterGuard(std::max(in + inSpan, out + outSpan));
        size_t all = total + sizeof(Tally) + std::max(valueBytes(t.in), valueBytes(t.out));
        if (t.managed) CUDA(cudaMallocManaged((void**)&device, all));
        else CUDA(cudaMalloc((void**)&device, all));
    }
    ~Memory() { CUDA(cudaFree(device)); }

    Tally* tally() const { return (Tally*)(device + total); }
    unsigned char* values() const { return (unsigned char*)(tally() + 1); }

    // Does an operation on the elements of a side that starts at a byte.
    Tally visit(Operation operation, const Side& s, size_t at, unsigned char poison = 0, double limit = 0) const {
        size_t member = product(s.shape), count = member * (operation == GATHER ? t.distinct : t.batch);
        return launch(visitElements, {operation, placesOf(s), (unsigned char*)device + at, values(), count, t.distinct * member, elementSize(s), poison, limit, tally()});
    }

    // Finds the bytes of a range that have lost their poison.
    Tally unpoisoned(char* from, size_t bytes, unsigned char poison) const {
        return launch(findUnpoisoned, {COMPARE, {}, (unsigned char*)from, nullptr, bytes, 0, 1, poison, 0, tally()});
    }

    void send(const Bytes& data) const { CUDA(cudaMemcpy(values(), data.data(), data.size(), cudaMemcpyHostToDevice)); }

    // Fills the memory with a poison, and puts the input in its place.
    void load(const Bytes& input, Poison poison = poisons[0]) const {
        CUDA(cudaMemset(device, poison.work, inZone));
        CUDA(cudaMemset(device + inZone, poison.in, outZone - inZone));
        CUDA(cudaMemset(device + outZone, poison.out, total - outZone));
        send(input);
        visit(SCATTER, t.in, in);
        CUDA(cudaDeviceSynchronize());
    }

    void execute(const Plan& plan) const {
        if (t.ownWorkArea) CUFFT(cufftSetWorkArea(plan.handle, device + work));
        t.execute(plan.handle, device + in, device + out);
    }

    // Executes while the input is still on its way along the stream. Work on any other stream reads NaN.
    void executeLate(const Plan& plan) const {
        void* aside;
        CUDA(cudaMalloc(&aside, inSpan));
        CUDA(cudaMemcpy(aside, device + in, inSpan, cudaMemcpyDeviceToDevice));
        CUDA(cudaMemset(device + in, 0xff, inSpan));
        CUDA(cudaDeviceSynchronize());
        CUDA(cudaLaunchHostFunc(stream, [](void*) { usleep(3000); }, nullptr));
        CUDA(cudaMemcpyAsync(device + in, aside, inSpan, cudaMemcpyDeviceToDevice, stream));
        execute(plan);
        CUDA(cudaDeviceSynchronize());
        CUDA(cudaFree(aside));
    }

    // Waits for the GPU, and returns the output of the distinct members.
    Bytes output() const {
        Bytes data(valueBytes(t.out));
        CUDA(cudaDeviceSynchronize());
        visit(GATHER, t.out, out);
        CUDA(cudaMemcpy(data.data(), values(), data.size(), cudaMemcpyDeviceToHost));
        return data;
    }

    // Finds the outputs that are further from those of the distinct members than rounding explains at the peak's scale.
    // One that is too far off only for its own member's scale leaves a doubt.
    Tally strayRepeats(const Bytes& distinct) const {
        size_t size = product(t.out.shape);
        std::vector<long double> means(t.distinct);
        long double peak = 0, u = std::ldexp(1.0, -digits);
        for (size_t i = 0; i < t.distinct * size; i++) {
            long double square = std::norm(element(t.out, distinct, i));
            if (std::isfinite(square)) means[i / size] += square / size, peak = std::max(peak, std::sqrt(square));
        }
        std::sort(means.begin(), means.end());
        long double quietest = std::sqrt(means[0]), scale = t.in.parts == t.out.parts ? quietest : std::sqrt(means.back());
        send(distinct);
        Tally far = visit(COMPARE, t.out, out, 0, std::max<double>(2 * t.repeatLimit * u * peak, minNormal));
        if (far.checksum && visit(COMPARE, t.out, out, 0, std::min({t.repeatLimit * u * scale, quietest / 2, 32 * u * peak})).count)
            doubt = "members with the same input differ, perhaps by more than rounding";
        return far;
    }

    // Returns the output of the distinct members, and a sum that stands for the bits of the others.
    std::pair<Bytes, unsigned long long> result() const {
        Bytes distinct = output();
        Tally repeats = t.distinct < t.batch ? strayRepeats(distinct) : Tally{};
        return {distinct, repeats.checksum + repeats.count};
    }
};
