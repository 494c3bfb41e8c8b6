#include <atomic>
#include <thread>

// Has some threads make, execute and destroy plans at once. A race may need several runs to show.
static int checkThreads(const Transform& t, const Bytes& input, int count) {
    const int plansPerThread = 20;
    std::atomic<int> waiting(count), differing(0), straying(0);
    auto runOnce = [&](Poison poison, std::atomic<int>* strays) {
        Plan plan(t);
        Memory m(t, plan);
        m.load(input, poison);
        m.execute(plan);
        auto result = m.result();
        if (strays) *strays += wroteStrays(m, poison);
        return result;
    };
    const std::pair<Bytes, unsigned long long> alone[2] = {runOnce(poisons[0], nullptr), runOnce(poisons[1], nullptr)};
    std::vector<std::thread> threads;
    enter("the threads' calls of cuFFT");
    for (int i = 0; i < count; i++)
        threads.emplace_back([&] {
            helperThread = true;
            CUDA(cudaFree(nullptr));  // This gives the thread its context.
            for (waiting--; waiting;) std::this_thread::yield();
            for (int n = 0; n < plansPerThread; n++) differing += runOnce(poisons[n % 2], &straying) != alone[n % 2];
        });
    for (std::thread& thread : threads) thread.join();
    leave();
    if (differing) printf("FAIL: %d of the threads' %d plans gave another result than a plan alone\n", differing.load(), count * plansPerThread);
    if (straying) printf("FAIL: %d of the threads' %d plans wrote outside the elements\n", straying.load(), count * plansPerThread);
    return differing || straying;
}
