/* Forwards packets by the longest matching prefix of their address.
 *
 * Phases: filling a binary trie and a hash table of prefixes, lookups in the trie, and lookups in the table
 * from the longest length down. A few networks get most of the traffic, between scans of all the others.
 * Check: trie and table choose the same next hop for every packet.
 */
#include "support.h"

enum {
    ROUTES = SIZED(5000, 400),
    POPULAR_ROUTES = 48,
    PACKETS = SIZED(16000, 800),
    LONGEST = 24,
    SHORTEST = 12,
    LENGTH_STEP = 2,
    TABLE_BITS = SIZED(14, 11)
};

typedef struct Node {
    struct Node *child[2];
    int next_hop; /* 0 where no route ends */
} Node;

typedef struct {
    uint32_t key; /* 0 where empty */
    int next_hop;
} Slot;

static Node nodes[ROUTES * LONGEST + 1], *last_node = nodes;
static Slot table[1 << TABLE_BITS];
static uint32_t networks[ROUTES], destinations[PACKETS];
static int chosen[PACKETS];

static void insert_in_trie(uint32_t address, int length, int next_hop) {
    Node *node = nodes;
    for (; length > 0; length--, address <<= 1) {
        Node **child = &node->child[address >> 31];
        if (!*child)
            *child = ++last_node;
        node = *child;
    }
    node->next_hop = next_hop;
}

static int look_up_in_trie(uint32_t address) {
    int next_hop = 0;
    for (const Node *node = nodes; node; node = node->child[address >> 31], address <<= 1)
        if (node->next_hop)
            next_hop = node->next_hop;
    return next_hop;
}

/* The prefix behind a leading one, which tells the lengths apart. */
static uint32_t prefix_key(uint32_t address, int length) {
    return 1u << length | address >> (32 - length);
}

static Slot *find_slot(uint32_t key) {
    uint32_t at = key * 2654435761u >> (32 - TABLE_BITS);
    while (table[at].key && table[at].key != key)
        at = (at + 1) % COUNT(table);
    return &table[at];
}

static int look_up_in_table(uint32_t address) {
    for (int length = LONGEST; length >= SHORTEST; length -= LENGTH_STEP) {
        const Slot *slot = find_slot(prefix_key(address, length));
        if (slot->key)
            return slot->next_hop;
    }
    return 0;
}

int main(void) {
    for (int route = 0; route < ROUTES; route++) {
        int length =
            LONGEST - LENGTH_STEP * random_below(1 + random_below(1 + (LONGEST - SHORTEST) / LENGTH_STEP));
        uint32_t key = prefix_key(networks[route] = random_word(), length);
        insert_in_trie(networks[route], length, 1 + route);
        *find_slot(key) = (Slot){key, 1 + route};
    }
    for (int packet = 0; packet < PACKETS; packet++) {
        int route = random_below(packet % 256 < 160 ? POPULAR_ROUTES : ROUTES);
        destinations[packet] = networks[route] ^ random_below(1 << 10);
    }
    for (int packet = 0; packet < PACKETS; packet++)
        chosen[packet] = look_up_in_trie(destinations[packet]);
    for (int packet = 0; packet < PACKETS; packet++) {
        check(look_up_in_table(destinations[packet]) == chosen[packet]);
        add_to_checksum(chosen[packet]);
    }
    return finish();
}
