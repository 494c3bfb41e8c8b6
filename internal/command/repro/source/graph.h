// Captures an execution while the input is zero, and replays it on the real input, on zeros, and on the real input again.
static int checkGraph(const Transform& t, const Bytes& input) {
    Plan plan(t);
    Memory m(t, plan);
    m.load(input);
    m.execute(plan);
    auto direct = m.result();

    cudaGraph_t graph;
    cudaGraphExec_t ready;
    m.load(Bytes(input.size()));
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    m.execute(plan);
    CUDA(cudaStreamEndCapture(stream, &graph));
    CUDA(cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
    size_t differing = 0, outCount = direct.first.size() / m.outSize;
    bool strays = false;
    for (bool real : {true, false, true}) {
        m.load(real ? input : Bytes(input.size()), poisons[!real]);
        CUDA(cudaGraphLaunch(ready, stream));
        auto replayed = m.result();
        size_t count = real && replayed.second != direct.second;
        for (size_t i = 0; real && i < outCount; i++) count += memcmp(&direct.first[i * m.outSize], &replayed.first[i * m.outSize], m.outSize) != 0;
        differing = std::max(differing, std::min(count, outCount));
        strays |= wroteStrays(m, poisons[!real]);
    }
    CUDA(cudaGraphExecDestroy(ready));
    CUDA(cudaGraphDestroy(graph));

    if (differing) printf("FAIL: a graph's replay differs from a direct call in %zu of %zu outputs\n", differing, outCount);
    if (strays) puts("FAIL: a graph's replay wrote outside the elements");
    return differing || strays;
}
