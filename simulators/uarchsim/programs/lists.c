/* An order book of linked records, a cache line each, scattered over 3 MB: loads that wait on loads.
 *
 * Phases: shuffling the records into lists, walking one long list, walking the lists of a few busy accounts
 * again and again between visits to quiet ones, and a merge sort of one list.
 * Check: every walk adds up to the totals kept while building, and the sorted list is in order and whole.
 */
#include "support.h"

enum {
    ORDERS = SIZED(48 * 1024, 2048),
    ACCOUNTS = SIZED(768, 96),
    BUSY_ACCOUNTS = SIZED(48, 12),
    QUIET_VISITS = SIZED(64, 16),
    AUDITS = 5,
    ROUNDS = SIZED(48, 16),
    SORTED = SIZED(8192, 512)
};

typedef struct Order {
    _Alignas(64) struct Order *next_in_time;
    struct Order *next_in_account;
    int price, quantity;
} Order;

typedef struct {
    Order *orders;
    int64_t value;
} Account;

static Order orders[ORDERS];
static Account accounts[ACCOUNTS];
static int arrival[ORDERS];

static Order *build_book(void) {
    for (int i = 0; i < ORDERS; i++) {
        int other = random_below(i + 1);
        arrival[i] = arrival[other];
        arrival[other] = i;
    }
    Order *newest = NULL;
    for (int i = 0; i < ORDERS; i++) {
        Order *order = &orders[arrival[i]];
        Account *account = &accounts[i % ACCOUNTS];
        order->price = random_below(100000);
        order->quantity = 1 + i % 16;
        order->next_in_time = newest;
        order->next_in_account = account->orders;
        newest = account->orders = order;
        account->value += order->price * order->quantity;
    }
    return newest;
}

static void audit_book(const Order *order) {
    int64_t value = 0;
    for (; order; order = order->next_in_time)
        value += order->price * order->quantity;
    for (int i = 0; i < ACCOUNTS; i++)
        value -= accounts[i].value;
    check(value == 0);
}

static void audit_account(const Account *account) {
    int64_t value = 0;
    for (const Order *order = account->orders; order; order = order->next_in_account)
        value += order->price * order->quantity;
    check(value == account->value);
    add_to_checksum(value);
}

/* Takes count orders from the front of *rest, and returns them by rising price. */
static Order *sort_by_price(Order **rest, int count) {
    Order *head = *rest, **tail = &head;
    if (count == 1) {
        *rest = head->next_in_time;
        head->next_in_time = NULL;
        return head;
    }
    Order *left = sort_by_price(rest, count / 2), *right = sort_by_price(rest, count - count / 2);
    for (; left && right; tail = &(*tail)->next_in_time) {
        if (left->price <= right->price) {
            *tail = left;
            left = left->next_in_time;
        } else {
            *tail = right;
            right = right->next_in_time;
        }
    }
    *tail = left ? left : right;
    return head;
}

int main(void) {
    Order *book = build_book();
    for (int audit = 0; audit < AUDITS; audit++)
        audit_book(book);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < BUSY_ACCOUNTS; i++)
            audit_account(&accounts[i]);
        for (int i = 0; i < QUIET_VISITS; i++)
            audit_account(&accounts[random_below(ACCOUNTS)]);
    }
    int count = 0;
    for (const Order *order = sort_by_price(&book, SORTED); order; order = order->next_in_time, count++)
        check(!order->next_in_time || order->price <= order->next_in_time->price);
    check(count == SORTED);
    return finish();
}
