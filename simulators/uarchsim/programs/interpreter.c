/* Compiles scripts in a small postfix language to bytecode, and runs them on a stack machine: one indirect
 * jump for each operation, and operands that pass through memory.
 *
 * Phases: five scripts: a sieve, a recursive function, a median by the built-in sort, Collatz sequences
 * and greatest common divisors.
 * Check: each script's answer is a known number.
 */
#include <stdlib.h>
#include <string.h>

#include "support.h"

/* An operation's character in a script is at its place in `symbols`. Besides: a digit starts a number,
 * a to z load a variable, A to Z store one, "[ test | body ]" is a loop and "test ( body )" a condition. */
typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    LESS,
    DUPLICATE,
    SWAP,
    FETCH,
    PUT,
    SORT,
    RECURSE,
    RETURN,
    NUMBER,
    LOAD,
    STORE,
    JUMP,
    JUMP_IF_ZERO
} Operation;
static const char symbols[] = "+-*/%<:~@!^$;";

typedef struct {
    Operation operation;
    int operand;
} Instruction;

typedef struct {
    const char *text;
    int64_t argument, answer;
} Script;

static const Script scripts[] = {
    /* The number of primes below n. */
    {"N 2I [i n< | i@ 1< (c1+C i i*J [j n< | 1 j! j i+J]) i1+I] c;", SIZED(3000, 100), SIZED(430, 25)},
    /* The nth Fibonacci number. */
    {":2< (;) :1-$ ~2-$ +;", SIZED(20, 13), SIZED(6765, 233)},
    /* The median of 0 to n - 1, after a shuffle. */
    {"N [i n< | i 617* n% i! i1+I] n^ n2/@;", SIZED(1001, 61), SIZED(500, 30)},
    /* The steps that 1 to n take to reach 1 under Collatz's rule, in all. */
    {"N [n | nX [1x< | x2% (x6*2+X) x2/X c1+C] n1-N] c;", SIZED(100, 10), SIZED(3142, 67)},
    /* The ordered pairs up to n that have no common factor. */
    {"N nI [i | nJ [j | iA jB [b | a b% bA B] a2< (c1+C) j1-J] i1-I] c;", SIZED(40, 10), SIZED(979, 63)},
};

static void compile(const char *text, Instruction *code) {
    int open[16], depth = 0, size = 0;
    for (char *rest; *text; text++) {
        char symbol = *text;
        if (symbol >= '0' && symbol <= '9') {
            code[size++] = (Instruction){NUMBER, (int)strtol(text, &rest, 10)};
            text = rest - 1;
        } else if (symbol >= 'a' && symbol <= 'z') {
            code[size++] = (Instruction){LOAD, symbol - 'a'};
        } else if (symbol >= 'A' && symbol <= 'Z') {
            code[size++] = (Instruction){STORE, symbol - 'A'};
        } else if (symbol == '[') {
            open[depth++] = size;
        } else if (symbol == '|' || symbol == '(') {
            open[depth++] = size;
            code[size++].operation = JUMP_IF_ZERO;
        } else if (symbol == ')') {
            code[open[--depth]].operand = size;
        } else if (symbol == ']') {
            code[open[--depth]].operand = size + 1;
            code[size++] = (Instruction){JUMP, open[--depth]};
        } else if (symbol != ' ') {
            code[size++] = (Instruction){(Operation)(strchr(symbols, symbol) - symbols), 0};
        }
    }
}

static void sort(int64_t *values, int64_t count) {
    for (int i = 1; i < count; i++) {
        int64_t value = values[i];
        int at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

static int64_t execute(const Instruction *code, int64_t argument) {
    static int64_t memory[4096];
    int64_t stack[64] = {0, argument}, *top = stack + 1, variables[26] = {0}, held;
    const Instruction *callers[64], *next = code;
    for (int depth = 0;;) {
        Instruction instruction = *next++;
        switch (instruction.operation) {
        case ADD:
            top--;
            top[0] += top[1];
            break;
        case SUBTRACT:
            top--;
            top[0] -= top[1];
            break;
        case MULTIPLY:
            top--;
            top[0] *= top[1];
            break;
        case DIVIDE:
            top--;
            top[0] /= top[1];
            break;
        case REMAINDER:
            top--;
            top[0] %= top[1];
            break;
        case LESS:
            top--;
            top[0] = top[0] < top[1];
            break;
        case DUPLICATE:
            top++;
            top[0] = top[-1];
            break;
        case SWAP:
            held = top[0];
            top[0] = top[-1];
            top[-1] = held;
            break;
        case FETCH:
            top[0] = memory[top[0]];
            break;
        case PUT:
            memory[top[0]] = top[-1];
            top -= 2;
            break;
        case SORT:
            sort(memory, *top--);
            break;
        case RECURSE:
            callers[depth++] = next;
            next = code;
            break;
        case RETURN:
            if (depth == 0)
                return *top;
            next = callers[--depth];
            break;
        case NUMBER:
            *++top = instruction.operand;
            break;
        case LOAD:
            *++top = variables[instruction.operand];
            break;
        case STORE:
            variables[instruction.operand] = *top--;
            break;
        case JUMP:
            next = code + instruction.operand;
            break;
        case JUMP_IF_ZERO:
            if (*top-- == 0)
                next = code + instruction.operand;
            break;
        }
    }
}

int main(void) {
    for (int i = 0; i < COUNT(scripts); i++) {
        Instruction code[128];
        compile(scripts[i].text, code);
        int64_t answer = execute(code, scripts[i].argument);
        check(answer == scripts[i].answer);
        add_to_checksum(answer);
    }
    return finish();
}
