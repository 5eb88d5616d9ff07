/* An engine controller as a model compiler emits it: 256 control loops, each written out with its own
 * constants, in 16 periodic tasks. The code is larger than a first-level instruction cache.
 *
 * Phases: idle runs 4 tasks, cruise 9 and full load all 16, so the hot code grows.
 * Check: at the end of each phase, every running loop has brought its actuator to the set point.
 */
#include <math.h>

#include "support.h"

enum { LOOPS_PER_TASK = 16, TASKS = SIZED(16, 4), MAP_POINTS = 9, NOISE_SAMPLES = 256 };

typedef struct {
    float map[MAP_POINTS]; /* set point against engine load */
    float position, filtered, integral;
    int saturations;
} Loop;

static Loop loops[TASKS * LOOPS_PER_TASK];
static float noise[NOISE_SAMPLES];

#define SMOOTHING(n) (0.55f + (n) % 7 * 0.05f)
#define PROPORTIONAL_GAIN(n) (0.5f + (n) % 11 * 0.04f)
#define INTEGRAL_GAIN(n) (0.15f + (n) % 13 * 0.01f)
#define RESPONSE(n) (0.25f + (n) % 5 * 0.05f)
#define DRIVE_LIMIT(n) (100.0f + (n) % 17)

/* Filters the sensor, looks the set point up, runs a PI controller that stops integrating when it
 * saturates, and moves a first-order model of the actuator. */
#define CONTROL_LOOP(n) \
    { \
        Loop *loop = &loops[n]; \
        float sensed = loop->position + noise[(tick + 37 * (n)) % NOISE_SAMPLES]; \
        loop->filtered += SMOOTHING(n) * (sensed - loop->filtered); \
        float target = loop->map[point] + fraction * (loop->map[point + 1] - loop->map[point]); \
        float error = target - loop->filtered; \
        float drive = PROPORTIONAL_GAIN(n) * error + loop->integral; \
        if (drive > DRIVE_LIMIT(n)) { \
            drive = DRIVE_LIMIT(n); \
            loop->saturations++; \
        } else { \
            loop->integral += INTEGRAL_GAIN(n) * error; \
        } \
        loop->position += RESPONSE(n) * (drive - loop->position); \
    }

#define EACH_TASK(F) \
    F(0) F(1) F(2) F(3) IF_FULL(F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15))
#define DEFINE_TASK(n) \
    static void task_##n(unsigned tick, int point, float fraction) { \
        REPEAT_16(CONTROL_LOOP, n) \
    }
#define TASK_ADDRESS(n) task_##n,

EACH_TASK(DEFINE_TASK)

static void (*const tasks[TASKS])(unsigned, int, float) = {EACH_TASK(TASK_ADDRESS)};

/* The driver works the pedal for the first half, then holds it at one point of the maps. */
static void run_phase(int running, int ticks, int final_point) {
    int point = 0;
    float fraction = 0;
    for (int tick = 0; tick < ticks; tick++) {
        if (tick >= ticks / 2) {
            point = final_point;
            fraction = 0;
        } else if (tick % 16 == 0) {
            point = random_below(MAP_POINTS - 1);
            fraction = random_below(16) / 16.0f;
        }
        for (int task = 0; task < running; task++)
            tasks[task](tick, point, fraction);
    }
    float total = 0;
    for (int n = 0; n < running * LOOPS_PER_TASK; n++) {
        check(fabsf(loops[n].position - loops[n].map[final_point]) < 0.25f);
        total += loops[n].position;
    }
    add_to_checksum(lroundf(total / 16));
}

int main(void) {
    for (int i = 0; i < NOISE_SAMPLES; i++)
        noise[i] = (float)(0.05 * random_real());
    for (int n = 0; n < COUNT(loops); n++)
        for (int point = 0; point < MAP_POINTS; point++)
            loops[n].map[point] = 10 + random_below(88);
    run_phase(SIZED(4, 1), SIZED(300, 120), 1);
    IF_FULL(run_phase(9, 200, 4);)
    run_phase(TASKS, SIZED(300, 120), 7);
    return finish();
}
