// The most stray bytes of one kind that an execution wrote, and the first of them.
struct Strays {
    const char* where;
    size_t count, first;
};

// Counts the bytes outside the elements that have lost their poison. It spoils the memory.
static void findStrays(const Memory& m, Poison poison, Strays& guards, Strays& gaps) {
    auto poisonAt = [&](size_t at) { return at >= m.outZone ? poison.out : at >= m.inZone ? poison.in : poison.work; };
    m.visit(ERASE, m.t.in, m.in, poisonAt(m.in));
    m.visit(ERASE, m.t.out, m.out, poison.out);
    size_t inEnd = m.in + m.inSpan, outGuard = m.outZone, outEnd = m.out + m.outSpan;
    if (m.t.inPlace) inEnd = outGuard = m.in, outEnd = m.in + std::max(m.inSpan, m.outSpan);
    Strays inGuards = {guards.where, 0, 0}, inGaps = {gaps.where, 0, 0};
    const struct { size_t from, to; Strays& strays; } ranges[] = {
        {0, m.work, inGuards}, {m.workEnd, m.inZone, inGuards}, {m.inZone, m.in, inGuards}, {m.in, inEnd, inGaps},
        {inEnd, outGuard, inGuards}, {outGuard, m.out, inGuards}, {m.out, outEnd, inGaps}, {outEnd, m.total, inGuards}};
    for (const auto& range : ranges) {
        Tally found = m.unpoisoned(m.device + range.from, range.to - range.from, poisonAt(range.from));
        if (!range.strays.count) range.strays.first = range.from + found.first;
        range.strays.count += found.count;
    }
    if (inGuards.count > guards.count) guards = inGuards;
    if (inGaps.count > gaps.count) gaps = inGaps;
}

// Reports whether an execution wrote outside the elements. It spoils the memory.
inline bool wroteStrays(const Memory& m, Poison poison) {
    Strays any = {"", 0, 0};
    findStrays(m, poison, any, any);
    return any.count > 0;
}

static int check(const Transform& t, const Bytes& input) {
    uint64_t hash = 0xcbf29ce484222325ull;  // FNV-1a
    for (unsigned char byte : input) hash = (hash ^ byte) * 0x100000001b3ull;
    if (hash != t.inputHash) stop(CANNOT_RUN, "the input is not the one that this program was written for");
    Plan plan(t);
    Memory m(t, plan);

    bool keepsInput = !t.inPlace && t.out.parts == 2;  // C2R may overwrite its input.
    Bytes outputs[2];
    Tally repeats[2] = {}, inputs[2] = {};
    Strays guards = {"outside its buffers", 0, 0}, gaps = {"between the elements", 0, 0};
    for (int pass = 0; pass < 2; pass++) {
        m.load(input, poisons[pass]);
        executed = true;
        if (t.lateInput) m.executeLate(plan);
        else m.execute(plan);
        outputs[pass] = m.output();
        if (t.distinct < t.batch) repeats[pass] = m.strayRepeats(outputs[pass]);
        if (keepsInput) m.send(input), inputs[pass] = m.visit(COMPARE, t.in, m.in);
        findStrays(m, poisons[pass], guards, gaps);
    }

    int defects = t.l2Limit > 0 ? judgeValues(t, input, outputs[0]) : 0;
    for (const Strays& strays : {guards, gaps}) {
        if (!strays.count) continue;
        bool nearOut = strays.first >= m.outZone, nearIn = strays.first >= m.inZone;
        printf("FAIL: cuFFT wrote %zu bytes %s, first at byte %lld from the %s pointer\n", strays.count, strays.where,
               (long long)(strays.first - (nearOut ? m.out : nearIn ? m.in : m.work)), nearOut ? "output" : nearIn ? "input" : "work area");
        defects++;
    }
    const Tally &changed = inputs[inputs[1].count > inputs[0].count], &far = repeats[repeats[1].count > repeats[0].count];
    size_t stale = plan.earlier ? m.unpoisoned(plan.earlier, plan.earlierSize, 0xff).count : 0, member = product(t.out.shape);
    if (changed.count) printf("FAIL: cuFFT changed %llu elements of an input that it must keep, first element %llu\n", changed.count, changed.first);
    if (stale) printf("FAIL: cuFFT wrote %zu bytes to the memory of the plan's earlier use\n", stale);
    if (far.count)
        printf("FAIL: %llu outputs are far from those of an earlier member with the same input, first element %llu of member %llu\n",
               far.count, far.first % member, far.first / member);
    bool repeatsMoved = !far.count && repeats[0].checksum != repeats[1].checksum;
    if (repeatsMoved) puts("FAIL: two executions differ in the members that repeat others");

    size_t unwritten = 0, unstable = 0, size = m.outSize, count = outputs[0].size() / size;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *first = &outputs[0][i * size], *second = &outputs[1][i * size];
        if (!memcmp(first, second, size)) continue;
        size_t poisoned = std::count(first, first + size, poisons[0].out) + std::count(second, second + size, poisons[1].out);
        (poisoned == 2 * size ? unwritten : unstable)++;
    }
    if (unwritten) printf("FAIL: cuFFT left %zu of %zu outputs unwritten\n", unwritten, count);
    if (unstable) printf("FAIL: two executions differ in %zu of %zu outputs\n", unstable, count);
    return defects + (changed.count || stale || far.count || repeatsMoved || unwritten || unstable);
}
