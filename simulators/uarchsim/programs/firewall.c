/* A packet filter whose 1,024 rules are compiled to straight code, in 16 chains: thousands of static
 * branches, and more hot code than a first-level instruction cache holds.
 *
 * Phases: bulk transfers, whose packets come in long flows; then mixed traffic; then an audit of the log.
 * Check: the audit interprets the same rules from a table, and must reach the same marks and verdicts.
 */
#include "support.h"

enum {
    CHAINS = SIZED(16, 4),
    RULES_PER_CHAIN = 64,
    RULES = CHAINS * RULES_PER_CHAIN,
    PACKETS = SIZED(12000, 600),
    AUDIT_INTERVAL = 7
};

typedef struct {
    uint32_t source, port, length;
    int chain;
    uint32_t verdict; /* the packet's mark, plus one if it is dropped */
} Packet;

typedef struct {
    uint32_t network, mask, first_port, ports, mark;
    bool drops;
} Rule;

/* The rule set, as constant expressions of a rule's number. */
#define SCRAMBLE(n, salt) ((uint32_t)(((n) + 1u) * ((n) + salt) * 2654435761u))
#define MASK(n) (1u << (12 + (n) % 19) | ((n) % 4 ? 0 : 1u << 31))
#define NETWORK(n) (SCRAMBLE(n, 11u) & MASK(n))
#define FIRST_PORT(n) (SCRAMBLE(n, 29u) >> 18)
#define PORTS(n) (30000 + (SCRAMBLE(n, 47u) >> 17))
#define MARK(n) (SCRAMBLE(n, 83u) & ~1u)
#define DROPS(n) ((n) % RULES_PER_CHAIN == 55)

#define TABLE_ROW(n) {NETWORK(n), MASK(n), FIRST_PORT(n), PORTS(n), MARK(n), DROPS(n)},
#define COMPILED_RULE(n) \
    if ((source & MASK(n)) == NETWORK(n) && port - FIRST_PORT(n) < PORTS(n)) { \
        bytes_matched[n] += length; \
        mark ^= MARK(n); \
        if (DROPS(n)) \
            return mark + 1; \
    }

#define EACH_CHAIN(F) \
    F(0) F(1) F(2) F(3) IF_FULL(F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15))
#define DEFINE_CHAIN(n) \
    static uint32_t chain_##n(uint32_t source, uint32_t port, uint32_t length) { \
        uint32_t mark = 0; \
        REPEAT_64(COMPILED_RULE, n) \
        return mark; \
    }
#define CHAIN_ADDRESS(n) chain_##n,
#define CHAIN_ROWS(n) REPEAT_64(TABLE_ROW, n)

static uint32_t bytes_matched[RULES];
static Packet packets[PACKETS];

EACH_CHAIN(DEFINE_CHAIN)

static uint32_t (*const chains[CHAINS])(uint32_t, uint32_t, uint32_t) = {EACH_CHAIN(CHAIN_ADDRESS)};
static const Rule rules[RULES] = {EACH_CHAIN(CHAIN_ROWS)};

static uint32_t interpret_rules(const Packet *packet) {
    uint32_t mark = 0;
    for (int i = 0; i < RULES_PER_CHAIN; i++) {
        const Rule *rule = &rules[packet->chain * RULES_PER_CHAIN + i];
        if ((packet->source & rule->mask) != rule->network)
            continue;
        if (packet->port < rule->first_port || packet->port >= rule->first_port + rule->ports)
            continue;
        mark ^= rule->mark;
        if (rule->drops)
            return mark + 1;
    }
    return mark;
}

/* Each interface has its chain and one current flow; the interfaces are polled in turn. */
static void filter_traffic(Packet *log, int count, int mean_flow_length) {
    Packet flows[CHAINS];
    for (int i = 0; i < count; i++) {
        Packet *flow = &flows[i % CHAINS];
        if (i < CHAINS || random_below(mean_flow_length) == 0) {
            flow->source = random_word();
            flow->port = random_below(65536);
            flow->chain = i % CHAINS;
        }
        flow->length = 64 + random_below(1400);
        flow->verdict = chains[flow->chain](flow->source, flow->port, flow->length);
        log[i] = *flow;
    }
}

int main(void) {
    filter_traffic(packets, PACKETS / 2, 200);
    filter_traffic(packets + PACKETS / 2, PACKETS / 2, 4);
    for (int i = 0; i < PACKETS; i += AUDIT_INTERVAL)
        check(interpret_rules(&packets[i]) == packets[i].verdict);
    for (int rule = 0; rule < RULES; rule++)
        add_to_checksum(bytes_matched[rule]);
    return finish();
}
