/* Renders shiny spheres with shadows and reflections, in double precision.
 *
 * Phases: the left half of the picture by testing every sphere, the right half by testing only the
 * clusters whose bounds a ray meets, then tone mapping.
 * Check: the scene is its own mirror image, so the two halves must be too; and they are not empty.
 */
#include <math.h>

#include "support.h"

enum { WIDTH = SIZED(88, 16), HEIGHT = SIZED(64, 10), CLUSTERS = 6, MEMBERS = 4, BOUNCES = 4 };

#define FAR 1e30

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    Vector centre;
    double radius, brightness;
} Sphere;

static Sphere spheres[CLUSTERS][MEMBERS], bounds[CLUSTERS];
static double picture[HEIGHT][WIDTH];
static const Vector light = {0, 12, -2};

static double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector move(Vector from, double distance, Vector direction) {
    return (Vector){from.x + distance * direction.x, from.y + distance * direction.y,
                    from.z + distance * direction.z};
}

static Vector direction_to(Vector from, Vector to) {
    Vector offset = move(to, -1, from);
    double length = sqrt(dot(offset, offset));
    return (Vector){offset.x / length, offset.y / length, offset.z / length};
}

/* Where the ray's line enters the sphere: negative if behind the origin, FAR if nowhere. */
static double entry_distance(const Sphere *sphere, Vector origin, Vector direction) {
    Vector offset = move(sphere->centre, -1, origin);
    double along = dot(offset, direction);
    double discriminant = along * along - dot(offset, offset) + sphere->radius * sphere->radius;
    return discriminant < 0 ? FAR : along - sqrt(discriminant);
}

static const Sphere *first_hit(Vector origin, Vector direction, bool use_bounds, double *nearest) {
    const Sphere *hit = NULL;
    *nearest = FAR;
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        if (use_bounds && entry_distance(&bounds[cluster], origin, direction) >= *nearest)
            continue;
        for (int member = 0; member < MEMBERS; member++) {
            double distance = entry_distance(&spheres[cluster][member], origin, direction);
            if (distance > 1e-6 && distance < *nearest) {
                *nearest = distance;
                hit = &spheres[cluster][member];
            }
        }
    }
    return hit;
}

static double shade(Vector origin, Vector direction, bool use_bounds, int bounces) {
    double distance;
    const Sphere *sphere = first_hit(origin, direction, use_bounds, &distance);
    if (!sphere)
        return 0.1 + 0.1 * direction.y;
    Vector point = move(origin, distance, direction);
    Vector normal = direction_to(sphere->centre, point), to_light = direction_to(point, light);
    double facing = dot(normal, to_light), value = 0.05;
    if (facing > 0 && !first_hit(point, to_light, use_bounds, &distance))
        value += sphere->brightness * facing;
    if (bounces == 0)
        return value;
    Vector reflected = move(direction, -2 * dot(direction, normal), normal);
    return value + 0.5 * shade(point, reflected, use_bounds, bounces - 1);
}

static Sphere mirrored(Sphere sphere) {
    sphere.centre.x = -sphere.centre.x;
    return sphere;
}

static void build_scene(void) {
    for (int cluster = 0; cluster < CLUSTERS; cluster += 2) {
        bounds[cluster] = (Sphere){{1.6 + 0.3 * cluster, 1.1 * cluster - 2.2, 7}, 2.1, 0};
        bounds[cluster + 1] = mirrored(bounds[cluster]);
        for (int member = 0; member < MEMBERS; member++) {
            Sphere sphere = {bounds[cluster].centre, 0.8, 0.4 + 0.15 * member};
            sphere.centre.x += member & 1 ? 0.8 : -0.8;
            sphere.centre.y += member & 2 ? 0.6 : -0.6;
            sphere.centre.z += 0.8 * random_real();
            spheres[cluster][member] = sphere;
            spheres[cluster + 1][member] = mirrored(sphere);
        }
    }
}

static void render(int first_column, bool use_bounds) {
    const Vector eye = {0, 0, 0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = first_column; x < first_column + WIDTH / 2; x++) {
            Vector screen = {x - (WIDTH - 1) / 2.0, HEIGHT / 2 - y, 0.8 * WIDTH};
            picture[y][x] = shade(eye, direction_to(eye, screen), use_bounds, BOUNCES);
        }
}

static double tone_map(void) {
    double total = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            total += picture[y][x] = pow(picture[y][x] / (1 + picture[y][x]), 1 / 2.2);
    return total / (WIDTH * HEIGHT);
}

int main(void) {
    build_scene();
    render(0, false);
    render(WIDTH / 2, true);
    add_to_checksum(lround(255 * tone_map()));
    int lit = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH / 2; x++) {
            check(fabs(picture[y][x] - picture[y][WIDTH - 1 - x]) < 1e-6);
            lit += picture[y][x] > 0.5;
        }
    check(lit > WIDTH * HEIGHT / 40);
    return finish();
}
