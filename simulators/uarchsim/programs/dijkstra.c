/* Shortest routes through a network of 8,192 routers, by Dijkstra's algorithm with a binary heap.
 *
 * Phases, for each source: the search, the proof of its result, and the load on each router.
 * Check: no link offers a shorter way, and every router's distance is that of its predecessor plus a link.
 */
#include "support.h"

enum { ROUTERS = SIZED(8192, 640), LINKS = 5, SOURCES = SIZED(2, 1), UNREACHED = 1 << 30 };

typedef struct {
    int to, cost;
} Link;

typedef struct {
    int distance, router;
} Candidate;

static Link links[ROUTERS][LINKS];
static int distance[ROUTERS], predecessor[ROUTERS], load[ROUTERS];
static Candidate heap[ROUTERS * LINKS + 1];
static int heap_size;

/* A ring keeps the network connected; most other links are short, and one goes anywhere. */
static void build_network(void) {
    for (int router = 0; router < ROUTERS; router++)
        for (int link = 0; link < LINKS; link++) {
            int reach = link == 0 ? 1 : link == 1 ? ROUTERS - 1 : 64;
            links[router][link].to = (router + 1 + random_below(reach)) % ROUTERS;
            links[router][link].cost = 1 + random_below(link == 1 ? 1000 : 100);
        }
}

static void push(Candidate candidate) {
    int at = heap_size++;
    for (; at > 0 && heap[(at - 1) / 2].distance > candidate.distance; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = candidate;
}

static Candidate pop(void) {
    Candidate nearest = heap[0], last = heap[--heap_size];
    int at = 0;
    for (int child = 1; child < heap_size; at = child, child = 2 * at + 1) {
        if (child + 1 < heap_size && heap[child + 1].distance < heap[child].distance)
            child++;
        if (last.distance <= heap[child].distance)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

static void search(int source) {
    for (int router = 0; router < ROUTERS; router++)
        distance[router] = UNREACHED;
    distance[source] = 0;
    push((Candidate){0, source});
    while (heap_size > 0) {
        Candidate nearest = pop();
        if (nearest.distance > distance[nearest.router])
            continue;
        for (const Link *link = links[nearest.router]; link < links[nearest.router] + LINKS; link++)
            if (nearest.distance + link->cost < distance[link->to]) {
                distance[link->to] = nearest.distance + link->cost;
                predecessor[link->to] = nearest.router;
                push((Candidate){distance[link->to], link->to});
            }
    }
}

static void prove_shortest(int source) {
    for (int router = 0; router < ROUTERS; router++) {
        bool reached = router == source;
        for (int link = 0; link < LINKS; link++) {
            Link out = links[router][link], in = links[predecessor[router]][link];
            check(distance[out.to] <= distance[router] + out.cost);
            if (in.to == router && distance[predecessor[router]] + in.cost == distance[router])
                reached = true;
        }
        check(reached);
    }
}

static void add_load(int source) {
    for (int target = 0; target < ROUTERS; target += 2)
        for (int router = target; router != source; router = predecessor[router])
            load[router]++;
}

int main(void) {
    build_network();
    for (int round = 0; round < SOURCES; round++) {
        int source = random_below(ROUTERS);
        search(source);
        prove_shortest(source);
        add_load(source);
    }
    for (int router = 0; router < ROUTERS; router++)
        add_to_checksum(load[router]);
    return finish();
}
