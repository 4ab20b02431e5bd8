/* neighbours wits|nanoflann uniform|clustered: times one index of 100,000 points, and prints JSON.
 *
 * Both sides get the same floats, in random order, and the same jobs:
 *   rebuild   index all the points again
 *   nearest   each point's nearest other point, at any distance
 *   within    all the other points within 5 m of a point, nearest first
 * Each job also gives a sum over its results, as proof of equal work. For `within` that is the
 * count and the last distance, which shows that the order was worked out. */
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <nanoflann.hpp>
#include <random>
#include <string>
#include <vector>

extern "C" {
#include "core/space/space.h"
}

namespace {

constexpr uint32_t POINTS = 100000, CLUSTERS = 20;
constexpr float POINTS_PER_SQUARE_METRE = 0.25F, CLUSTER_DEVIATION = 10, RANGE = 5;

using points = std::vector<wits_vector>;

points scatter(bool clustered) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> anywhere(0, std::sqrt(POINTS / POINTS_PER_SQUARE_METRE));
    std::normal_distribution<float> offset(0, CLUSTER_DEVIATION);
    points all(POINTS);
    for (wits_vector &point : all) point = {anywhere(random), anywhere(random)};
    for (uint32_t i = CLUSTERS; clustered && i < POINTS; i++)
        all[i] = wits_add(all[i % CLUSTERS], {offset(random), offset(random)});
    return all;
}

struct wits_side {
    const points &all;
    wits_allocator allocator = wits_system_allocator();
    wits_space space{};
    std::vector<wits_neighbour> found{POINTS};

    explicit wits_side(const points &all) : all(all) {
        wits_space_init(&space, &allocator);
        for (uint32_t i = 0; i < POINTS; i++) wits_space_add(&space, {i, i + 1}, all[i], 0.5F);
    }

    double rebuild() {
        wits_space_moved(&space);
        wits_space_prepare(&space, WITS_ANYONE);
        uint32_t count;
        wits_space_members(&space, WITS_ANYONE, &count);
        return count;
    }

    double nearest(uint32_t i) {
        wits_query query = {all[i], INFINITY, WITS_ANYONE, i};
        wits_space_nearest(&space, &query, found.data());
        return found[0].squared_distance;
    }

    double within(uint32_t i) {
        wits_query query = {all[i], RANGE, WITS_ANYONE, i};
        uint32_t count = wits_space_within(&space, &query, found.data(), POINTS);
        return count + (count ? found[count - 1].squared_distance : 0);
    }
};

struct cloud {
    const points &all;

    size_t kdtree_get_point_count() const {
        return all.size();
    }

    float kdtree_get_pt(size_t i, size_t axis) const {
        return axis ? all[i].y : all[i].x;
    }

    template <class box> bool kdtree_get_bbox(box &) const {
        return false;
    }
};

/* It has its default leaf size, and cannot leave the asker out, so that is its first result. */
struct nanoflann_side {
    cloud source;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, cloud>, cloud, 2> tree;
    std::vector<std::pair<uint32_t, float>> found;

    explicit nanoflann_side(const points &all) : source{all}, tree(2, source) {
    }

    double rebuild() {
        tree.buildIndex();
        return tree.size(tree);
    }

    double nearest(uint32_t i) {
        uint32_t indices[2];
        float squared_distances[2];
        tree.knnSearch(&source.all[i].x, 2, indices, squared_distances);
        return squared_distances[1];
    }

    double within(uint32_t i) {
        size_t count = tree.radiusSearch(&source.all[i].x, RANGE * RANGE, found, {}) - 1;
        return count + found[count].second;
    }
};

double thread_clock() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* Prints the best time for one of `share` parts of a batch, which is repeated for half a second. */
template <class job> void measure(const char *name, uint32_t calls, uint32_t share, job call) {
    double best = INFINITY, proof = 0;
    for (double end = thread_clock() + 0.5; thread_clock() < end;) {
        double start = thread_clock();
        proof = 0;
        for (uint32_t i = 0; i < calls; i++) proof += call(i);
        best = std::min(best, thread_clock() - start);
    }
    std::printf(R"("%s": {"seconds": %g, "proof": %.17g})", name, best / share, proof);
}

template <class side> void measure_all(const points &all, uint32_t askers) {
    side index(all);
    std::printf("{");
    measure("rebuild", 1, POINTS, [&](uint32_t) { return index.rebuild(); });
    std::printf(", ");
    measure("nearest", POINTS, POINTS, [&](uint32_t i) { return index.nearest(i); });
    std::printf(", ");
    measure("within", askers, askers, [&](uint32_t i) { return index.within(i); });
    std::printf("}\n");
}

} // namespace

int main(int count, char **words) {
    if (count != 3) {
        std::fputs("Usage: neighbours wits|nanoflann uniform|clustered\n", stderr);
        return 2;
    }
    bool clustered = std::string(words[2]) == "clustered";
    uint32_t askers = clustered ? POINTS / 25 : POINTS; /* a cluster gives 20 times the results */
    if (std::string(words[1]) == "wits") measure_all<wits_side>(scatter(clustered), askers);
    else measure_all<nanoflann_side>(scatter(clustered), askers);
}
